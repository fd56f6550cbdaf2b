import type { V1ClusterRole, V1RoleBinding } from '@kubernetes/client-node';
import type { OtherFacts } from '../model/facts';
import { RBAC_GROUP } from '../model/kinds';
import type { KindDefinition } from './definition';
import { keepWhole } from './shared/metadata';

export type BindingFacts = OtherFacts<V1RoleBinding>;

export const ROLES: KindDefinition<RoleFacts> = {
  kind: 'Role',
  group: RBAC_GROUP,
  plural: 'roles',
  namespaced: true,
  load: 'on-demand',
  summarize: keepWhole,
};

export const ROLE_BINDINGS: KindDefinition<BindingFacts> = {
  kind: 'RoleBinding',
  group: RBAC_GROUP,
  plural: 'rolebindings',
  namespaced: true,
  load: 'on-demand',
  summarize: keepWhole,
};

export type RoleFacts = OtherFacts<V1ClusterRole>;

export const CLUSTER_ROLES: KindDefinition<RoleFacts> = {
  kind: 'ClusterRole',
  group: RBAC_GROUP,
  plural: 'clusterroles',
  namespaced: false,
  load: 'on-demand',
  summarize: keepWhole,
};

export const CLUSTER_ROLE_BINDINGS: KindDefinition<BindingFacts> = {
  kind: 'ClusterRoleBinding',
  group: RBAC_GROUP,
  plural: 'clusterrolebindings',
  namespaced: false,
  load: 'on-demand',
  summarize: keepWhole,
};
