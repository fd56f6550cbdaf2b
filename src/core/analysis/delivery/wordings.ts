import { messagePattern } from '../../patterns/message-pattern';

const PENDING = messagePattern([
  [
    'Helm',
    /another operation \(install\/upgrade\/rollback\) is in progress/,
    'another operation (install/upgrade/rollback) is in progress',
  ],
  [
    'helm list, helm history',
    /\spending-(?:install|upgrade|rollback)\s+\S{1,80}-v?\d/,
    'UTC  pending-upgrade  till-1.2.0',
  ],
  ['helm status', /^STATUS: pending-(?:install|upgrade|rollback)/, 'STATUS: pending-install'],
]);

const HOOK = messagePattern([
  ['Helm', /(?:pre|post)-(?:upgrade|rollback|delete|install) hooks? failed/, 'pre-upgrade hooks failed: job failed'],
  ['Helm', /failed (?:pre|post)-install: /, 'failed pre-install: timed out waiting for the condition'],
  ['Helm', /Hook (?:pre|post)-\w{1,10} \S{1,200} failed/, 'warning: Hook pre-install till/templates/job.yaml failed'],
  [
    'Helm',
    /\bjob (?:\S{1,253} )?failed: (?:BackoffLimit|Deadline)Exceeded/,
    '* job migrate failed: BackoffLimitExceeded',
  ],
]);

const SOURCE = messagePattern([
  [
    'Argo CD',
    /Failed to load target state|[Uu]nable to generate manifests|failed to generate manifest/,
    'Failed to load target state: rpc error',
  ],
  ['Argo CD', /Manifest generation error|app path does not exist/, 'apps/till: app path does not exist'],
  ['Argo CD', /\bComparisonError:?\s+\w|repository not accessible/, 'ComparisonError: rpc error: code = Unknown'],
  ['Argo CD', /[Uu]nable to resolve '[^']{1,200}' to a commit SHA/, "Unable to resolve 'mian' to a commit SHA"],
  ['Flux', /failed to checkout and determine revision|unable to clone '/, 'failed to checkout and determine revision'],
  [
    'Flux',
    /failed to fetch Helm repository index|chart pull error|invalid chart reference/,
    'chart pull error: failed to download',
  ],
  [
    'Flux',
    /failed to (?:pull artifact from|determine artifact digest|download archive)/,
    'failed to pull artifact from',
  ],
  [
    'Flux',
    /kustomize build failed|kustomization path not found|post build failed for/,
    'kustomize build failed: accumulating',
  ],
  ['Kustomize', /[Ee]rror: accumulating (?:resources|components): /, 'Error: accumulating resources: accumulation err'],
  [
    'Helm',
    /is not a valid chart repository or cannot be reached/,
    'is not a valid chart repository or cannot be reached',
  ],
  [
    'Helm',
    /chart "[^"]{1,100}" .{0,80}not found in \S{1,200} (?:repository|index)/,
    'chart "till" version "9" not found in acme index',
  ],
  ['Helm', /found in Chart\.yaml, but missing in charts\//, 'found in Chart.yaml, but missing in charts/ directory'],
  ['Argo CD', /failed to list refs: /, 'failed to list refs: authentication required'],
  ['Helm', /(?:Error|FAILED): failed to download "/, 'Error: failed to download "acme/till" at version "9"'],
  ['Terraform', /could not download chart: /, 'Error: could not download chart: failed to download'],
]);

const RELEASE = messagePattern([
  [
    'Helm 4',
    /resource (?:\S{1,400} not ready\. status: |not ready, name: )/,
    'resource Deployment/shop/till not ready. status: InProgress',
  ],
  [
    'Helm',
    /(?:UPGRADE|INSTALLATION|ROLLBACK) FAILED: (?!Kubernetes cluster unreachable)/,
    'Error: UPGRADE FAILED: context deadline exceeded',
  ],
  ['Helm', /Error: release \S{1,80} failed/, 'Error: release till failed, and has been uninstalled'],
  ['Helm', /(?:Release|Upgrade|Rollback) "[\w.-]{1,80}" failed: /, 'Upgrade "till" failed: context deadline exceeded'],
  ['helm list', /\d{4} \S{1,6}\s+failed\s+\S{1,80}-v?\d/, '10:00:00.1 +0000 UTC  failed  till-1.2.0'],
  ['Flux', /Helm (?:install|upgrade|rollback|uninstall|test) failed/, 'Helm upgrade failed for release shop/till'],
  ['Flux', /(?:install|upgrade) retries exhausted/, 'install retries exhausted'],
  ['Flux', /Failed to (?:install|upgrade) after \d{1,4} attempt/, 'Failed to upgrade after 3 attempt(s)'],
  [
    'Terraform',
    /Helm release "[^"]{0,80}" was created but has a failed status/,
    'Helm release "till" was created but has a failed status',
  ],
]);

const SYNC = messagePattern([
  [
    'Argo CD',
    /one or more (?:objects failed to apply|synchronization tasks (?:are not valid|completed unsucc))/,
    'one or more objects failed to apply',
  ],
  [
    'Argo CD',
    /Failed (?:last )?sync attempt to |Sync operation to \S{0,64} failed/,
    'Failed sync attempt to 4f2a9c1: one or more',
  ],
  ['argocd', /Operation has completed with phase: (?:Failed|Error)/, 'Operation has completed with phase: Failed'],
  ['argocd app get', /^Health Status:\s{1,20}Degraded/, 'Health Status:      Degraded'],
  ['Flux', /[Hh]ealth check failed after \d|Health check timed out for \[/, 'health check failed after 5m0s'],
  [
    'Flux',
    /(?:timeout waiting for|due to stalled resources): \[[A-Z]/,
    "timeout waiting for: [Deployment/shop/till status: 'InProgress']",
  ],
  ['Flux', /(?<![\w./:-])[\w.:-]{1,253}\/[\w./:-]{1,320} dry-run failed/, 'Service/shop/till dry-run failed (Invalid)'],
  ['Flux', /Reconciliation failed after \S{1,30}, next try in/, 'Reconciliation failed after 1.2s, next try in 10m0s'],
]);

/** `helm upgrade --install` says only this when a first install times out, as any Go program may. */
export const BARE_TIMEOUT = messagePattern(
  /^Error: (?:context deadline exceeded|timed out waiting for the condition)$/,
);
export const OF_HELM = messagePattern(/" does not exist\. Installing it now|with (?:module\.\S{1,200})?helm_release\./);

/** A message that shows several is of the first. */
export const STAGES = [
  ['pending', PENDING],
  ['hook', HOOK],
  ['source', SOURCE],
  ['release', RELEASE],
  ['sync', SYNC],
] as const;

export type Stage = (typeof STAGES)[number][0];
