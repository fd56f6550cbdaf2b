// VS Code offers no quick fix in a read-only editor. The markers' fixes are therefore lenses too, and the Quick Fix key
// opens a pick of every provider's actions.
import * as vscode from 'vscode';
import { oneLine } from '../../core/util/format';
import { toCopy, type FixView } from '../../protocol/fix';
import type { LogMarker } from '../../protocol/logs';
import { pickOne } from '../ask';
import { command } from '../engine/commands';
import { userShell } from '../fixes/settings';
import { inertLabel } from '../plain-text';
import { isProblemMark, markAt, placedMarks } from '../text/marked';
import { noteOf } from '../text/wording';
import { LOG_SELECTOR, type LogDocuments } from './documents';
import { FollowedLog } from './followed-log';
import type { LogDocument } from './log-document';
import { markedOf } from './log-marks';

type Action = NonNullable<LogMarker['action']>;

const ACTIONS = ['probe', 'diagnose'] as const;
/** Past this column, a note may be out of sight. */
const LONG_LINE = 80;

export function registerQuickFixes(documents: LogDocuments): vscode.Disposable[] {
  async function provideCodeActions(document: vscode.TextDocument, range: vscode.Range): Promise<vscode.CodeAction[]> {
    return (await commandsAt(documents.of(document), range)).map((command) =>
      Object.assign(new vscode.CodeAction(command.title, vscode.CodeActionKind.QuickFix), { command }),
    );
  }

  function provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const log = documents.of(document);
    return log instanceof FollowedLog ? [...raisedNotes(log), ...markerLenses(log)] : [];
  }

  const providedCodeActionKinds = [vscode.CodeActionKind.QuickFix];
  const { languages } = vscode;
  return [
    languages.registerCodeActionsProvider(LOG_SELECTOR, { provideCodeActions }, { providedCodeActionKinds }),
    languages.registerCodeLensProvider(LOG_SELECTOR, { provideCodeLenses, onDidChangeCodeLenses: documents.onDidDraw }),
    command('_quickFix', () => pickQuickFix(documents)),
  ];
}

async function commandsAt(log: LogDocument | undefined, range: vscode.Range): Promise<vscode.Command[]> {
  const ofPattern = log ? patternCommands(log, range.start.line) : [];
  return [...(log instanceof FollowedLog && !log.isStopped ? await clusterCommands(log, range) : []), ...ofPattern];
}

/** The cluster's own diagnosis knows more than any line, so its fixes are offered on each. */
async function clusterCommands(log: FollowedLog, { start, end }: vscode.Range): Promise<vscode.Command[]> {
  const marked = markedOf(log);
  const actions = [
    ...log.shown.markers.filter(({ line }) => line >= start.line && line <= end.line).map(({ action }) => action),
    marked && markAt(marked, start.line) && 'diagnose',
  ];
  const fixes = await log.session.call('fixesOf', log.target.object).catch(() => []);
  const ifOffered = (action: Action): vscode.Command[] => (actions.includes(action) ? [commandOf(action, log)] : []);
  // A cut is the route's doing, so on its line the probe comes before the workload's fixes.
  return [
    ...ifOffered('probe'),
    ...ifOffered('group'),
    ...fixes.map((fix) => fixCommand(fix, log)),
    ...ifOffered('diagnose'),
  ];
}

function patternCommands({ uri, shown, options: { filter } }: LogDocument, line: number): vscode.Command[] {
  const pattern = shown.patterns[line];
  if (!pattern) return [];
  const command = 'watchglass._filterLog';
  const unlike = [...(filter.unlike ?? []), pattern];
  return [
    { title: 'Show Only Lines Like This', command, arguments: [uri, { ...filter, like: pattern }] },
    { title: 'Hide Lines Like This', command, arguments: [uri, { ...filter, like: undefined, unlike }] },
  ];
}

/** Above the first long line that proves each finding. A line that keeps coming gets none, since it would move. */
function raisedNotes(log: FollowedLog): vscode.CodeLens[] {
  const marked = markedOf(log);
  const long = (marked ? placedMarks(marked) : []).filter(
    ({ mark, range }) => isProblemMark(mark) && mark.count === 1 && range.end.character > LONG_LINE,
  );
  return long
    .filter(({ mark }, index) => long.findIndex((each) => each.mark.findingId === mark.findingId) === index)
    .map(
      ({ mark, range }) =>
        new vscode.CodeLens(range, { ...commandOf('diagnose', log), title: inertLabel(noteOf(log.shown, mark)) }),
    );
}

/** One of each kind. None on the last line, which changes at every reconnect. */
function markerLenses(log: FollowedLog): vscode.CodeLens[] {
  return ACTIONS.flatMap((action) => {
    const marker = log.shown.markers.slice(0, -1).find((each) => each.action === action);
    if (!marker) return [];
    const fix = { title: 'Fix…', command: 'watchglass.fix', arguments: [log.address] };
    return [commandOf(action, log), ...(action === 'diagnose' ? [fix] : [])].map(
      (each) => new vscode.CodeLens(new vscode.Range(marker.line, 0, marker.line, 0), each),
    );
  });
}

function commandOf(action: Action, { address, uri }: FollowedLog): vscode.Command {
  return {
    probe: { title: 'Probe Watch Streams', command: 'watchglass.probeStreams', arguments: [address] },
    diagnose: { title: 'Diagnose Rollout', command: 'watchglass.diagnoseRollout', arguments: [address] },
    group: { title: 'Group Repeats', command: 'watchglass.groupRepeats', arguments: [uri] },
  }[action];
}

function fixCommand(fix: FixView, { address }: FollowedLog): vscode.Command {
  const title = oneLine(fix.title);
  const text = toCopy(fix, userShell());
  if (fix.canApply)
    return {
      title: `${title}…`,
      command: 'watchglass._previewFix',
      arguments: [fix.id, address],
    };
  return text
    ? { title: `Copy: ${title}`, command: 'watchglass._copyText', arguments: [text] }
    : { title, command: 'watchglass.diagnoseRollout', arguments: [address] };
}

async function pickQuickFix(documents: LogDocuments): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const { document, selection } = editor;
  // A log is asked directly too: VS Code drops the providers' answers if its text changes meanwhile.
  const [ofLog, actions] = await Promise.all([
    commandsAt(documents.of(document), selection),
    vscode.commands
      .executeCommand<vscode.CodeAction[] | undefined>(
        'vscode.executeCodeActionProvider',
        document.uri,
        selection,
        vscode.CodeActionKind.QuickFix.value,
      )
      .then(undefined, () => undefined),
  ]);
  // Other extensions offer edits, which cannot apply here.
  const ours = [...ofLog, ...(actions ?? []).flatMap(({ command }) => command ?? [])]
    .filter(({ command }) => command.startsWith('watchglass.'))
    .map((command) => ({ label: inertLabel(command.title), command }));
  const items = ours.filter(({ label }, index) => ours.findIndex((each) => each.label === label) === index);
  if (items.length === 0) return void vscode.window.setStatusBarMessage('No quick fix for this line', 3000);
  const picked = await pickOne(items, { title: 'Quick Fix' });
  const args: unknown[] = picked?.command.arguments ?? [];
  if (picked) await vscode.commands.executeCommand(picked.command.command, ...args);
}
