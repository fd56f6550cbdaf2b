// What a command's argument points at: which of the open contexts, and which object in it.
import type { ObjectRef } from '../../core/model/ref';
import type { Row } from '../../protocol/tree';
import { pickOne } from '../ask';
import { inertLabel } from '../plain-text';
import type { Session } from './session';
import type { Sessions } from './sessions';

/** Our own links give `sessionId`, and another extension may give `context`. */
type Where = { sessionId?: number; context?: string };

/** A menu passes its tree node; a link or another extension passes the object itself. */
export type CommandArgument = (Where & ({ row: Row } | Partial<ObjectRef>)) | undefined;

export interface Located {
  session: Session;
  object: ObjectRef;
}

/** Survives JSON, as a command link's argument must. */
export function addressOf({ id }: Pick<Session, 'id'>, object?: ObjectRef): CommandArgument {
  return { ...object, sessionId: id };
}

/** Throws if the context is not open: another cluster may have an object of the same name. */
export function sessionIn(sessions: Sessions, argument: CommandArgument): Session | undefined {
  if (typeof argument !== 'object' || argument === null) return undefined;
  const { sessionId, context } = argument;
  if (sessionId === undefined && context === undefined) return undefined;
  const session = sessions.all.find((each) =>
    sessionId === undefined ? !each.showsRecording && each.label === context : each.id === sessionId,
  );
  if (!session)
    throw new Error(
      `${context === undefined ? 'The context that this belongs to' : `The context ${context}`} is not open.`,
    );
  return session;
}

/** An object that names no context is in the first. */
export function locate(sessions: Sessions, argument: CommandArgument): Located | undefined {
  const object = objectIn(argument);
  return object && { session: sessionIn(sessions, argument) ?? sessions.first, object };
}

/** Asks only if the argument names none, and there is a choice. */
export async function pickSession(
  sessions: Sessions,
  argument: CommandArgument,
  title: string,
  offered = sessions.all.filter(({ showsRecording }) => !showsRecording),
): Promise<Session | undefined> {
  const named = sessionIn(sessions, argument);
  if (named || offered.length < 2) return named ?? offered[0] ?? sessions.first;
  const items = offered.map((session) => ({ session, label: inertLabel(session.label) }));
  return (await pickOne(items, { title, placeHolder: 'Which context?' }))?.session;
}

/** Calls that fail once the session shows another cluster, as it may by the time that a question is answered. */
export function pinnedCalls(session: Session): Session['call'] {
  const { id } = session;
  return (method, ...args) => (session.id === id ? session.call(method, ...args) : Promise.reject(switchedError()));
}

export function switchedError(): Error {
  return new Error('Another cluster was opened meanwhile. Nothing was done.');
}

/** By a container's row, or by a command's second argument. */
export function containerNamedBy(argument: CommandArgument, options?: { container?: unknown }): string | undefined {
  const row = typeof argument === 'object' && argument && 'row' in argument ? argument.row : undefined;
  const named = row?.type === 'container' ? row.label : options?.container;
  return typeof named === 'string' ? named : undefined;
}

function objectIn(argument: CommandArgument): ObjectRef | undefined {
  if (typeof argument !== 'object' || argument === null) return undefined;
  if ('row' in argument) return argument.row.object;
  const { kind, group, namespace, name } = argument;
  return typeof kind === 'string' && typeof name === 'string'
    ? { kind, ...(group && { group }), namespace, name }
    : undefined;
}
