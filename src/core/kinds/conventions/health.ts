// Judges an object of any kind by the conventions that controllers follow.
import type { Health, ObjectHealth } from '../../model/facts';
import { numberOf, objectOf, scalarOf, stringOf, timeOf, type JsonObject } from '../../util/json';
import type { Identity } from '../shared/metadata';
import { signalsOf, type ConditionSignal, type Signal, type Signals } from './signals';
import { saysAbsence, saysFailure, saysProgress, saysSuccess, saysSuspension } from './words';

const END_TIMES = ['completionTime', 'completionTimestamp', 'finishedAt', 'stoppedAt', 'endTime'];
const SUSPENDING_FIELDS = {
  suspend: true,
  suspended: true,
  pause: true,
  paused: true,
  running: false,
  runStrategy: 'Halted',
};
const SUSPENDING_ANNOTATION = /\/(?:paused|pause-reconciliation|hibernation)$/;

const VAGUE = /^(?:\S+ ){0,2}(?:is |has )?(?:not ready|failed|unhealthy)\.?$|\bsee \S+ for details\W*$/i;

type Verdict = [state: Health, signal?: Signal];

export function healthOf(raw: JsonObject, identity: Identity): ObjectHealth {
  const status = objectOf(raw.status);
  const signals = signalsOf(status);
  const [state, signal] = suspension(raw, signals) ?? unobserved(raw, signals) ?? verdictOf(signals);
  const endedAt = END_TIMES.map((key) => timeOf(status[key])).find(Boolean);
  const hasStatus = Object.keys(status).length > 0;
  if (!signal) return { state, hasStatus, endedAt };
  const { name, value, reason, message, path, at } = signal;
  const statement = `${name}${value && ` is ${value}`}${reason && message && reason !== message ? ` (${reason})` : ''}`;
  return {
    state,
    hasStatus,
    endedAt,
    statement,
    message: {
      source: 'status',
      subject: identity.ref,
      subjectUid: identity.uid,
      reason: reason || undefined,
      text: message || reason,
      firstAt: at,
      origin: {
        type: 'field',
        object: identity.ref,
        path: isCondition(signal) && message ? [...path, 'message'] : path,
      },
    },
  };
}

/** Its controller leaves it alone, so its status may be of any age. */
function suspension(raw: JsonObject, { conditions, states }: Signals): Verdict | undefined {
  const spec = objectOf(raw.spec);
  const annotations = Object.entries(objectOf(objectOf(raw.metadata).annotations));
  const isSuspended =
    Object.entries(SUSPENDING_FIELDS).some(([key, value]) => spec[key] === value) ||
    annotations.some(
      ([key, value]) =>
        SUSPENDING_ANNOTATION.test(key) &&
        (value === true || value === '' || /^(?:true|on)$/i.test(stringOf(value) ?? '')),
    ) ||
    conditions.some(({ polarity, value }) => polarity === 'suspension' && value === 'True') ||
    states.some(({ value, path }) => path.length === 2 && saysSuspension(value) && !saysFailure(value));
  return isSuspended ? ['suspended'] : undefined;
}

/** The status is of an earlier spec. Some controllers record a generation only once it has succeeded. */
function unobserved(raw: JsonObject, signals: Signals): Verdict | undefined {
  const generation = numberOf(objectOf(raw.metadata).generation) ?? 0;
  const seen = [
    Number(scalarOf(objectOf(raw.status).observedGeneration)),
    ...signals.conditions.map(({ observedGeneration }) => observedGeneration ?? NaN),
  ].filter((each) => Math.abs(each) > 0 && each <= generation);
  const latest = Math.max(...seen);
  if (seen.length === 0 || latest === generation || verdictOf(signals)[0] === 'failing') return undefined;
  const message = `Its controller has seen generation ${latest}, and not yet ${generation}`;
  return [
    'unobserved',
    { name: 'Its status', value: 'out of date', reason: '', message, path: ['metadata', 'generation'] },
  ];
}

