import type { ApiClient } from '../../cluster/http/client';
import type { RequestError } from '../../cluster/http/errors';
import { followObject, type ObjectUpdate } from '../../cluster/watch/object-follower';
import { rolloutState } from '../../core/analysis/rollouts/state';
import { rolloutLine } from '../../core/analysis/rollouts/status-line';
import { summarize } from '../../core/kinds/summarize';
import type { WorkloadFacts } from '../../core/model/facts';
import type { StatusRequest } from './request';
import { kindOf, notFound, type Target } from './targets';

export interface Outcome {
  /** In kubectl's words. Absent if the rollout is done, or was only to be looked at. */
  error?: string;
  /** A diagnosis could say more. */
  isWorthDiagnosing?: boolean;
  /** A poll found a change that the watch had not delivered. */
  wasWatchLate?: boolean;
}

/** Waits for one rollout as kubectl does, and gives `onLine` each new line that it would print. */
export async function waitForRollout(
  client: ApiClient,
  target: Target,
  request: StatusRequest,
  onLine: (line: string) => void,
  signal: AbortSignal,
): Promise<Outcome> {
  const { timeoutMs } = request;
  const collection = {
    kind: kindOf(target),
    namespace: target.namespace,
    fieldSelector: `metadata.name=${target.name.replace(/[\\,=]/g, '\\$&')}`,
  };
  const stop = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let wasWatchLate = false;
  let last: { uid?: string; line?: string } | undefined;

  function judge({ object, error }: ObjectUpdate): Outcome | undefined {
    // Once the rollout has been seen, a failing server is waited for.
    if (error) return last && !isRefusal(error) ? undefined : { error: error.message, isWorthDiagnosing: true };
    const workload = object && summarize(object);
    if (workload?.type !== 'workload' || (last && last.uid !== workload.uid))
      return { error: last ? 'object has been deleted' : notFound(target) };
    const refusal = refusalOf(workload, request.revision);
    if (refusal) return { error: refusal };
    const line = rolloutLine(workload);
    const { type } = rolloutState(workload);
    if (type === 'deadline-exceeded') return { error: line, isWorthDiagnosing: true };
    if (line && line !== last?.line) onLine(line);
    last = { uid: workload.uid, line };
    return type === 'complete' || !request.watch ? {} : undefined;
  }

  const outcome = await new Promise<Outcome>((resolve) => {
    const end = (verdict: Outcome): void => {
      clearTimeout(timer);
      stop.abort();
      resolve(verdict);
    };
    signal.addEventListener('abort', () => end({}), { signal: stop.signal });
    if (timeoutMs > 0)
      timer = setTimeout(
        () => end({ error: 'timed out waiting for the condition', isWorthDiagnosing: true }),
        timeoutMs,
      );
    followObject(client, collection, stop.signal, (update) => {
      wasWatchLate ||= update.isOverdue;
      const verdict = judge(update);
      if (verdict) end(verdict);
    });
  });
  return { ...outcome, wasWatchLate };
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
