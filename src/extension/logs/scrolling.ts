import * as vscode from 'vscode';
import type { LogView } from '../../protocol/logs';

/** Our own scroll to the end may land this long after the user has scrolled away. */
const REVEAL_LANDS_MS = 1000;
/** The scroll command goes astray while another input box has the focus. On a busy machine it is merely late. */
const MAX_MISSED = 4;

interface Sight {
  top: number;
  bottom: number;
}

interface Place extends Sight {
  followsEnd: boolean;
  /** The new last line, if the latest change dropped lines. */
  shrunkTo?: number;
  revealedAt: number;
  /** Where the user went from the end, since the latest change. */
  leftFor?: Sight;
  /** How many updates in a row have found the end out of sight. */
  missed: number;
  /** Before a change of the text. */
  before?: Sight & { view: LogView; selection: vscode.Selection };
}

/** Keeps an editor at the end of a growing log while the user is there, and otherwise at the lines being read. */
export class Scrolling {
  /** By editor group, since a tab gets a new editor object each time that it is shown. */
  private readonly places = new Map<vscode.ViewColumn | undefined, Place>();

  focus(editor: vscode.TextEditor, line: number): void {
    const place = this.placeOf(editor);
    place.followsEnd = line >= editor.document.lineCount - 1;
    place.before = undefined;
    place.revealedAt = performance.now();
    editor.selection = new vscode.Selection(line, 0, line, 0);
    const { Default, InCenter } = vscode.TextEditorRevealType;
    editor.revealRange(editor.selection, place.followsEnd ? Default : InCenter);
  }

  /** Whether someone has scrolled up to lines that `next` would drop or move up. A hidden tab keeps its place too. */
  wouldDisturb(editors: readonly vscode.TextEditor[], view: LogView, next: LogView): boolean {
    const places = editors.length > 0 ? editors.map((editor) => this.placeOf(editor)) : [...this.places.values()];
    return places.some((place) => {
      if (place.followsEnd || place.bottom >= view.lineIds.length - 1) return false;
      return (shiftOf(middleOf(place), view, next) ?? -1) < 0;
    });
  }

  remember(editor: vscode.TextEditor, view: LogView, next: LogView): void {
    const place = this.placeOf(editor);
    place.before ??= { view, ...sightOf(editor), selection: editor.selection };
    place.shrunkTo = next.lineIds.length < view.lineIds.length ? next.lineIds.length - 1 : undefined;
  }

  restore(editor: vscode.TextEditor, view: LogView): void {
    const place = this.placeOf(editor);
    const { before } = place;
    place.before = undefined;
    const last = editor.document.lineCount - 1;
    if (place.followsEnd) {
      place.revealedAt = performance.now();
      // At the start of a marker, the cursor would highlight all the others.
      const { start, end } = editor.document.lineAt(last).range;
      editor.selection = new vscode.Selection(end, end);
      place.missed = before && before.bottom < before.view.lineIds.length - 2 ? place.missed + 1 : 0;
      if (place.missed < MAX_MISSED) return void scrollToEnd(editor, place);
      return editor.revealRange(new vscode.Range(start, start));
    }
    if (!before) return;
    const moved = (line: number): number =>
      Math.max(0, line + (shiftOf(line, before.view, view) ?? nearestOf(line, before.view, view) - line));
    const { anchor, active } = before.selection;
    const cursor = moved(active.line);
    if (cursor !== active.line)
      editor.selection = new vscode.Selection(moved(anchor.line), anchor.character, cursor, active.character);
    const held = before.top <= active.line && active.line <= before.bottom ? active.line : middleOf(before);
    if (moved(held) !== held) void scrollTo(editor, Math.max(0, middleOf(before) + moved(held) - held), 'center');
  }

