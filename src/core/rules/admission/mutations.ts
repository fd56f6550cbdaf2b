// Where a container fails by something that its pod has and its template lacks.
import { isDown } from '../../analysis/calls/backends';
import { failedCalls } from '../../analysis/calls/failed-calls';
import { isCurrentPod } from '../../analysis/current';
import { fieldEvidence, logEvidence, messageEvidence, quote } from '../../analysis/evidence';
import { exitEvidence, failedRuns, wasOomKilled, type FailedRun } from '../../analysis/failed-runs';
import { fatalLine, linesBeforeExit, readsAsError } from '../../analysis/fatal-line';
import { lastWords } from '../../analysis/last-words';
import { standingError, unreadyContainers } from '../../analysis/probes/unready';
import { registryOf } from '../../analysis/pulls/registry-errors';
import { controllerRevisionsOf, isOfRevision } from '../../analysis/rollouts/controller-revisions';
import { latestStep } from '../../analysis/rollouts/revisions';
import { summarizePod } from '../../kinds/pod';
import { templateOf } from '../../kinds/shared/template';
import type { ContainerFacts, PodFacts, RevisionFacts, WorkloadFacts } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import { parseMilli } from '../../util/quantity';
import { hasWhole, hasWord } from '../../util/words';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { hasDefaultedMemoryLimit } from './mutators';

/** How a container fails. */
export interface Failure {
  pod: PodFacts;
  container: ContainerFacts;
  /** `crashes`, `cannot be pulled`. */
  does: string;
  /** The errors that it fails with. */
  said: readonly Evidence[];
  run?: FailedRun;
  isPull?: boolean;
}

export type Mutation = { evidence: Evidence[] } & (
  | { type: 'container' }
  | { type: 'image'; original: string }
  | { type: 'variable'; name: string }
  /** `isInTemplate`: the template has the container. */
  | { type: 'limit'; limit: string; isDefault: boolean; isInTemplate: boolean }
);

const PULL_FAILED = /ImagePull|ErrImage|InvalidImageName/;
/** Without an error in its log, it may be slow until then. */
const OVERDUE_SECONDS = { init: 300, other: 120 };
const MASKED = '[redacted';
const NOT_CREATED = /^CreateContainer/;
/** The Job controller adds this one. */
const FROM_CONTROLLERS = new Set(['JOB_COMPLETION_INDEX']);
/** A shorter value, or a plain word, turns up in errors by chance. */
const DISTINCTIVE = /^(?=.{6})(?=.*[a-z]).*\w[./:_-]+\w/i;

export function failures(world: World): Failure[] {
  const logged = (
    pod: PodFacts,
    { name }: ContainerFacts,
    pick: (lines: readonly string[]) => number[],
  ): Evidence[] => {
    const lines = world.log(pod.ref, name);
    return lines ? pick(lines).map((index) => logEvidence(world, pod.ref, name, index)) : [];
  };
  const ofRuns = failedRuns(world).map((run): Failure => {
    const { pod, container, path, message } = run;
    const written = message ? [fieldEvidence(pod, [...path, 'message'], message)] : [];
    const does = wasOomKilled(run) ? 'runs out of memory' : 'crashes';
    return { pod, container, run, does, said: [...logged(pod, container, fatalIndexes), ...written] };
  });
  const ofUnready = unreadyContainers(world).flatMap(({ pod, container, hasSettled, seconds = 0 }) => {
    const said = hasSettled ? logged(pod, container, standingError) : [];
    const does = container.role === 'init' ? 'does not finish' : 'is not ready';
    const isOverdue = seconds > OVERDUE_SECONDS[container.role === 'init' ? 'init' : 'other'];
    return said.length > 0 || isOverdue ? { pod, container, does, said } : [];
  });
  const ofReady = world.sampleErrors
    .filter(({ isSteady }) => !isSteady)
    .map(({ pod, container, sample, groups }): Failure => {
      const said = groups
        .flatMap(({ last }) => last.indexes)
        .map((index): Evidence => ({
          text: quote(sample.lines[index] ?? ''),
          origin: { type: 'log', pod: pod.ref, container: container.name, line: index + 1 },
        }));
      return { pod, container, does: 'logs errors', said };
    });
  return [...ofRuns, ...ofUnready, ...ofReady, ...world.pods.flatMap((pod) => waitingFailures(world, pod))];
}

function fatalIndexes(lines: readonly string[]): number[] {
  if (!fatalLine(lines)?.readsAsError) return [];
  const before = linesBeforeExit(lines).filter((index) => readsAsError(lines[index] ?? ''));
  return [...new Set([...(lastWords(lines)?.indexes ?? []), ...before])];
}

function waitingFailures(world: World, pod: PodFacts): Failure[] {
  if (pod.ready || pod.statusMessages.length === 0 || !isCurrentPod(world, pod)) return [];
  return pod.statusMessages.flatMap((message) => {
    const container = pod.containers.find(({ name }) => name === message.container);
    const isPull = PULL_FAILED.test(message.reason ?? '');
    if (!container || !(isPull || NOT_CREATED.test(message.reason ?? ''))) return [];
    const does = isPull ? 'cannot be pulled' : 'cannot be created';
    return { pod, container, isPull, does, said: [messageEvidence(message)] };
  });
}

