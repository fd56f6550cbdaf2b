export interface KindInfo {
  kind: string;
  /** Empty for the core group. */
  group: string;
  /** Absent for v1. */
  version?: string;
  plural: string;
  shortName?: string;
  namespaced: boolean;
}

export const PODS: KindInfo = { kind: 'Pod', group: '', plural: 'pods', shortName: 'po', namespaced: true };

/** Every kind that is listed and watched. Events come last: see `Redactor`. */
export const KINDS: readonly KindInfo[] = [
  PODS,
  { kind: 'Deployment', group: 'apps', plural: 'deployments', shortName: 'deploy', namespaced: true },
  { kind: 'ReplicaSet', group: 'apps', plural: 'replicasets', shortName: 'rs', namespaced: true },
  { kind: 'StatefulSet', group: 'apps', plural: 'statefulsets', shortName: 'sts', namespaced: true },
  { kind: 'DaemonSet', group: 'apps', plural: 'daemonsets', shortName: 'ds', namespaced: true },
  { kind: 'Job', group: 'batch', plural: 'jobs', namespaced: true },
  { kind: 'CronJob', group: 'batch', plural: 'cronjobs', shortName: 'cj', namespaced: true },
  { kind: 'ResourceQuota', group: '', plural: 'resourcequotas', shortName: 'quota', namespaced: true },
  { kind: 'Service', group: '', plural: 'services', shortName: 'svc', namespaced: true },
  { kind: 'EndpointSlice', group: 'discovery.k8s.io', plural: 'endpointslices', namespaced: true },
  { kind: 'APIService', group: 'apiregistration.k8s.io', plural: 'apiservices', namespaced: false },
  { kind: 'Node', group: '', plural: 'nodes', shortName: 'no', namespaced: false },
  { kind: 'Namespace', group: '', plural: 'namespaces', shortName: 'ns', namespaced: false },
  { kind: 'Event', group: '', plural: 'events', shortName: 'ev', namespaced: true },
];

/** Workloads that only some clusters serve. Each is watched where it is served, with the kinds that follow it. */
export const ADD_ONS: readonly (readonly [KindInfo, ...KindInfo[]])[] = [
  [
    {
      kind: 'Rollout',
      group: 'argoproj.io',
      version: 'v1alpha1',
      plural: 'rollouts',
      shortName: 'ro',
      namespaced: true,
    },
  ],
  [
    {
      kind: 'DeploymentConfig',
      group: 'apps.openshift.io',
      plural: 'deploymentconfigs',
      shortName: 'dc',
      namespaced: true,
    },
    { kind: 'ReplicationController', group: '', plural: 'replicationcontrollers', shortName: 'rc', namespaced: true },
  ],
];

export function isAddOn(kind: string): boolean {
  return ADD_ONS.flat().some((info) => info.kind === kind);
}

export const RBAC_GROUP = 'rbac.authorization.k8s.io';

/** Kinds that are listed only when a rule asks. Secrets never are: only a text can show their names. */
const LOOKED_UP: readonly KindInfo[] = [
  { kind: 'ConfigMap', group: '', plural: 'configmaps', shortName: 'cm', namespaced: true },
  { kind: 'ServiceAccount', group: '', plural: 'serviceaccounts', shortName: 'sa', namespaced: true },
  { kind: 'LimitRange', group: '', plural: 'limitranges', shortName: 'limits', namespaced: true },
  { kind: 'PersistentVolumeClaim', group: '', plural: 'persistentvolumeclaims', shortName: 'pvc', namespaced: true },
  { kind: 'PersistentVolume', group: '', plural: 'persistentvolumes', shortName: 'pv', namespaced: false },
  { kind: 'StorageClass', group: 'storage.k8s.io', plural: 'storageclasses', shortName: 'sc', namespaced: false },
  {
    kind: 'NetworkPolicy',
    group: 'networking.k8s.io',
    plural: 'networkpolicies',
    shortName: 'netpol',
    namespaced: true,
  },
  { kind: 'ControllerRevision', group: 'apps', plural: 'controllerrevisions', namespaced: true },
  { kind: 'Ingress', group: 'networking.k8s.io', plural: 'ingresses', shortName: 'ing', namespaced: true },
  { kind: 'IngressClass', group: 'networking.k8s.io', plural: 'ingressclasses', namespaced: false },
  { kind: 'Role', group: RBAC_GROUP, plural: 'roles', namespaced: true },
  { kind: 'RoleBinding', group: RBAC_GROUP, plural: 'rolebindings', namespaced: true },
  { kind: 'ClusterRole', group: RBAC_GROUP, plural: 'clusterroles', namespaced: false },
  { kind: 'ClusterRoleBinding', group: RBAC_GROUP, plural: 'clusterrolebindings', namespaced: false },
];
export const ALL_KINDS = [...KINDS, ...ADD_ONS.flat(), ...LOOKED_UP];

export function isLookedUp(kind: string): boolean {
  return kind === 'Secret' || LOOKED_UP.some((info) => info.kind === kind);
}

export function kindInfo(kind: string): KindInfo | undefined {
  return ALL_KINDS.find((info) => info.kind === kind);
}

/**
 * The kind by which an object is known here. One that only shares its name with a kind that is read gets its group,
 * as in `Job.batch.volcano.sh`: no rule then takes it for the other, and kubectl accepts the spelling.
 */
export function qualifiedKind(kind: string, apiVersion = ''): string {
  const group = groupOf(apiVersion);
  // An add-on's group always has a dot. Kubernetes has moved kinds between those that have none.
  if (!group.includes('.') || group === 'events.k8s.io') return kind;
  const ownGroup = kind === 'Secret' || kind === 'Endpoints' ? '' : kindInfo(kind)?.group;
  return ownGroup === undefined || ownGroup === group ? kind : `${kind}.${group}`;
}

/** Empty for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** Takes every spelling that kubectl does: `deploy`, `Deployments`, `deployment.apps`, `deployments.v1.apps`. */
export function kindSpelled(spelling: string): KindInfo | undefined {
  const [name, ...suffix] = spelling.toLowerCase().split('.');
  return ALL_KINDS.find(
    (info) =>
      [info.kind.toLowerCase(), info.plural, info.shortName].includes(name) &&
      ['', info.group, `${info.version ?? 'v1'}.${info.group}`].includes(suffix.join('.')),
  );
}
