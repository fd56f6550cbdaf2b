import * as vscode from 'vscode';
import { locate, pickSession, sessionIn, type CommandArgument } from '../engine/address';
import { command } from '../engine/commands';
import type { Sessions } from '../engine/sessions';
import { Frame } from '../panel/frame';
import { pickRollout } from '../panel/rollout-picker';
import { saveRecording } from './save';
import type { Shown } from './shown';

const COPIED_MS = 4000;

export function register(sessions: Sessions): vscode.Disposable[] {
  /** A panel's buttons pass their frame. */
  function shownIn(argument: CommandArgument): Shown | undefined {
    if (argument instanceof Frame) return argument.shown;
    const target = locate(sessions, argument)?.object;
    return target && { type: 'object', target };
  }

  async function copyAsMarkdown(argument: CommandArgument): Promise<void> {
    const from = argument ?? Frame.inSight();
    const given = shownIn(from);
    const picked = given ? undefined : await pickRollout(sessions, from, 'Copy as Markdown', 'anything');
    const shown: Shown | undefined = picked ? { type: 'object', target: picked.object } : given;
    if (!shown) return;
    const session = picked?.session ?? sessionIn(sessions, from) ?? sessions.first;
    const markdown =
      shown.type === 'object' || shown.type === 'streams' ? await session.call('markdown', shown) : shown.markdown;
    if (!markdown) throw new Error('There is no report to copy yet.');
    await vscode.env.clipboard.writeText(markdown);
    if (from instanceof Frame) from.confirmCopy();
    vscode.window.setStatusBarMessage('$(check) Copied the report as Markdown', COPIED_MS);
  }

  return [
    command('copyAsMarkdown', copyAsMarkdown),
    // A menu's second argument is its selection. Another extension may give the file there, and skip the dialog.
    command('saveRecording', async (argument: CommandArgument, file?: unknown) => {
      const session = locate(sessions, argument)?.session ?? (await pickSession(sessions, argument, 'Save Recording'));
      if (session)
        await saveRecording(sessions, session, shownIn(argument), file instanceof vscode.Uri ? file : undefined);
    }),
  ];
}
