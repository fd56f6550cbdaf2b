import { RBAC_GROUP } from '../model/kinds';
import type { KindDefinition } from './definition';
import { keepWhole } from './shared/metadata';

export const ROLES: KindDefinition = {
  kind: 'Role',
  group: RBAC_GROUP,
  plural: 'roles',
  namespaced: true,
  load: 'on-demand',
  summarize: keepWhole,
};

export const ROLE_BINDINGS: KindDefinition = {
  kind: 'RoleBinding',
  group: RBAC_GROUP,
  plural: 'rolebindings',
  namespaced: true,
  load: 'on-demand',
  summarize: keepWhole,
};

export const CLUSTER_ROLES: KindDefinition = {
  kind: 'ClusterRole',
  group: RBAC_GROUP,
  plural: 'clusterroles',
  namespaced: false,
  load: 'on-demand',
  summarize: keepWhole,
};

export const CLUSTER_ROLE_BINDINGS: KindDefinition = {
  kind: 'ClusterRoleBinding',
  group: RBAC_GROUP,
  plural: 'clusterrolebindings',
  namespaced: false,
  load: 'on-demand',
  summarize: keepWhole,
};