/** Undefined if the container fails by nothing that was added, or its template is not known. */
export function mutationBehind(world: World, failure: Failure): Mutation | undefined {
  const { pod, container, run, isPull, said } = failure;
  const holder = templateHolderOf(world, pod);
  const template = holder && containersOf(holder);
  const own = template?.find(({ name }) => name === container.name);
  const field = (path: string[], text: string): Evidence => fieldEvidence(pod, [...container.specPath, ...path], text);
  const lacks = `the template of ${holder?.ref.kind} ${holder?.ref.name}`;
  const limit = container.limits.memory;
  if (run && wasOomKilled(run) && limit) {
    const isDefault = hasDefaultedMemoryLimit(pod, container);
    const isLowered = own && (parseMilli(limit) ?? Infinity) < (parseMilli(own.limits.memory) ?? Infinity);
    const note = isDefault
      ? fieldEvidence(pod, ['metadata', 'annotations'], pod.limitRanger ?? '')
      : field(['resources', 'limits'], `Memory limit: ${limit}, and ${own?.limits.memory ?? 'none'} in ${lacks}`);
    if (isDefault || isLowered)
      return { type: 'limit', limit, isDefault, isInTemplate: !!own, evidence: [note, exitEvidence(run)] };
  }
  if (!template?.length || waitsOnOutage(world, failure)) return undefined;
  if (!own) {
    const added = field([], `Container ${container.name} (${container.image}) is not in ${lacks}`);
    return { type: 'container', evidence: [added, ...said.slice(0, 1), ...(run ? [exitEvidence(run)] : [])] };
  }
  if (isPull) {
    if (!own.image || own.image === container.image || isFaultOfTemplate(world, failure)) return undefined;
    const rewritten = field(['image'], `Image: ${container.image}, and ${own.image} in ${lacks}`);
    return { type: 'image', original: own.image, evidence: [rewritten, ...said] };
  }
  const declared = `${holder?.template} ${pod.ref.name} ${pod.ref.namespace}`;
  for (const [index, { name, value }] of container.env.entries()) {
    if (FROM_CONTROLLERS.has(name) || own.env.some((each) => each.name === name && mayBeSame(each.value, value)))
      continue;
    const parts = partsOf(value).filter((part) => !declared.includes(part));
    const quoted = value && !declared.includes(value) ? [`"${value}"`, `'${value}'`] : [];
    const line = said.find(
      ({ text }) => [name, ...quoted].some((sign) => hasWord(text, sign)) || parts.some((part) => hasWhole(text, part)),
    );
    if (!line) continue;
    const text = `${name}${value === undefined ? '' : `=${value}`} is not in ${lacks}`;
    return {
      type: 'variable',
      name,
      evidence: [fieldEvidence(pod, [...container.specPath, 'env', index], text), line],
    };
  }
  return undefined;
}

/** What was added is sound, and the Service that it calls is down. */
function waitsOnOutage(world: World, { pod, container }: Failure): boolean {
  return failedCalls(world).some(
    (call) =>
      call.pod === pod &&
      call.container === container.name &&
      call.isFatal &&
      !!call.service &&
      isDown(world, call.service, pod),
  );
}

function mayBeSame(a: string | undefined, b: string | undefined): boolean {
  return a === b || [a, b].some((value) => value?.includes(MASKED));
}

/** The value, its options, and the paths and hosts in it. */
function partsOf(value = ''): string[] {
  const parts = [
    value,
    ...value.split(/[\s,;]+/),
    ...(value.match(/(?<=:\/\/|@)[\w.-]+|(?<![\w/])\/\w[\w./-]+/g) ?? []),
  ];
  return parts.filter((part) => DISTINCTIVE.test(part) && !part.includes(MASKED));
}

/** A rollout has just changed the image, and the registry that it is rewritten to serves other pods. */
function isFaultOfTemplate(world: World, { pod, container }: Failure): boolean {
  const step = latestStep(world, world.workload(world.rolloutOf(pod.ref)));
  if (!step?.changes.some((change) => change.area === 'image' && change.container === container.name)) return false;
  return servingRegistries(world).has(registryOf(container.image ?? ''));
}

const servingRegistries = onceForEachWorld(
  ({ pods }) =>
    new Set(
      pods.flatMap(({ ready, containers }) => (ready ? containers.map(({ image = '' }) => registryOf(image)) : [])),
    ),
);

/** What the pod was made from, which a workload's own template may no longer be. */
function templateHolderOf(world: World, pod: PodFacts): RevisionFacts | WorkloadFacts | undefined {
  const owner = world.object(pod.owner);
  if (pod.isPartial || owner?.isPartial) return undefined;
  // Only a Deployment's or a Rollout's ReplicaSet keeps its template.
  if (owner?.type === 'revision') return owner.owner ? owner : undefined;
  if (owner?.type !== 'workload') return undefined;
  const isCurrent =
    owner.kind === 'Job' ||
    owner.generation === 1 ||
    (!!pod.revisionHash && pod.revisionHash === owner.revision && owner.observedGeneration >= owner.generation);
  return isCurrent ? owner : controllerRevisionsOf(world, owner).find(({ ref }) => isOfRevision(pod, ref));
}

// Every failing pod of a revision asks, on every run of the rules.
const knownContainers = new WeakMap<object, readonly ContainerFacts[]>();

function containersOf(holder: RevisionFacts | WorkloadFacts): readonly ContainerFacts[] {
  const containers = knownContainers.get(holder) ?? summarizePod(templateOf(holder), { ref: holder.ref }).containers;
  knownContainers.set(holder, containers);
  return containers;
}
