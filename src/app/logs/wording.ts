import { POLL_MS, type FollowState } from '../../cluster/logs/log-follower';
import type { Termination } from '../../core/model/facts';
import { fullName } from '../../core/model/ref';
import { append } from '../../core/util/collections';
import { capitalized, counted, duration, listed } from '../../core/util/format';
import type { LogTarget } from '../../protocol/logs';
import type { ConnectionState } from '../source';
import type { Assessment } from '../views/assessment';
import { clockTime } from '../views/clock';
import { MAX_STREAMS, type Member } from './choice';
import type { Note } from './entries';

const NAMED = 3;

export function nameOf({ pod, container }: Member): string {
  return `${pod.ref.name}/${container.name}`;
}

function namesOf(members: readonly Member[]): string {
  const more = members.length - NAMED;
  return listed([...members.slice(0, NAMED).map(nameOf), ...(more > 0 ? [`${more} more`] : [])]);
}

export function titleOf({ object, container }: LogTarget): string {
  return container ? `Container ${container} of ${fullName(object)}` : fullName(object);
}

export function leftOutNotes(members: readonly Member[]): Note[] {
  if (members.length === 0) return [];
  const text = `Left out, since ${MAX_STREAMS} containers are read at most, failing ones first: ${namesOf(members)}.`;
  return [{ text, tone: 'note' }];
}

export function exitWords({ exitCode, reason, startedAt, finishedAt }: Termination): string {
  const why = reason && reason !== 'Error' && reason !== 'Completed' ? ` (${reason})` : '';
  const seconds = startedAt && finishedAt ? (finishedAt - startedAt) / 1000 : undefined;
  const after = seconds === undefined ? '' : ` after ${seconds < 1 ? 'less than 1 s' : duration(seconds)}`;
  return `${exitCode === undefined ? 'ended' : `exited with code ${exitCode}`}${why}${after}`;
}

export function cutNote(cuts: number, afterMs: number, at: number): Note {
  const when = `at ${clockTime(at)}, after ${duration(afterMs / 1000)}`;
  const text = cuts === 1 ? `was cut ${when}` : `was cut ${cuts} times from here on, last ${when}`;
  return { text: `The stream ${text}. Reading resumes at the same line.`, tone: 'warning', action: 'probe' };
}

/** One note for all that are empty for the same reason. `lack` is what holds of each, as in "No log lines from". */
export function emptyNotes(members: readonly Member[], lack: string): Map<Member, Note> {
  const byReason = new Map<string, Member[]>();
  for (const member of members) append(byReason, whyEmpty(member), member);
  return new Map(
    [...byReason].flatMap(([why, alike]) => {
      const isTrouble = alike.some(({ cause }) => cause);
      const text = `${lack} ${namesOf(alike)}. ${why}`;
      const note: Note = isTrouble ? { text, tone: 'warning', action: 'diagnose' } : { text, tone: 'note' };
      return alike.map((member) => [member, note] as const);
    }),
  );
}

function whyEmpty({ cause, container, pod, isFailing }: Member): string {
  if (cause && isFailing) return `${cause.certainty === 'possible' ? 'Possibly: ' : ''}${cause.summary}`;
  const { state } = container;
  if (state?.type === 'running') return 'Running.';
  if (state?.type === 'terminated') return `${capitalized(exitWords(state))}.`;
  if (!pod.node) return 'Waiting for a node.';
  return `Waiting to start${state?.reason ? ` (${state.reason})` : ''}.`;
}

export function noMembersNote(assessment: Assessment, target: LogTarget): Note {
  const { world } = assessment;
  const { object, container } = target;
  if (!world.covers('Pod', object.namespace))
    return { text: `The pods of namespace ${object.namespace} are not being read.`, tone: 'warning' };
  if (container && world.pod(object)) return { text: `The pod has no container ${container}.`, tone: 'warning' };
  if (!world.object(object)) return { text: `There are no pods of ${fullName(object)}.`, tone: 'warning' };
  const cause = assessment.of(object).root;
  return cause
    ? { text: `It has no pods. ${cause.summary}`, tone: 'warning', action: 'diagnose' }
    : { text: 'It has no pods.', tone: 'note' };
}

export const PAUSED: Note = { text: 'Paused. New lines are still read, and show when you resume.', tone: 'warning' };

export function endNote(end: number): Note {
  return {
    text: `This part ends at ${clockTime(end)}. Log History goes on from here, or back to now.`,
    tone: 'warning',
  };
}

/** The last line. It says "Following" only while every stream is open. */
export function stateNote(contact: ConnectionState, streams: readonly { member: Member; state: FollowState }[]): Note {
  const having = (type: FollowState['type']): Member[] =>
    streams.flatMap(({ member, state }) => (state.type === type ? member : []));
  const [denied, retrying, live, polling] = [having('denied'), having('retrying'), having('live'), having('polling')];
  const reading = live.length + polling.length;
  if (contact.state === 'lost') {
    const since = contact.confirmedAt ? ` since ${clockTime(contact.confirmedAt)}` : '';
    return { text: `Disconnected${since}. Trying again.`, tone: 'warning', action: 'probe' };
  }
  if (denied[0]) {
    const text = `Forbidden: reading logs needs "get" on pods/log in namespace ${denied[0].pod.ref.namespace}.`;
    return { text, tone: 'warning' };
  }
  const [why] = streams.flatMap(({ state }) => (state.type === 'retrying' ? state.why : []));
  if (why !== undefined) {
    const others = reading > 0 ? ` Still reading ${counted(reading, 'other')}.` : '';
    return {
      text: `Not reading ${namesOf(retrying)}: ${why}. Trying again.${others}`,
      tone: 'warning',
      action: 'probe',
    };
  }
  if (having('connecting').length > 0) return { text: 'Connecting…', tone: 'note' };
  if (polling.length > 0) {
    const text = `Asking for new lines every ${POLL_MS / 1000} s, since a stream does not get through.`;
    return { text, tone: 'warning', action: 'probe' };
  }
  if (reading === 0) return { text: 'Nothing is running. A container that starts will be followed.', tone: 'note' };
  return { text: `Following ${counted(reading, 'container')}.`, tone: 'note' };
}
