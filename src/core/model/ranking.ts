// The order of root causes that nothing links. Within a tier, see `rootsFirst` in engine/link.ts.
import type { CauseId } from './cause';

/** From first to last. A rule or a detection names its tier, and is otherwise in `workload`. */
const TIERS = [
  // Nothing else can be trusted while the cluster cannot be read.
  'own-connection',
  'api-failure',
  // What keeps pods from being replaced or takes them down comes before their own faults.
  'stale-pod',
  'crowding-quota',
  'node-failure',
  'call-beside-crash',
  'workload',
  /** An object says that it fails, and no rule knows why. */
  'unhealthy-object',
  // These may be meant, or harm nothing yet.
  'paused',
  'terminating',
  'unattributed-oom',
  /** A fault that a program outlives, or that nothing is seen to suffer from. */
  'secondary',
  'api-secondary',
  /** A node that has no pods, or whose state may follow from another fault. */
  'node-secondary',
  /** Programs log this all the while that something else is wrong. */
  'background-error',
  /** A client may well have looked for the wrong thing. */
  'client-error',
  // Faults of watches by how much they hide, among errors that no pod is named for.
  'watch-dropped',
  'watch-held',
  'unattributed-error',
  'watch-timeout',
  'unproven-kill',
  'unattributed-crash',
  'watch-stalled',
  /** It shows only that something is wrong. */
  'bare-symptom',
  'watch-restart',
  'watch-skew',
  'watch-error',
  'watch-cut',
  // These are seldom what a text is about.
  'aside',
  'doubtful-aside',
  'abandoned-wait',
  /** No rule knows it. */
  'unrecognised',
] as const;
export type Tier = (typeof TIERS)[number];

/** The order within the two `api-` tiers: the earlier is likelier to be behind the later. */
const API_CAUSES: readonly CauseId[] = [
  'api.etcd-full',
  'api.credential-plugin',
  'api.cert-expired',
  'api.etcd-unhealthy',
  'api.webhook-unavailable',
  'api.tls-name-mismatch',
  'api.tls-untrusted',
  'api.version-removed',
  'api.unauthorized',
  'api.forbidden',
  'api.service-ip-unreachable',
  'api.no-kubeconfig',
  'api.unreachable',
  'api.aggregated-unavailable',
  'api.kubelet-unreachable',
  'api.throttled',
];

/** Lower comes first. */
export function rankOf(tier: Tier, cause: CauseId): number[] {
  return [TIERS.indexOf(tier), tier.startsWith('api-') ? API_CAUSES.indexOf(cause) : 0];
}
