import { groupOf, type KindInfo } from '../model/kinds';
import { ANALYSIS_RUNS } from './analysis-run';
import { API_SERVICES } from './api-service';
import { ARGO_APPLICATIONS } from './argo-application';
import { ARGO_ROLLOUTS } from './argo-rollout';
import { CERTIFICATE_REQUESTS, CERTIFICATES, CHALLENGES, ISSUERS, ORDERS } from './cert-manager';
import { CONTROLLER_REVISIONS } from './controller-revision';
import { CONFIG_MAPS, LIMIT_RANGES, SECRETS, SERVICE_ACCOUNTS } from './core-group';
import { CRON_JOBS } from './cron-job';
import { DAEMON_SETS } from './daemon-set';
import type { KindDefinition } from './definition';
import { DEPLOYMENTS } from './deployment';
import { DEPLOYMENT_CONFIGS, REPLICATION_CONTROLLERS } from './deployment-config';
import { ENDPOINT_SLICES, ENDPOINTS } from './endpoints';
import { EVENTS } from './event';
import { FLUX_SOURCES, HELM_RELEASES, KUSTOMIZATIONS } from './flux';
import { GATEWAYS, GRPC_ROUTES, HTTP_ROUTES, OPENSHIFT_ROUTES } from './gateway-api';
import { HORIZONTAL_POD_AUTOSCALERS } from './horizontal-pod-autoscaler';
import { INGRESS_CLASSES, INGRESSES } from './ingress';
import { JOBS } from './job';
import { MUTATING_WEBHOOK_CONFIGURATIONS } from './mutating-webhook-configuration';
import { NAMESPACES } from './namespace';
import { NETWORK_POLICIES } from './network-policy';
import { NODES } from './node';
import { PERSISTENT_VOLUMES } from './persistent-volume';
import { PERSISTENT_VOLUME_CLAIMS } from './persistent-volume-claim';
import { PODS } from './pod';
import { POD_DISRUPTION_BUDGETS } from './pod-disruption-budget';
import { CLUSTER_ROLE_BINDINGS, CLUSTER_ROLES, ROLE_BINDINGS, ROLES } from './rbac-group';
import { REPLICA_SETS } from './replica-set';
import { RESOURCE_QUOTAS } from './resource-quota';
import { SECRET_SYNCS } from './secret-sync';
import { SERVICES } from './service';
import { STATEFUL_SETS } from './stateful-set';
import { STORAGE_CLASSES } from './storage-class';

/** Every kind that has a file. */
export const DEFINITIONS: readonly KindDefinition[] = [
  PODS,
  DEPLOYMENTS,
  REPLICA_SETS,
  STATEFUL_SETS,
  DAEMON_SETS,
  JOBS,
  CRON_JOBS,
  RESOURCE_QUOTAS,
  SERVICES,
  ENDPOINT_SLICES,
  ENDPOINTS,
  API_SERVICES,
  NODES,
  NAMESPACES,
  EVENTS,
  ARGO_ROLLOUTS,
  ANALYSIS_RUNS,
  ARGO_APPLICATIONS,
  HELM_RELEASES,
  KUSTOMIZATIONS,
  ...FLUX_SOURCES,
  CERTIFICATES,
  CERTIFICATE_REQUESTS,
  ORDERS,
  CHALLENGES,
  ...ISSUERS,
  ...SECRET_SYNCS,
  DEPLOYMENT_CONFIGS,
  REPLICATION_CONTROLLERS,
  SERVICE_ACCOUNTS,
  SECRETS,
  CONFIG_MAPS,
  LIMIT_RANGES,
  MUTATING_WEBHOOK_CONFIGURATIONS,
  PERSISTENT_VOLUME_CLAIMS,
  PERSISTENT_VOLUMES,
  STORAGE_CLASSES,
  NETWORK_POLICIES,
  INGRESSES,
  INGRESS_CLASSES,
  HTTP_ROUTES,
  GRPC_ROUTES,
  GATEWAYS,
  OPENSHIFT_ROUTES,
  CONTROLLER_REVISIONS,
  ROLES,
  ROLE_BINDINGS,
  CLUSTER_ROLES,
  CLUSTER_ROLE_BINDINGS,
  HORIZONTAL_POD_AUTOSCALERS,
  POD_DISRUPTION_BUDGETS,
];

const BY_KIND = new Map(DEFINITIONS.map((definition) => [definition.kind, definition]));

export function definitionOf(kind: string): KindDefinition | undefined {
  return BY_KIND.get(kind);
}

/** Every kind that is always listed and watched. Events come last: see `Redactor`. */
export const KINDS: readonly KindInfo[] = [
  ...DEFINITIONS.filter((each) => each.load === 'watched' && each !== EVENTS),
  EVENTS,
];

/** Workloads that only some clusters serve. Each is watched where it is served, with the kinds that follow it. */
export const ADD_ONS: readonly (readonly [KindInfo, ...KindInfo[]])[] = DEFINITIONS.filter(
  ({ load, follows }) => load === 'add-on' && !follows,
).map((addOn) => [addOn, ...DEFINITIONS.filter(({ follows }) => follows === addOn.kind)]);

/** Every kind that may be requested from a cluster. */
export const ALL_KINDS: readonly KindInfo[] = DEFINITIONS.filter(({ load }) => load !== 'text');

export function isWorkload(kind: string): boolean {
  return !!definitionOf(kind)?.rolloutState;
}

/** Pods, what makes them and what they run on. */
export function runsPods(kind: string): boolean {
  return isWorkload(kind) || ['Pod', 'ReplicaSet', 'ReplicationController', 'Node'].includes(kind);
}

export function isAddOn(kind: string): boolean {
  return definitionOf(kind)?.load === 'add-on';
}

/** Undefined for a kind that is never requested. */
export function kindInfo(kind: string): KindInfo | undefined {
  const definition = definitionOf(kind);
  return definition?.load === 'text' ? undefined : definition;
}

/**
 * The kind by which an object is known here. One that only shares its name with a kind that is read gets its group,
 * as in `Job.batch.volcano.sh`: no rule then takes it for the other, and kubectl accepts the spelling.
 */
export function qualifiedKind(kind: string, apiVersion = ''): string {
  const group = groupOf(apiVersion);
  // An add-on's group always has a dot. Kubernetes has moved kinds between those that have none.
  if (!group.includes('.') || group === 'events.k8s.io') return kind;
  const ownGroup = definitionOf(kind)?.group;
  return ownGroup === undefined || ownGroup === group ? kind : `${kind}.${group}`;
}

/** Takes every spelling that kubectl does: `deploy`, `Deployments`, `deployment.apps`, `deployments.v1.apps`. */
export function kindSpelled(spelling: string): KindInfo | undefined {
  const [name, ...suffix] = spelling.toLowerCase().split('.');
  return DEFINITIONS.find(
    (info) =>
      [info.kind.toLowerCase(), info.plural, info.shortName].includes(name) &&
      ['', info.group, `${info.version ?? 'v1'}.${info.group}`].includes(suffix.join('.')),
  );
}