  onScroll(editor: vscode.TextEditor): void {
    const place = this.placeOf(editor);
    const { top, bottom } = sightOf(editor);
    const last = editor.document.lineCount - 1;
    const cursor = editor.selection.active.line;
    // A cursor on a line in sight, such as the crash, holds the view there.
    const isHeld = cursor >= top && cursor < last;
    const isOurs = performance.now() - place.revealedAt < REVEAL_LANDS_MS;
    if (bottom >= last && top > place.top && !isHeld && !isOurs) place.followsEnd = true;
    // The view also moves up when lines are dropped, but then the end stays in sight.
    if (place.followsEnd && top < place.top && bottom < (place.shrunkTo ?? Infinity)) {
      place.followsEnd = false;
      place.leftFor = { top, bottom };
      // A change that is on its way must keep these lines in sight, and not the end.
      if (place.before) place.before = { ...place.before, top, bottom };
    }
    Object.assign(place, { top, bottom });
  }

  onSelect({ textEditor: editor, kind }: vscode.TextEditorSelectionChangeEvent): void {
    const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
    if (kind !== Keyboard && kind !== Mouse) return;
    const place = this.placeOf(editor);
    place.followsEnd = editor.selection.isEmpty && editor.selection.active.line >= editor.document.lineCount - 1;
    place.before = undefined;
  }

  private placeOf(editor: vscode.TextEditor): Place {
    const place = this.places.get(editor.viewColumn) ?? {
      followsEnd: false,
      ...sightOf(editor),
      revealedAt: 0,
      missed: 0,
    };
    this.places.set(editor.viewColumn, place);
    return place;
  }
}

/** The user may scroll away while the command is on its way, and is then put back. */
async function scrollToEnd(editor: vscode.TextEditor, place: Place): Promise<void> {
  place.leftFor = undefined;
  await scrollTo(editor, editor.document.lineCount - 1, 'bottom');
  const { leftFor, followsEnd } = place as Place;
  if (leftFor && !followsEnd) await scrollTo(editor, middleOf(leftFor), 'center');
}

/** `revealRange` also scrolls back to the left. The command does not, but it goes to whichever editor is active. */
async function scrollTo(editor: vscode.TextEditor, line: number, at: 'center' | 'bottom'): Promise<void> {
  if (editor !== vscode.window.activeTextEditor) {
    const { Default, InCenter } = vscode.TextEditorRevealType;
    return editor.revealRange(new vscode.Range(line, 0, line, 0), at === 'center' ? InCenter : Default);
  }
  let overtaken: { by: vscode.TextEditor; line: number } | undefined;
  const listener = vscode.window.onDidChangeActiveTextEditor((by) => {
    overtaken = by && { by, line: middleOf(sightOf(by)) };
  });
  await vscode.commands.executeCommand('revealLine', { lineNumber: line, at });
  listener.dispose();
  const back = overtaken && new vscode.Range(overtaken.line, 0, overtaken.line, 0);
  if (back) overtaken?.by.revealRange(back, vscode.TextEditorRevealType.InCenter);
}

/** How far a line moves. Undefined if it is gone. */
function shiftOf(line: number, { lineIds: before }: LogView, { lineIds: after }: LogView): number | undefined {
  const id = before[line] ?? 0;
  // Notes have no id: those at the top stay, and those at the bottom move with the end.
  if (id === 0) return before.subarray(0, line).some(Boolean) ? after.length - before.length : 0;
  const now = after.indexOf(id);
  return now < 0 ? undefined : now - before.indexOf(id);
}

/** For a line that is gone: the first that came after it, or else the last. */
function nearestOf(line: number, { lineIds: before }: LogView, { lineIds: after }: LogView): number {
  const kept = new Set(after);
  const id = before.subarray(line).find((each) => each > 0 && kept.has(each));
  return id ? after.indexOf(id) : after.length - 1;
}

function sightOf({ visibleRanges }: vscode.TextEditor): Sight {
  return { top: visibleRanges[0]?.start.line ?? 0, bottom: visibleRanges.at(-1)?.end.line ?? 0 };
}

function middleOf({ top, bottom }: Sight): number {
  return Math.floor((top + bottom) / 2);
}
