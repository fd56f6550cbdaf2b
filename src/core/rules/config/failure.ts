// What `config.changed` and `config.stale` have in common: the failure that config may be behind, and words for an edit.
import { configEdits, configRequests, configUser, type ConfigEdit } from '../../analysis/config-edits';
import { CALL_CAUSES, type Symptoms, type Tie } from '../../analysis/config/ties';
import { fieldEvidence } from '../../analysis/evidence';
import { failedRunOf } from '../../analysis/failed-runs';
import { linesBeforeExit } from '../../analysis/fatal-line';
import { changeText } from '../../analysis/rollouts/changes';
import type { CauseId } from '../../model/cause';
import type { RequestEvidence } from '../../model/detection';
import type { ContainerFacts, PodFacts, Reference } from '../../model/facts';
import { isProblem, type Evidence, type Finding } from '../../model/finding';
import { sameRef, type ObjectRef } from '../../model/ref';
import { clipped, listed, oneLine } from '../../util/format';
import type { World } from '../../world/world';

const MAX_LINES = 20;
const MAX_KEYS = 4;

/** Any setting can bring these about, and nothing else is known to have. */
export const VAGUE_CAUSES: readonly string[] = [
  'container.crash',
  'container.new-errors',
  'probe.flapping',
  'probe.liveness-kills',
  'probe.readiness-failing',
];
/** These lie as often at the other end of a call, or name their key, so the error has to point at the edit. */
export const NEEDS_A_TIE: readonly CauseId[] = [
  ...CALL_CAUSES,
  'cloud.identity-denied',
  'config.missing-key',
  'container.dependency-rejected',
];
const EFFECTS: readonly string[] = [
  ...VAGUE_CAUSES,
  ...NEEDS_A_TIE,
  'container.bad-command',
  'container.heap-exhausted',
  'container.listens-on-loopback',
  'container.oom-killed',
  'container.permission-denied',
  'container.port-in-use',
  'probe.wrong-port',
  'probe.wrong-protocol',
];

export interface Failure extends Symptoms {
  root: Finding;
  /** The first of the chain that names pods. */
  finding: Finding;
  user: ObjectRef;
  pods: readonly PodFacts[];
  /** The lines that the chain quotes. */
  quotes: readonly Evidence[];
  edits: readonly ConfigEdit[];
}

/** Undefined unless config can be behind the chain's root. Has that config read. */
export function failureOf(world: World, request: RequestEvidence, chain: readonly Finding[]): Failure | undefined {
  const [root] = chain;
  const finding = chain.find(({ pods, cause }) => pods.length > 0 && EFFECTS.includes(cause));
  if (!root || !finding || !isProblem(root) || !EFFECTS.includes(root.cause) || !world.canFetch) return undefined;
  const pods = finding.pods.flatMap((ref) => world.pod(ref) ?? []);
  const [first] = pods;
  if (!first) return undefined;
  const user = configUser(world, first.ref);
  const quotes = chain
    .filter(({ subject }) => sameRef(subject, finding.subject))
    .flatMap(({ evidence }) => evidence)
    .filter(({ origin }) => origin?.type === 'log' || (origin?.type === 'field' && origin.path.at(-1) === 'message'));
  const lastLines = pods.flatMap((pod) =>
    containersOf(pod, finding).flatMap((container) => {
      const log = failedRunOf(world, pod, container) && world.log(pod.ref, container.name);
      return log
        ? linesBeforeExit(log)
            .map((index) => log[index] ?? '')
            .toReversed()
        : [];
    }),
  );
  const lines = [...new Set([...quotes.map(({ text }) => text), ...lastLines])].slice(0, MAX_LINES);
  for (const need of configRequests(world, user, lines)) request(need, first.ref);
  return { root, finding, cause: root.cause, user, pods, lines, quotes, edits: configEdits(world, user) };
}

export function containersOf({ containers }: PodFacts, { container }: Finding): readonly ContainerFacts[] {
  return containers.filter(({ name }) => !container || name === container);
}

export function objectWords({ object }: Pick<ConfigEdit, 'object'>): string {
  return `${object.kind} ${object.name}`;
}

/** `ConfigMap web was edited by helm at 2026-03-01 12:00:00 UTC`. */
export function editWords(edit: ConfigEdit): string {
  const { at, manager, isCreation, mayBeMetadata } = edit;
  const verb = isCreation ? 'created anew' : mayBeMetadata ? 'written' : 'edited';
  const time = new Date(at).toISOString().replace(/T(.{8}).*/, ' $1 UTC');
  return `${objectWords(edit)} was ${verb}${manager ? ` by ${oneLine(manager)} at` : ' by'} ${time}`;
}

export function keyWords(keys: readonly string[]): string {
  return listed(keys.length > MAX_KEYS ? [...keys.slice(0, MAX_KEYS), `${keys.length - MAX_KEYS} more`] : keys);
}

/** The edit, with as much as is known of what it changed, at the field through which the pod has it. */
export function editEvidence(pod: PodFacts, { path, via }: Reference, edit: ConfigEdit): Evidence {
  const { changes, keys, isCreation } = edit;
  const what = changes
    ? changes.slice(0, MAX_KEYS).map(({ key, ...sides }) => clipped(changeText({ label: key, ...sides }), 200))
    : [`${isCreation ? 'it has' : keys.length > 1 ? 'that manager wrote' : 'the key is'} ${keyWords(keys)}`];
  return fieldEvidence(pod, path, `${editWords(edit)}: ${what.join('; ')}. The pod has it through ${via}`);
}

/** What points at the edit, as a clause. */
export function tieWords({ by, key, text }: Tie, which: string): string {
  if (by === 'removal') return `it no longer has the key ${key}`;
  if (by === 'value') return `the error quotes ${text ? `"${text}" from ` : ''}the ${which} value of ${key}`;
  return by === 'name' ? `the error names ${key}` : `the error is about what ${key} holds`;
}
