import { messageEvidence, quote } from '../../analysis/evidence';
import { healthEvidence, isStarting, recentWarnings } from '../../analysis/object-health';
import { kubectlLine } from '../../fixes/command';
import { runsPods } from '../../kinds/index';
import type { Detection } from '../../model/detection';
import type { Message, ObjectHealth, OtherFacts } from '../../model/facts';
import type { Fix } from '../../model/finding';
import { ANY_KIND, UNNAMED } from '../../model/names';
import { refKey, slashName, type ObjectRef } from '../../model/ref';
import { append } from '../../util/collections';
import { clipped, duration } from '../../util/format';
import { nearDependenciesOf } from '../../world/dependencies';
import { isAbout, type World } from '../../world/world';
import type { Rule } from '../rule';

/** Long enough for a cloud to create a database. */
const PROGRESS_SECONDS = 1800;
/** A run that failed longer ago than this is history. */
const HISTORY_SECONDS = 86_400;
const REPEATS = 3;

export const unhealthy: Rule = {
  cause: 'object.unhealthy',
  about: {
    when: 'An object of any kind says so itself, and no other rule names the cause: a condition of either polarity at any depth, a phase or a state, an error field, or a Warning event that keeps repeating. It is quoted. A bare “not ready” in its first 2 minutes is `info`. Work that is under way, or a spec that its controller has not seen, is a warning after 30 minutes, and `info` in a text. A run that failed over a day ago is `info`',
    notFor: 'An object that is suspended or being deleted',
    isSymptom: true,
  },
  followsAnyFault: true,
  tier: 'unhealthy-object',
  detect: (world) => [...world.others.flatMap((facts) => byStatus(world, facts) ?? []), ...byEvents(world)],
};

function byStatus(world: World, facts: OtherFacts): Detection | undefined {
  const { ref, health, deletedAt } = facts;
  if (!health?.message || health.state === 'suspended' || deletedAt !== undefined) return undefined;
  const { state, statement, message } = health;
  const [warning] = recentWarnings(world, world.messagesAbout(facts));
  const why = clipped(quote(message.text || (warning?.text ?? '')), 400);
  const severity = severityOf(world, facts, health, warning);
  const verdict =
    state === 'failing' && !isStarting(world, facts)
      ? 'is unhealthy'
      : severity === 'info'
        ? 'is not ready yet'
        : 'is still not ready';
  return {
    subject: ref,
    severity,
    certainty: state === 'failing' ? 'confirmed' : 'likely',
    brief: clipped(verdict === 'is unhealthy' ? (message.reason ?? statement ?? '') : verdict.slice(3), 60),
    summary: `${nameOf(ref)} ${verdict}: ${statement}${why ? `: ${why}` : '.'}`,
    evidence: [...healthEvidence(facts), ...(warning ? [messageEvidence(warning)] : [])],
    since: message.firstAt,
    isFallback: true,
    onlyAsEffect: state !== 'failing' && severity === 'info' && !world.isExcerpt,
    asEffect: state === 'failing' ? undefined : { severity: 'warning' },
    reliesOn: nearDependenciesOf(world, ref),
    fixes: nextSteps(world, facts.ref, !!why),
  };
}

function severityOf(world: World, facts: OtherFacts, health: ObjectHealth, warning?: Message): Detection['severity'] {
  const age = (time: number | undefined): number | undefined => (world.hasClock ? world.secondsSince(time) : undefined);
  if ((age(health.endedAt) ?? 0) > HISTORY_SECONDS) return 'info';
  if (health.state === 'failing') return isStarting(world, facts) ? 'info' : 'error';
  const isOverdue = (age(health.message?.firstAt ?? facts.changedAt) ?? 0) > PROGRESS_SECONDS;
  return isOverdue || (warning?.count ?? 0) >= REPEATS ? 'warning' : 'info';
}

/** Pods, workloads and nodes are left to the rules that know whether they still fail. */
function byEvents(world: World): Detection[] {
  const bySubject = new Map<string, Message[]>();
  for (const message of recentWarnings(world, world.messages))
    if (message.subject) append(bySubject, refKey(message.subject), message);
  return [...bySubject.values()].flatMap((messages) => {
    const message = messages.find(({ count = 1 }) => count >= REPEATS);
    const subject = message?.subject;
    if (!message || !subject || !isJudgedByEvents(world, subject, message)) return [];
    const span = message.lastAt && message.firstAt ? ` in ${duration((message.lastAt - message.firstAt) / 1000)}` : '';
    return {
      subject,
      severity: 'warning',
      certainty: 'likely',
      brief: message.reason ?? 'repeating warning',
      summary: `${nameOf(subject)} has had the warning ${message.reason} ${message.count} times${span}: ${clipped(quote(message.text), 400)}`,
      evidence: [messageEvidence(message)],
      since: message.firstAt,
      isFallback: true,
      fixes: nextSteps(world, subject, true),
    };
  });
}

function isJudgedByEvents(world: World, subject: ObjectRef, message: Message): boolean {
  if (runsPods(subject.kind)) return false;
  const facts = world.object(subject);
  if (!facts) return !world.covers(subject.kind, subject.namespace);
  const state = facts.type === 'other' ? facts.health?.state : undefined;
  return isAbout(message, facts) && facts.deletedAt === undefined && (state ?? 'unknown') === 'unknown';
}

function nameOf({ kind, name }: ObjectRef): string {
  const [bare] = kind.split('.');
  return name === UNNAMED ? `The ${bare === ANY_KIND ? 'object' : bare}` : `${bare} ${name}`;
}

function nextSteps(world: World, ref: ObjectRef, hasReason: boolean): Fix[] {
  const isNamed = ref.name !== UNNAMED && ref.kind !== ANY_KIND;
  const describe = isNamed
    ? kubectlLine(world.observations, ref.namespace, `describe ${slashName(ref)}`)
    : 'kubectl describe';
  const log = {
    title: `Search the log of ${ref.group ? `the ${ref.group}` : 'its'} controller for ${ref.name === UNNAMED ? 'its name' : ref.name}`,
  };
  return hasReason
    ? [
        { title: 'Correct what its message names', detail: `No rule knows this failure. ${describe} shows the rest.` },
        log,
      ]
    : [{ title: 'Read its conditions and events', detail: describe }, log];
}
