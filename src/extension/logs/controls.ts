// The commands of a log's title bar. In a log file, those that change what is shown open a view of it.
import { homedir } from 'node:os';
import { posix } from 'node:path';
import * as vscode from 'vscode';
import { LINE } from '../../core/model/log-style';
import { masked, NOT_BEING_READ, type LogFilter, type LogOptions } from '../../protocol/logs';
import { askForFileToSave } from '../ask';
import { command } from '../engine/commands';
import { LOG_SELECTOR, type LogDocuments } from './documents';
import type { FileLevels } from './file-levels';
import { pickFilter } from './filter-picker';
import { FollowedLog } from './followed-log';
import { pickHistory } from './history-picker';
import type { KeptLogs } from './kept-logs';
import type { LogDocument } from './log-document';
import type { LogOpener } from './opener';

const NEXT_TIMES = { short: 'full', full: 'none', none: 'short' } as const;
const SAID_MS = 4000;

type Change = Partial<LogOptions> | undefined;

export function registerControls(
  documents: LogDocuments,
  opener: LogOpener,
  kept: KeptLogs,
  fileLevels: FileLevels,
): vscode.Disposable[] {
  const { executeCommand } = vscode.commands;

  async function change(argument: unknown, ask: (log: LogDocument) => Change | Promise<Change>): Promise<void> {
    const uri = uriIn(argument);
    const log = documents.of({ uri });
    const optionsOf = async (log: LogDocument): Promise<LogOptions | undefined> => {
      const changed = await ask(log);
      return changed && { ...log.options, ...changed };
    };
    if (log) {
      const options = await optionsOf(log);
      if (!options) return;
      await log.setOptions(options);
      kept.keep(uri, options);
    } else if (LOG_SELECTOR.some(({ scheme }) => scheme === uri.scheme)) {
      throw new Error(NOT_BEING_READ);
    } else {
      await opener.viewFile(uri, optionsOf);
    }
    tellState();
  }

  let told = '';
  /** For the buttons of each tab. */
  function tellState(): void {
    const pathsWith = (option: 'isPaused' | 'isGrouped'): string[] =>
      documents.all.filter(({ options }) => options[option]).map(({ uri }) => uri.path);
    const state = { pausedLogs: pathsWith('isPaused'), groupedLogs: pathsWith('isGrouped') };
    const telling = JSON.stringify(state);
    if (telling === told) return;
    told = telling;
    for (const [key, paths] of Object.entries(state)) void executeCommand('setContext', `watchglass.${key}`, paths);
  }

  function followed(log: LogDocument | undefined): FollowedLog {
    if (log instanceof FollowedLog) return log;
    throw new Error('This is for a log that Watchglass: Show Logs has opened.');
  }

  function live(log: LogDocument): FollowedLog {
    if (followed(log).session.showsRecording) throw new Error('A recording holds only these lines, masked.');
    return followed(log);
  }

  async function step(direction: 1 | -1): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) throw new Error('Open a log first.');
    const log = documents.of(editor.document);
    const levels = log?.shown.levels ?? (await fileLevels.levelsOf(editor.document));
    const { length } = levels;
    for (let away = 1; away <= length; away++) {
      const line = (editor.selection.active.line + direction * away + length) % length;
      const bits = levels[line] ?? 0;
      if (!(bits & LINE.level) || bits & LINE.continues) continue;
      if (log) return log.scrolling.focus(editor, line);
      editor.selection = new vscode.Selection(line, 0, line, 0);
      return editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
    vscode.window.setStatusBarMessage('No error or warning in these lines', SAID_MS);
  }

  async function save(argument: unknown): Promise<void> {
    const { uri, session, isStopped } = followed(documents.of({ uri: uriIn(argument) }));
    if (isStopped) throw new Error('This log is no longer being read. Run Watchglass: Show Logs, and save that.');
    const text = await session.call('logToSave', uri.toString());
    const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
    const defaultUri = vscode.Uri.joinPath(folder, posix.basename(uri.path));
    const file = await askForFileToSave({ title: 'Save Log', defaultUri, filters: { Log: ['log'] } });
    if (!file) return;
    await vscode.workspace.fs.writeFile(file, Buffer.from(text));
    vscode.window.setStatusBarMessage('$(check) Saved the log, with secrets masked', SAID_MS);
  }

  const control = (name: string, ask: (log: LogDocument) => Change | Promise<Change>): vscode.Disposable =>
    command(name, (argument: unknown) => change(argument, ask));
  return [
    documents.onDidDraw(tellState),
    control('filterLog', async ({ options, shown }) => {
      const filter = await pickFilter(options.filter, shown.writers);
      return filter && { filter };
    }),
    control('groupRepeats', () => ({ isGrouped: true })),
    control('ungroupRepeats', () => ({ isGrouped: false })),
    control('toggleLogTimes', ({ options }) => ({ times: NEXT_TIMES[options.times] })),
    control('toggleRawJson', ({ options }) => ({ isRaw: !options.isRaw })),
    control('pauseLog', (log) => live(log) && { isPaused: true }),
    control('resumeLog', () => ({ isPaused: false })),
    control('logHistory', async (log) => {
      const history = await pickHistory(live(log));
      return history && { history };
    }),
    control('toggleLogMasking', async (log) => {
      // An explanation can be shared, so it must not read unmasked lines.
      await executeCommand('watchglass._forgetText', live(log).uri);
      return log.options.isUnmasked ? masked(log.options) : { isUnmasked: true };
    }),
    command('saveLog', save),
    command('nextLogError', () => step(1)),
    command('previousLogError', () => step(-1)),
    // For quick fixes and Explain, and not in the palette.
    command('_filterLog', (uri: vscode.Uri, filter: LogFilter) =>
      change(uri, ({ options }) => ({ filter, isGrouped: options.isGrouped && !filter.like })),
    ),
    vscode.commands.registerCommand('watchglass._isUnmaskedLog', (uri: vscode.Uri) => {
      const log = documents.of({ uri });
      return !!log && [log.options, log.shown].some(({ isUnmasked }) => isUnmasked);
    }),
  ];
}

/** A title bar passes its document. */
function uriIn(argument: unknown): vscode.Uri {
  const uri = argument instanceof vscode.Uri ? argument : vscode.window.activeTextEditor?.document.uri;
  if (!uri) throw new Error('Open a log first.');
  return uri;
}