function verdictOf(signals: Signals): Verdict {
  const { conditions, states, errors, details } = signals;
  const overall = conditions.filter(({ polarity }) => polarity === 'overall');
  // A run that has finished is no longer ready.
  const unmet = overall.filter(
    ({ value, reason }) => value !== 'True' && !/^(?:Pod|Job)?(?:Completed|Succeeded)$/.test(reason),
  );
  // That its controller has done its work does not say that it serves.
  const vouching = overall.filter(({ name }) => !/reconcile/i.test(name));
  const isWell = unmet.length === 0 && (vouching.length > 0 || states.some(({ value }) => saysSuccess(value)));
  const isReconciled = unmet.length === 0 && overall.length > 0;
  const parts = conditions.filter(
    ({ polarity, value, reason }) =>
      polarity === 'part' && value !== 'True' && ((value === 'False' && !isWell) || saysFailure(reason)),
  );
  const failure = mostSpecific([
    ...conditions.filter((each) => each.polarity === 'failure' && each.value === 'True' && stands(each, signals)),
    ...[...unmet, ...parts.filter((each) => stands(each, signals))].filter(isExplainedFailure),
    ...states.filter(({ value }) => saysFailure(value) || /^red$/i.test(value)),
    ...(isWell || isReconciled ? [] : errors),
  ]);
  const explained = (signal: Signal): Verdict => {
    const others = [...errors, ...details, ...[...unmet, ...parts].filter((each) => !isUnderWay(each))];
    return ['failing', tellsWhy(signal) ? signal : (mostSpecific(others.filter(tellsWhy)) ?? signal)];
  };
  if (failure) return explained(failure);

  const paused = unmet.find(({ reason }) => saysSuspension(reason));
  if (paused) return ['suspended', paused];
  const progress = [
    ...unmet.filter((each) => each.value === 'Unknown' || each.isInformative || isUnderWay(each)),
    ...states.filter(({ value }) => saysProgress(value)),
    // A Deployment's Progressing stays True once it is done.
    ...(isWell || isReconciled
      ? []
      : conditions.filter(({ polarity, value }) => polarity === 'progress' && value === 'True')),
  ];
  if (progress[0]) return ['progressing', mostSpecific([...unmet, ...progress])];
  const absence = mostSpecific([
    ...unmet,
    ...states.filter(({ value }) => saysAbsence(value)),
    ...parts.filter(({ reason }) => saysAbsence(reason)),
  ]);
  if (absence) return explained(absence);
  // Some members do not serve, as in any rolling update.
  const unready = parts.filter(({ name, reason }) => /(?:Ready|Available)$/.test(name) && !saysSuspension(reason));
  if (isReconciled && unready[0]) return ['progressing', mostSpecific(unready)];
  const isDone = conditions.some(({ polarity, value }) => polarity === 'part' && value === 'True');
  return [isWell || isReconciled || (isDone && parts.length === 0) ? 'healthy' : 'unknown'];
}

/** A failure condition may be left behind by a later success, or say only that a start is not finished. */
function stands(failure: ConditionSignal, { conditions }: Signals): boolean {
  if (!saysFailure(failure.name) && isUnderWay(failure) && !isExplainedFailure(failure)) return false;
  if (/degraded/i.test(failure.name)) return !saysProgress(failure.reason) || isExplainedFailure(failure);
  const successes = conditions.filter(({ name, polarity }) => polarity === 'overall' || saysSuccess(name));
  const isLater = ({ value, at = 0 }: Signal): boolean => value === 'True' && at > (failure.at ?? Infinity);
  return !(
    successes.some(isLater) && successes.every(({ polarity, value }) => polarity !== 'overall' || value === 'True')
  );
}

function isExplainedFailure({ value, reason, message, isInformative }: ConditionSignal): boolean {
  return (
    !isInformative && (saysFailure(reason) || (saysFailure(message) && (value !== 'Unknown' || !saysProgress(reason))))
  );
}

function isUnderWay({ reason, message }: Signal): boolean {
  const opensWithWork = /^(?:[A-Z][a-z]+ing [\w-]+$|Wait[A-Z])/.test(message) && saysProgress(message);
  return (
    opensWithWork ||
    saysProgress(reason) ||
    /^(?:waiting|[a-z]+ing\b.*\.\.\.$)|\bin progress\b|\bis being\b|\bnot yet\b/i.test(message)
  );
}

/** Its message does more than repeat that the object is not well, or point elsewhere. */
function tellsWhy({ message }: Signal): boolean {
  return message.includes(' ') && !VAGUE.test(message);
}

/** The one that says most, in whatever order they are listed. */
function mostSpecific(signals: readonly Signal[]): Signal | undefined {
  const weight = (signal: Signal): number =>
    Number(tellsWhy(signal)) * 8 +
    Number(saysFailure(signal.message)) * 4 +
    Number(!!signal.message) * 2 +
    Number(saysFailure(`${signal.name} ${signal.value} ${signal.reason}`));
  return signals
    .map((signal) => ({ signal, weight: weight(signal) }))
    .sort(
      (a, b) =>
        b.weight - a.weight ||
        b.signal.message.length - a.signal.message.length ||
        b.signal.reason.length - a.signal.reason.length,
    )[0]?.signal;
}

function isCondition(signal: Signal): boolean {
  return 'polarity' in signal;
}
