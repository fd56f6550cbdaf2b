// What would fail if the input were applied: the usual rules, run on two worlds that do not exist yet.
import { summarizePod } from '../../kinds/pod';
import { templateOf } from '../../kinds/shared/template';
import type { RequestEvidence } from '../../model/detection';
import type { Facts, Message, PodFacts } from '../../model/facts';
import { isProblem, type Evidence, type Finding } from '../../model/finding';
import type { EvidenceRequest } from '../../model/observations';
import type { Origin } from '../../model/origin';
import { refKey, type ObjectRef } from '../../model/ref';
import { RULES } from '../../rules/registry';
import { clipped } from '../../util/format';
import { backendsOf } from '../../world/address';
import type { World } from '../../world/world';
import { groupHits, type RuleHit } from '../group';
import { linkCandidates } from '../link';
import { claimPredictions } from './claims';
import { Cluster, type ClusterState } from './cluster';
import { Kubelet } from './kubelet';
import type { Input } from './manifests';
import { evidenceAt, fieldsAtFault, placed } from './places';
import { nameOf, type Planned, type Prediction } from './planned';
import { asRunning, futurePod, runsToCompletion, templatePathOf } from './pods';
import { serverPredictions } from './refusals';
import { playRollouts } from './rollouts';

export interface Forecast {
  findings: Finding[];
  gaps: string[];
  /** It is final once these have been asked for. */
  needs: EvidenceRequest[];
}

/** These read what a part of Kubernetes says on the way. */
const WHILE_APPLIED =
  /^(?:admission\.(?!mutated)|apply\.|api\.(?:version-removed|webhook-)|config\.missing-|schedule\.|volume\.\w+-claim|probe\.wrong-port|container\.run-as-root)/;
/** These compare objects, once all pods are up. */
const ONCE_READY = /^(?:service\.(?!load-balancer)|route\.(?!upstream)|rollout\.(?:paused|scaled-to-zero))/;
const SPEAKERS: Record<Prediction['speaker'], string> = {
  server: 'The API server says',
  kubelet: 'The kubelet would say',
  scheduler: 'The scheduler would say',
  quota: 'The API server would say',
  controller: 'The API server would say',
};
const MAX_ID_LENGTH = 200;

export function forecast(
  state: ClusterState,
  planned: readonly Planned[],
  input: Pick<Input, 'templates' | 'malformed'>,
): Forecast {
  const cluster = new Cluster(state, planned, input.templates);
  const pods = new Map(
    planned.flatMap((each): [Planned, PodFacts][] => {
      const pod = futurePod(each);
      return pod ? [[each, pod]] : [];
    }),
  );
  const request: RequestEvidence = (need) => {
    // As a list, the names of Secrets are joined by the input's own.
    if (need.type === 'secret-names') cluster.knows('Secret', need.namespace);
    else if (need.type === 'list') cluster.knows(need.kind, need.namespace);
  };
  const findings = [
    ...malformedFindings(input),
    ...whileApplied(cluster, pods, request),
    ...onceReady(cluster, pods, request),
  ];
  return { findings, gaps: [...cluster.gaps], needs: cluster.needs };
}

export function malformedFindings({ malformed }: Pick<Input, 'malformed'>): Finding[] {
  return malformed.map(({ text, origin }) =>
    invalid(`${origin.file}:${origin.line}`, null, `${text}.`, { text, origin }, 'Correct the file at that line'),
  );
}

function invalid(id: string, subject: ObjectRef | null, summary: string, proof: Evidence, title: string): Finding {
  return {
    id: `apply.invalid-manifest:${id}`,
    cause: 'apply.invalid-manifest',
    severity: 'error',
    certainty: 'confirmed',
    subject,
    pods: [],
    brief: subject ? 'refused by the API server' : 'invalid manifest',
    summary,
    causedBy: null,
    evidence: [proof],
    fixes: [{ title }],
  };
}

function hitsIn(world: World, causes: RegExp, request: RequestEvidence): RuleHit[] {
  return RULES.filter(({ cause }) => causes.test(cause))
    .flatMap((rule) =>
      [...rule.detect(world, rule.cause.startsWith('api.') ? () => {} : request)].map((detection) => ({
        rule,
        detection,
      })),
    )
    .filter(({ detection }) => isProblem(detection));
}

