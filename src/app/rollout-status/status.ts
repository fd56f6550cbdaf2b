// `kubectl rollout status`, for any number of rollouts.
import type { LoginHost } from '../../cluster/auth/host';
import { NoClusterError, resolveEndpoint } from '../../cluster/auth/kubeconfig';
import { ApiClient } from '../../cluster/http/client';
import { RequestError } from '../../cluster/http/errors';
import { slashName } from '../../core/model/ref';
import { duration } from '../../core/util/format';
import { diagnose, type DiagnoseResult } from '../diagnose';
import { FailFast, type Stop } from './fail-fast';
import type { StatusRequest } from './request';
import { targetsOf, type Refusal, type Target } from './targets';
import { waitForRollout } from './wait';

export interface StatusListener {
  /** Each line that kubectl would print on stdout. */
  onLine: (line: string) => void;
  /** Something of our own to say. */
  onNote: (note: string) => void;
}

export interface Failure {
  error: string;
  /** Where a diagnosis could say more. */
  diagnose?: () => Promise<DiagnoseResult>;
}

export interface StatusResult {
  failures: Failure[];
  targets: Target[];
  /** A poll found a change that a watch had not delivered. */
  wasWatchLate: boolean;
  /** Where it looked, if a kubeconfig said. */
  context?: string;
  namespace?: string;
}

/** Waits for each rollout in turn. As with kubectl, one that fails does not keep the others from being waited for. */
export async function rolloutStatus(
  request: StatusRequest,
  listener: StatusListener,
  logins: LoginHost,
): Promise<StatusResult> {
  const { kubeconfig, context, overrides } = request;
  const diagnoseOne = (target?: Target): Promise<DiagnoseResult> =>
    diagnose({ kubeconfig, context, overrides, target, namespace: target?.namespace ?? request.namespace }, {}, logins);
  let client: ApiClient | undefined;
  try {
    client = new ApiClient(resolveEndpoint(request, logins));
    const entries = await targetsOf(client, request, request.namespace);
    const { context: name, namespace } = client.endpoint;
    const waited = await waitForAll(client, entries, request, listener, diagnoseOne);
    return { ...waited, context: name, namespace: request.namespace ?? namespace };
  } catch (error) {
    if (!(error instanceof NoClusterError || error instanceof RequestError)) throw error;
    // A server that has answered would have the whole namespace diagnosed, which was not asked for.
    const isUnreached = error instanceof NoClusterError || !error.status || error.status === 401;
    const failures = [{ error: error.message, diagnose: isUnreached ? diagnoseOne : undefined }];
    return { failures, targets: [], wasWatchLate: false, context: client?.endpoint.context };
  } finally {
    client?.disconnect();
  }
}

async function waitForAll(
  client: ApiClient,
  entries: readonly (Target | Refusal)[],
  request: StatusRequest,
  { onLine, onNote }: StatusListener,
  diagnoseOne: (target: Target) => Promise<DiagnoseResult>,
): Promise<StatusResult> {
  const targets = entries.flatMap((entry) => ('error' in entry ? [] : entry));
  const result: StatusResult = { failures: [], targets, wasWatchLate: false };
  const pending = new Set(targets);
  const ended = new AbortController();
  const { failFast, failAfterMs } = request;
  if (failFast) {
    void new FailFast(client, { failAfterMs, diagnose: diagnoseOne, onNote })
      .run(pending, ended.signal)
      .then((stop) => {
        if (!stop) return;
        result.failures.push({ error: wordsFor(stop), diagnose: () => Promise.resolve(stop.diagnosis) });
        ended.abort();
      });
  }
  for (const entry of entries) {
    if ('error' in entry) result.failures.push(entry);
    else if (!ended.signal.aborted) {
      const outcome = await waitForRollout(client, entry, request, onLine, ended.signal);
      const { error, isWorthDiagnosing, wasWatchLate = false } = outcome;
      pending.delete(entry);
      result.wasWatchLate ||= wasWatchLate;
      if (error) result.failures.push({ error, diagnose: isWorthDiagnosing ? () => diagnoseOne(entry) : undefined });
    }
  }
  ended.abort();
  return result;
}

function wordsFor({ target, finding, graceMs }: Stop): string {
  const verdict = graceMs > 0 ? `is still failing after ${duration(graceMs / 1000)}` : 'will not roll out';
  return `${slashName(target)} ${verdict}: ${finding.brief} [${finding.cause}]`;
}
