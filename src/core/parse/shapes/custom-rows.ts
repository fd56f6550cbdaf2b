// Rows of pods in columns that the user chose. Titles and order are free, so a cell is known mostly by its value.
import { given, NAME } from '../../kinds/text/values';
import type { ObjectRef } from '../../model/ref';
import { objectOf, type JsonObject } from '../../util/json';
import { podRowIn } from './pod-row';

/** The kubelet's reasons for a container that fails, the most specific first. */
const FAILURES = [
  'OOMKilled',
  'CrashLoopBackOff',
  'ImagePullBackOff',
  'ErrImagePull',
  'ErrImageNeverPull',
  'InvalidImageName',
  'ImageInspectError',
  'CreateContainerConfigError',
  'CreateContainerError',
  'RunContainerError',
  'ContainerCannotRun',
  'StartError',
  'Evicted',
];
export const FAILURE_WORD = new RegExp(FAILURES.join('|'));
/** A phase or a failure beside a gap between columns. Most lines of a log are turned away by this alone. */
export const POD_CELL = new RegExp(
  String.raw`(?:\t|  )(?:<none>,|Init:){0,8}(?:Pending|Running|Failed|Unknown|${FAILURES.join('|')})\b|^(?:${FAILURES.join('|')})\s\s`,
);
const EXIT = /^(?:OOMKilled|Error|ContainerCannotRun|StartError)$/;
const PHASE = /^(?:Pending|Running|Succeeded|Failed|Unknown)$/;
const CALM = /^(?:Running|Succeeded|Completed|[Tt]rue|0|<none>|)$/;
const OBJECT_NAME = new RegExp(`^(?:pods?/)?(?!(?:true|false|[\\d.]+|(?:\\d+[smhdy])+)$)(${NAME})$`);
const GENERATED = /-[bcdfghjklmnpqrstvwxz\d]{5}$/;

/** Each matches a column's title, or its path in `-o custom-columns`. */
const ROLES = {
  name: /^(?:(?:pod[ _-]?)?name|pods?)$|metadata\.name$/i,
  namespace: /^ns$|namespace$/i,
  node: /^(?:node|host)$|node[ _-]?name$/i,
  // An init container is ready once it has ended, whatever the others do.
  ready: /^(?!.*init).*ready/i,
  restarts: /restart(?!policy)/i,
  past: /last|prev/i,
  state: /status|state|phase|reason|wait|exit|error|message/i,
};

export interface Cell {
  /** Empty where the table shows none. */
  title: string;
  value: string;
}

export interface CustomRow {
  ref: ObjectRef;
  /** With only what the columns show. */
  raw: JsonObject;
  /** `unexplained`: something is amiss, and no cell gives a reason. `unknown`: nothing is, as far as it shows. */
  state: 'failing' | 'ready' | 'unexplained' | 'unknown';
}

export function isNameCell({ title }: Cell): boolean {
  return ROLES.name.test(title);
}

export function nameIn(cells: readonly Cell[]): string | undefined {
  const titled = cells.filter(isNameCell);
  const others = cells.filter(({ title }) => !ROLES.namespace.test(title) && !ROLES.node.test(title));
  const names = (titled.length > 0 ? titled : others).flatMap(({ value }) => OBJECT_NAME.exec(value)?.[1] ?? []);
  return names.find((name) => GENERATED.test(name)) ?? names.find((name) => /-\d+$/.test(name)) ?? names[0];
}

/** `isOfPods`: the command asked for pods. Without that, the row has to show it. */
export function customRowIn(cells: readonly Cell[], isOfPods: boolean): CustomRow | undefined {
  const name = nameIn(cells);
  if (!name) return undefined;
  // A column of `containerStatuses[*]` has a value for each container.
  const wordsOf = (some: readonly Cell[]): string[] => some.flatMap(({ value }) => value.split(/, ?/));
  const under = (role: RegExp): string[] => wordsOf(cells.filter(({ title }) => role.test(title)));
  const words = wordsOf(cells).map((word) => word.replace(/^Init:/, ''));
  const phase = words.find((word) => PHASE.test(word));
  const reasons = FAILURES.filter((reason) => words.includes(reason));
  const hasAge = cells.some(({ title }) => title === 'AGE');
  const looksLikePod =
    cells.some(({ title }) => /^pod/i.test(title)) ||
    (!!phase && !hasAge && (GENERATED.test(name) || phase === 'Running' || phase === 'Succeeded'));
  if (!isOfPods && reasons.length === 0 && !looksLikePod) return undefined;

  const flags = under(ROLES.ready).flatMap((word) => readinessOf(word) ?? []);
  const ready = flags.length > 0 ? flags.every(Boolean) : undefined;
  const restarts = Math.max(0, ...under(ROLES.restarts).map((word) => parseInt(word) || 0));
  const [namespace, nodeName] = [ROLES.namespace, ROLES.node].map((role) => given(under(role)[0]));
  const ref = { kind: 'Pod', namespace, name };
  const rowOf = (word: string, readyCount: number): JsonObject | undefined => {
    const raw = podRowIn(`pod ${readyCount}/1 ${word} ${restarts}`)?.raw;
    return raw && { ...raw, spec: { ...objectOf(raw.spec), nodeName } };
  };
  // The last exit of a container that runs again is history.
  const past = under(ROLES.past);
  const isWaiting = reasons.some((reason) => !EXIT.test(reason));
  const reason = reasons.find((each) => isWaiting || !past.includes(each));
  // A column may show the readiness of only one container.
  const hasExited = words.some((word) => EXIT.test(word) && !past.includes(word));
  if (ready && !isWaiting && !hasExited && CALM.test(phase ?? ''))
    return { ref, raw: rowOf('Running', 1) ?? {}, state: 'ready' };
  const raw = reason && (isWaiting || !ready) && rowOf(reason, 0);
  if (raw) return { ref, raw, state: 'failing' };
  const isCalm =
    phase === 'Succeeded' ||
    ((phase ?? 'Running') === 'Running' &&
      ready === undefined &&
      restarts === 0 &&
      reasons.length === 0 &&
      !words.some((word) => /Err|BackOff|Fail|^[Ff]alse$/.test(word)) &&
      under(ROLES.state).every((word) => CALM.test(word) || !/^[A-Z]|^\d+$|\s/.test(word)));
  const conditions = ready === false ? [{ type: 'Ready', status: 'False' }] : undefined;
  return { ref, raw: { spec: { nodeName }, status: { phase, conditions } }, state: isCalm ? 'unknown' : 'unexplained' };
}

function readinessOf(word: string): boolean | undefined {
  const [, ready, of] = /^(\d+)\/(\d+)$/.exec(word) ?? [];
  if (of) return ready === of;
  return /^(?:true|false)$/i.test(word) ? word.toLowerCase() === 'true' : undefined;
}