function whileApplied(cluster: Cluster, pods: ReadonlyMap<Planned, PodFacts>, request: RequestEvidence): Finding[] {
  const rollouts = playRollouts(cluster, pods);
  const storage = [...pods].map(([about, pod]) => claimPredictions(cluster, about, pod));
  const predictions = [
    ...serverPredictions(cluster),
    ...new Kubelet(cluster).predictions(pods),
    ...storage.flatMap((each) => each.predictions),
    ...rollouts.predictions,
  ];
  const waiting: PodFacts[] = [];
  const byOrigin = new Map<Origin | undefined, Prediction>();
  const messages = predictions.map((prediction, index): Message => {
    const { about, text, container, podOf } = prediction;
    const pod = podOf && podToWait(cluster, pods, podOf, about.hasNewPods);
    // Rules read only the last word about a pod, so each gets a pod of its own.
    if (pod) waiting.push({ ...pod, owner: podOf, ref: { ...pod.ref, name: `${pod.ref.name}/${index}` } });
    const origin: Origin = { type: 'field', object: about.ref, path: [index] };
    byOrigin.set(origin, prediction);
    return {
      source: 'text',
      text,
      container,
      origin,
      subject: pod ? waiting.at(-1)?.ref : about.ref,
    };
  });
  const others = cluster.applied.observations.facts.filter(({ type }) => type !== 'pod');
  const world = cluster.worldOf(
    [...others, ...storage.flatMap(({ claims }) => claims), ...rollouts.pods, ...waiting],
    messages,
  );
  const predictionIn = (evidence: readonly Evidence[]): Prediction | undefined =>
    evidence.map(({ origin }) => byOrigin.get(origin)).find(Boolean);
  const hits = hitsIn(world, WHILE_APPLIED, request).filter(({ detection }) => predictionIn(detection.evidence));
  const cited = new Set(hits.map(({ detection }) => predictionIn(detection.evidence)));

  const named = linkCandidates(world, groupHits(world, hits)).flatMap((finding): Finding[] => {
    const prediction = predictionIn(finding.evidence);
    if (!prediction) return [];
    const { about, isGuess, evidence = [], fixes = [] } = prediction;
    const paths = fieldsAtFault(prediction, finding.cause);
    const rest = finding.evidence.filter(({ origin }) => !byOrigin.has(origin));
    const whole: Finding = {
      ...finding,
      certainty: isGuess ? 'likely' : finding.certainty,
      evidence: [proofOf(prediction, finding.cause), ...rest, ...evidence],
      fixes: [...finding.fixes, ...fixes],
    };
    return [placed(cluster, world, whole, { about, paths })];
  });
  // A refusal in words that no rule knows still stops the apply. A missing namespace refuses all its objects alike.
  const unnamed = predictions.filter((each) => each.speaker === 'server' && !cited.has(each));
  const distinct = unnamed.filter(({ text }, index) => unnamed.findIndex((each) => each.text === text) === index);
  return [...distinct.map(refusedOutright), ...named];
}

function podToWait(
  cluster: Cluster,
  pods: ReadonlyMap<Planned, PodFacts>,
  owner: ObjectRef,
  isNew: boolean,
): PodFacts | undefined {
  const [planned, workload] = [cluster.inInput(owner), cluster.now.workload(owner)];
  if (planned) {
    const pod = pods.get(planned);
    return pod && !isNew ? { ...pod, revisionHash: cluster.now.podsOf(owner)[0]?.revisionHash } : pod;
  }
  return workload && summarizePod(templateOf(workload), { ref: { ...owner, kind: 'Pod' } });
}

function proofOf(prediction: Prediction, cause: Finding['cause']): Evidence {
  const [path = []] = fieldsAtFault(prediction, cause);
  return evidenceAt(prediction.about, path, `${SPEAKERS[prediction.speaker]}: ${clipped(prediction.text, 1500)}`);
}

