import { LoginHost } from '../../cluster/auth/host';
import { NoClusterError, resolveEndpoint, type ClusterChoice } from '../../cluster/auth/kubeconfig';
import { collectionsFor } from '../../cluster/collection';
import { EvidenceFetcher } from '../../cluster/evidence-fetcher';
import { ApiClient } from '../../cluster/http/client';
import { writeRecording } from '../../cluster/recording/recording-file';
import type { Recording } from '../../cluster/recording/recording-format';
import { Diagnosis } from '../../core/engine/diagnose';
import { topicKey } from '../../core/evidence/sources';
import type { Place } from '../../core/fixes/command';
import { PODS } from '../../core/kinds/pod';
import { InputError } from '../../core/model/input-error';
import { Redactor } from '../../core/redact/redactor';
import { World } from '../../core/world/world';
import { observationsOf } from '../recorded';
import { emptyRecording } from '../snapshot';
import { startProbe } from './run';

const REPORT_EVERY_MS = 250;

export interface ProbeRequest extends ClusterChoice {
  /** Without it, the context's is probed, and a pod of any other may stand in if that has none. */
  namespace?: string;
  /** Those that a pod may come from, besides `namespace`. */
  otherNamespaces?: readonly string[];
  durationSeconds: number;
  /** A second context, to be probed at the same time. */
  compare?: string;
  save?: string;
}

/** Probes one route, or two side by side. A cancelled probe still gives what it has measured. */
export async function probe(
  request: ProbeRequest,
  signal: AbortSignal,
  onProgress: (soFar: Diagnosis) => void,
  logins = new LoginHost(),
): Promise<Diagnosis> {
  let clients: ApiClient[];
  try {
    // The second route keeps its own server and user.
    const { kubeconfig, compare, overrides } = request;
    const compared = { kubeconfig, context: compare, overrides: { requests: overrides?.requests } };
    const choices = compare === undefined ? [request] : [request, compared];
    clients = choices.map((choice) => new ApiClient(resolveEndpoint(choice, logins)));
  } catch (error) {
    if (!(error instanceof NoClusterError)) throw error;
    return diagnosisOf({ ...emptyRecording({}), clientErrors: [{ url: '', text: error.message }] });
  }
  const [first, second] = clients.map(({ endpoint }) => endpoint);
  if (first?.context === second?.context)
    throw new InputError(`Cannot compare context "${first?.context}" with itself`);
  const namespace = request.namespace ?? first?.namespace ?? 'default';
  const { durationSeconds, otherNamespaces = [] } = request;
  const staysThere = request.namespace !== undefined && otherNamespaces.length === 0;
  const elsewhere = staysThere ? [] : collectionsFor(otherNamespaces, [PODS]);
  const runs = clients.map((client) => {
    const comparedWith = (client.endpoint === first ? second : first)?.context;
    return startProbe(client, { namespace, elsewhere, durationSeconds, comparedWith, signal });
  });
  const probes = runs.map(({ record }) => record);
  const lookedUp: LookedUp = { objects: [], unanswered: [] };
  // Here a probe that could not run is the finding. Beside a diagnosis it is only a gap.
  const soFar = (): Recording => ({
    ...emptyRecording({ namespace }, first?.context),
    ...lookedUp,
    probes,
    clientErrors: probes.flatMap(({ failure }) => (failure ? [{ url: '', text: failure }] : [])),
  });
  const reporting = setInterval(() => onProgress(diagnosisOf(soFar())), REPORT_EVERY_MS);
  try {
    await Promise.all(runs.map(({ done }) => done));
    if (clients[0] && !signal.aborted) await lookUp(clients[0], diagnosisOf(soFar()), lookedUp);
  } finally {
    clearInterval(reporting);
    for (const client of clients) client.disconnect();
  }
  if (request.save) await writeRecording(request.save, soFar());
  return diagnosisOf(soFar(), first);
}

type LookedUp = Pick<Recording, 'objects' | 'unanswered'>;

/** Reads what a fix needs, such as the Ingress that the route passes through. */
async function lookUp(client: ApiClient, diagnosis: Diagnosis, into: LookedUp): Promise<void> {
  const fetcher = new EvidenceFetcher(client, new Redactor());
  const reads = diagnosis.needs({}).map(async (need) => {
    const fetched = await fetcher.fetch(need);
    if ('gap' in fetched) into.unanswered.push({ topic: topicKey(need), why: fetched.gap });
    else if (fetched.raw.type === 'list') into.objects.push(...fetched.raw.objects);
  });
  await Promise.all(reads);
}

function diagnosisOf(recording: Recording, { kubeconfig, flags }: Place = {}): Diagnosis {
  return new Diagnosis(new World({ ...observationsOf(recording), kubeconfig, flags }));
}
