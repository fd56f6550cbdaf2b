import type { LoginHost } from '../cluster/auth/host';
import { NoClusterError, resolveEndpoint, type ClusterChoice } from '../cluster/auth/kubeconfig';
import { ApiClient } from '../cluster/http/client';
import type { RequestError } from '../cluster/http/errors';
import { followObject, type ObjectUpdate } from '../cluster/watch/object-follower';
import { rolloutState } from '../core/analysis/rollouts/state';
import { rolloutLine } from '../core/analysis/rollouts/status-line';
import { kindInfo } from '../core/kinds/index';
import { summarize } from '../core/kinds/summarize';
import type { WorkloadFacts } from '../core/model/facts';
import type { ObjectRef } from '../core/model/ref';

export interface StatusRequest extends ClusterChoice {
  target: Omit<ObjectRef, 'namespace'>;
  namespace?: string;
  watch: boolean;
  /** 0 waits for ever. */
  timeoutMs: number;
  /** Fail if a Deployment is at another revision. */
  revision?: number;
}

export interface StatusResult {
  /** In kubectl's words. Absent if the rollout is done, or was only to be looked at. */
  error?: string;
  /** A diagnosis could say more. */
  isWorthDiagnosing: boolean;
  /** A poll found a change that the watch had not delivered. */
  wasWatchLate: boolean;
  /** Where it looked, if a kubeconfig said. */
  context?: string;
  namespace?: string;
}

/** Waits for a rollout as `kubectl rollout status` does, and gives `onLine` each new line that it would print. */
export async function rolloutStatus(
  request: StatusRequest,
  onLine: (line: string) => void,
  logins: LoginHost,
): Promise<StatusResult> {
  const { target, timeoutMs } = request;
  const kind = kindInfo(target.kind);
  if (!kind) throw new Error(`Unknown kind ${target.kind}`);
  let client: ApiClient;
  try {
    client = new ApiClient(resolveEndpoint(request, logins));
  } catch (error) {
    if (!(error instanceof NoClusterError)) throw error;
    return { error: error.message, isWorthDiagnosing: true, wasWatchLate: false };
  }
  const collection = {
    kind,
    namespace: request.namespace ?? client.endpoint.namespace,
    fieldSelector: `metadata.name=${target.name}`,
  };
  const stop = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let wasWatchLate = false;
  let last: { uid?: string; line?: string } | undefined;

  function judge({ object, error }: ObjectUpdate): Omit<StatusResult, 'wasWatchLate'> | undefined {
    // Once the rollout has been seen, a failing server is waited for.
    if (error) return last && !isRefusal(error) ? undefined : { error: error.message, isWorthDiagnosing: true };
    const workload = object && summarize(object);
    if (workload?.type !== 'workload' || (last && last.uid !== workload.uid)) {
      return {
        error: last ? 'object has been deleted' : `${kind?.plural}.apps "${target.name}" not found`,
        isWorthDiagnosing: false,
      };
    }
    const refusal = refusalOf(workload, request.revision);
    if (refusal) return { error: refusal, isWorthDiagnosing: false };
    const line = rolloutLine(workload);
    const { type } = rolloutState(workload);
    if (type === 'deadline-exceeded') return { error: line, isWorthDiagnosing: true };
    if (line && line !== last?.line) onLine(line);
    last = { uid: workload.uid, line };
    return type === 'complete' || !request.watch ? { isWorthDiagnosing: false } : undefined;
  }

  try {
    const outcome = await new Promise<Omit<StatusResult, 'wasWatchLate'>>((resolve) => {
      if (timeoutMs > 0)
        timer = setTimeout(
          () => resolve({ error: 'timed out waiting for the condition', isWorthDiagnosing: true }),
          timeoutMs,
        );
      followObject(client, collection, stop.signal, (parsed) => {
        wasWatchLate ||= parsed.isOverdue;
        const verdict = judge(parsed);
        if (!verdict) return;
        stop.abort();
        resolve(verdict);
      });
    });
    return { ...outcome, wasWatchLate, context: client.endpoint.context, namespace: collection.namespace };
  } finally {
    clearTimeout(timer);
    stop.abort();
    client.disconnect();
  }
}

function isRefusal({ status }: RequestError): boolean {
  return status === 401 || status === 403;
}

function refusalOf(workload: WorkloadFacts, revision: number | undefined): string | undefined {
  if (rolloutState(workload).type === 'manual')
    return 'rollout status is only available for RollingUpdate strategy type';
  const running = Number(workload.revision ?? 0);
  return revision && workload.kind === 'Deployment' && running !== revision
    ? `desired revision (${revision}) is different from the running revision (${running})`
    : undefined;
}
