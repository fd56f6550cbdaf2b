// What would fail if some manifests were applied. It writes nothing.
import type { LoginHost } from '../../cluster/auth/host';
import { NoClusterError, resolveEndpoint, type ClusterChoice } from '../../cluster/auth/kubeconfig';
import { ApiClient } from '../../cluster/http/client';
import { clientMessage, RequestError } from '../../cluster/http/errors';
import { OneShotClient } from '../../cluster/http/one-shot-client';
import { forecast, malformedFindings } from '../../core/engine/check/forecast';
import { readInput } from '../../core/engine/check/manifests';
import { isApplied } from '../../core/engine/check/updates';
import { Diagnosis } from '../../core/engine/diagnose';
import type { Message } from '../../core/model/facts';
import { InputError } from '../../core/model/input-error';
import { NOTHING_OBSERVED } from '../../core/model/observations';
import { Redactor } from '../../core/redact/redactor';
import type { CheckReport } from '../../core/report/text';
import { listed } from '../../core/util/format';
import { World } from '../../core/world/world';
import { ClusterReader } from './cluster-reader';
import { DryRuns } from './dry-runs';
import { findSources, type SourceOptions } from './sources';
import { Renderer } from './render';
import { ServedKinds } from './served-kinds';

/** An answer can raise a further need, as a claim does for its class and that for the volumes. */
const MAX_ROUNDS = 6;

export interface CheckOptions extends SourceOptions {
  /** For objects that name none. The context's, by default. */
  namespace?: string;
  isTrusted: boolean;
  /** Nothing is sent, not even as a dry run. */
  isReadOnly?: boolean;
}

export interface CheckResult {
  world: World;
  report: CheckReport;
  /** Names what could not be read, or got no answer, without which the report is no all-clear. */
  unread?: string;
}

/** With a connection of its own, for the command line. */
export async function checkOnce(request: CheckOptions & ClusterChoice, logins?: LoginHost): Promise<CheckResult> {
  try {
    return await check(new ApiClient(resolveEndpoint(request, logins)), request);
  } catch (error) {
    if (error instanceof NoClusterError) return unreached(clientMessage('', error.message));
    throw error;
  }
}

export async function check(connection: ApiClient, options: CheckOptions): Promise<CheckResult> {
  const { context, kubeconfig } = connection.endpoint;
  const namespace = options.namespace ?? connection.endpoint.namespace;
  const sources = await findSources(options);
  const client = new OneShotClient(connection, namespace);
  try {
    const kinds = new ServedKinds(client);
    const contact = kinds.reach();
    const rendered = await new Renderer(client, namespace, options.isTrusted).render(sources.packages);
    const input = readInput([...sources.texts, ...rendered.texts]);
    const unread = [...sources.gaps, ...rendered.gaps];
    const failure = await contact;
    if (failure) return unreached(failure.asMessage(), context);
    const manifests = input.manifests.filter(({ value }) => isApplied(value));
    if (manifests.length + input.malformed.length === 0) {
      const [why = `Found no Kubernetes object to apply in ${listed(options.paths)}`] = [...unread, ...input.gaps];
      throw new InputError(why);
    }
    const redactor = new Redactor();
    const reader = new ClusterReader(client, redactor);
    const dryRuns = new DryRuns(client, kinds, redactor, { namespace, isReadOnly: options.isReadOnly });
    const targets = await dryRuns.identify(manifests);
    const [tried] = await Promise.all([dryRuns.tryAll(targets), reader.start(targets.map(({ ref }) => ref))]);
    let outcome = { findings: malformedFindings(input), gaps: [] as string[] };
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const { needs, ...latest } = forecast(reader.state(), dryRuns.masked(tried), input);
      outcome = latest;
      if (!(await reader.fetch(needs))) break;
    }
    const gaps = [
      ...new Set([...unread, ...input.gaps, ...rendered.notes, ...dryRuns.gaps, ...outcome.gaps, ...reader.gaps()]),
    ];
    const namespaces = [...new Set(tried.flatMap(({ ref }) => ref.namespace ?? []))];
    return {
      world: new World({ ...NOTHING_OBSERVED, now: client.now(), context, kubeconfig }),
      report: { findings: outcome.findings, gaps, checked: { objects: tried.length, context, namespaces } },
      unread: unread[0] ?? dryRuns.failure ?? reader.failure,
    };
  } catch (error) {
    if (error instanceof RequestError) return unreached(error.asMessage(), context);
    throw error;
  } finally {
    client.disconnect();
  }
}

/** A cluster that cannot be read is the finding. */
function unreached(message: Message, context?: string): CheckResult {
  const world = new World({ ...NOTHING_OBSERVED, now: Date.now(), context, messages: [message] });
  const { findings } = new Diagnosis(world).report({});
  if (findings.length === 0) throw new InputError(`Cannot read the cluster: ${message.text}`);
  return { world, report: { findings, gaps: ['The manifests were not checked'] } };
}