function refusedOutright(prediction: Prediction): Finding {
  const { about, text } = prediction;
  const namespace = /^namespaces "([^"]+)" not found/.exec(text)?.[1];
  return invalid(
    `${refKey(about.ref)}:${clipped(text, MAX_ID_LENGTH)}`,
    about.ref,
    namespace
      ? `Namespace "${namespace}" does not exist.`
      : `The API server refuses ${nameOf(about.ref)}: ${clipped(text, 400)}`,
    proofOf(prediction, 'apply.invalid-manifest'),
    namespace ? `Create namespace ${namespace}, or add it to the input` : 'Correct what the refusal names',
  );
}

function onceReady(cluster: Cluster, pods: ReadonlyMap<Planned, PodFacts>, request: RequestEvidence): Finding[] {
  const { now, applied } = cluster;
  const facts = applied.observations.facts.flatMap((each): Facts[] => {
    if (each.type === 'pod') return cluster.inInput(applied.rolloutOfPod(each)) ? [] : [each];
    const planned = cluster.inInput(each.ref);
    if (each.type !== 'workload' || !planned) return [each];
    return [{ ...each, existing: each.desired, updated: each.paused && planned.hasNewPods ? 0 : each.desired }];
  });
  const ready = [...pods].flatMap(([{ ref }, pod]) => (runsToCompletion(ref) ? [] : asRunning(pod)));
  const world = cluster.worldOf([...facts, ...ready]);
  const findingsOf = (each: World, ask: RequestEvidence): Finding[] =>
    linkCandidates(each, groupHits(each, hitsIn(each, ONCE_READY, ask)));
  const all = findingsOf(world, request);
  const before = new Set(all.length > 0 ? findingsOf(now, () => {}).map(({ id }) => id) : []);
  const kept = all.filter((finding) => {
    const { id, subject, evidence } = finding;
    const origin = evidence[0]?.origin;
    const isOwn = cluster.inInput(subject) ?? (origin?.type === 'field' && cluster.inInput(origin.object));
    return (isOwn || !before.has(id)) && isCertain(cluster, finding);
  });
  return kept.flatMap((finding): Finding[] => {
    const { evidence, ...rest } = placed(cluster, world, finding);
    const proof = evidence.find(({ origin }) => origin?.type === 'text') ?? blamed(cluster, finding);
    const causedBy = kept.some(({ id }) => id === finding.causedBy) ? finding.causedBy : null;
    return proof ? [{ ...rest, causedBy, evidence: [proof, ...evidence.filter((each) => each !== proof)] }] : [];
  });
}

/** Not if the pods could not be read, or something in the input may create what is missing. */
function isCertain(cluster: Cluster, { id, cause, subject }: Finding): boolean {
  const { namespace, name = '' } = subject ?? {};
  const missing = id.split(':').at(-1) ?? '';
  if (cause === 'route.missing-tls') return !cluster.mayBeMade({ kind: 'Secret', namespace, name: missing });
  if (cause === 'route.bad-backend' || cause === 'service.missing')
    return !cluster.mayBeMade({ kind: 'Service', namespace, name: missing });
  if (cause === 'service.no-endpoints' && cluster.mayBeMade({ kind: 'Deployment', namespace, name })) return false;
  return !cause.startsWith('service.') || cluster.now.covers('Pod', namespace);
}

/** For a fault that shows only in objects outside the input: the workload that no longer serves them. */
function blamed(cluster: Cluster, { subject, evidence }: Finding): Evidence | undefined {
  const { now } = cluster;
  const cited = [
    subject ?? [],
    ...evidence.map(({ origin }) => (origin?.type === 'field' ? origin.object : [])),
  ].flat();
  const served = cited.flatMap((ref) => (ref.kind === 'Service' ? backendsOf(now, ref) : ref));
  const about = served.map((ref) => cluster.inInput(now.rolloutOf(ref))).find(Boolean);
  const root = about && templatePathOf(about.ref);
  return (
    about &&
    evidenceAt(
      about,
      [...(root ?? []), 'metadata', root ? 'labels' : 'name'],
      `It follows from the change to ${nameOf(about.ref)}`,
    )
  );
}
