// Which part of its containers' logs a document starts with.
import type { FollowOptions } from '../../cluster/logs/log-follower';
import { MAX_LOG_LINES } from '../../core/logs/buffer';
import type { LogHistory } from '../../protocol/logs';
import { clockTime } from '../views/clock';
import type { Member } from './choice';

const BACKLOG_LINES = 500;

/** A pod that `isNew` came after the log was opened, so nothing of it is history. */
export function backlogOf(
  history: LogHistory,
  { hasCrashed }: Member,
  isNew: boolean,
): Pick<FollowOptions, 'backlog' | 'startAt'> {
  if (isNew) return { backlog: { tailLines: MAX_LOG_LINES }, startAt: 'first' };
  if (history.type === 'since')
    return { backlog: { sinceTime: `${new Date(history.time).toISOString().slice(0, 19)}Z` }, startAt: 'ended' };
  if (history.type === 'earlier')
    return { backlog: history.until ? {} : { tailLines: MAX_LOG_LINES }, startAt: 'ended' };
  const startAt = hasCrashed || history.type === 'previous' ? 'ended' : 'latest';
  return { backlog: { tailLines: BACKLOG_LINES }, startAt };
}

export function historyWords(history: LogHistory): string {
  if (history.type === 'since') return `since ${clockTime(history.time)}, as far as the node still has it`;
  if (history.type === 'earlier')
    return history.until ? `up to ${clockTime(history.until)}` : 'from as far back as fits';
  return `from the last ${BACKLOG_LINES} lines of ${history.type === 'previous' ? 'the last two runs' : 'each run'}`;
}
