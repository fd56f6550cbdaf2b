import type * as vscode from 'vscode';
import { pastTime } from '../../core/util/time';
import type { LogHistory } from '../../protocol/logs';
import { askForText, pickOne } from '../ask';
import type { LogDocument } from './log-document';

const FORMS = 'such as 15m, 2h, 14:05 or 2026-03-01 14:05';

export async function pickHistory({ shown, options }: LogDocument): Promise<LogHistory | undefined> {
  const { earlierUntil: until, laterFrom: time } = shown;
  const items: (vscode.QuickPickItem & { history?: LogHistory })[] = [
    {
      label: 'Earlier Lines',
      description: until ? 'before these' : 'as many as fit',
      history: { type: 'earlier', until },
    },
    ...(time ? [{ label: 'Later Lines', description: 'after these', history: { type: 'since', time } as const }] : []),
    { label: 'Since…', description: FORMS },
    { label: 'Previous Run', description: 'before the last restart', history: { type: 'previous' } },
    ...(options.history.type === 'recent' ? [] : [{ label: 'Back to Now', history: { type: 'recent' } as const }]),
  ];
  const picked = await pickOne(items, { title: 'Log History' });
  if (!picked || picked.history) return picked?.history;
  const text = await askForText({
    title: 'Log History',
    prompt: `Show lines since a duration ago, or a local time: ${FORMS}`,
    validateInput: (value) => (!value || pastTime(value, Date.now()) ? undefined : `Give a past time, ${FORMS}.`),
  });
  const since = text && pastTime(text, Date.now());
  return since ? { type: 'since', time: since } : undefined;
}
