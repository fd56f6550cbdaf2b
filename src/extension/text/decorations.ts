import * as vscode from 'vscode';
import { placedMarks, type MarkedLines, type PlacedMark } from './marked';
import { noteOf } from './wording';

interface Look {
  colour: 'error' | 'warning' | 'evidence' | 'harmless';
  isRoot?: boolean;
  ruler?: vscode.OverviewRulerLane;
}

const { Full, Center } = vscode.OverviewRulerLane;

/** Each has a gutter icon of the same name, with a shape of its own. */
const LOOKS = {
  'cause-error': { colour: 'error', isRoot: true, ruler: Full },
  'cause-warning': { colour: 'warning', isRoot: true, ruler: Full },
  'symptom-error': { colour: 'error', ruler: Center },
  'symptom-warning': { colour: 'warning', ruler: Center },
  lead: { colour: 'evidence', ruler: Center },
  evidence: { colour: 'evidence', ruler: Center },
  harmless: { colour: 'harmless' },
  repeat: { colour: 'harmless', ruler: Center },
} satisfies Record<string, Look>;

type LookName = keyof typeof LOOKS;

/** Gutter icons, notes at the lines' ends, and marks in the overview ruler. */
export class Decorations implements vscode.Disposable {
  /** Made for the first mark, so that activation does not wait for them. */
  private types: [look: string, type: vscode.TextEditorDecorationType][] = [];

  constructor(private readonly extensionUri: vscode.Uri) {}

  draw(uri: vscode.Uri, marked: MarkedLines | undefined): void {
    const editors = vscode.window.visibleTextEditors.filter(
      ({ document }) => document.uri.toString() === uri.toString(),
    );
    if (editors.length === 0) return;
    const marks = marked ? placedMarks(marked) : [];
    if (marks.length > 0 && this.types.length === 0)
      this.types = (Object.keys(LOOKS) as LookName[]).map((name) => [name, decorationTypeOf(name, this.extensionUri)]);
    for (const [look, type] of this.types) {
      const options = marked
        ? marks.filter((each) => lookOf(each) === look).map((each) => optionsOf(marked, each))
        : [];
      for (const editor of editors) editor.setDecorations(type, options);
    }
  }

  dispose(): void {
    for (const [, type] of this.types) type.dispose();
  }
}

function lookOf({ mark: { role, severity }, isRepeat }: PlacedMark): LookName {
  if (role === 'harmless') return role;
  if (isRepeat) return 'repeat';
  if (role === 'evidence') return role;
  return severity === 'info' ? 'lead' : `${role}-${severity}`;
}

function optionsOf({ document, view }: MarkedLines, { mark, range, isRepeat }: PlacedMark): vscode.DecorationOptions {
  const renderOptions = isRepeat ? undefined : { after: { contentText: noteOf(view, mark) } };
  return { range: document.lineAt(range.start.line).range, renderOptions };
}

function decorationTypeOf(name: LookName, extensionUri: vscode.Uri): vscode.TextEditorDecorationType {
  const { colour, isRoot, ruler }: Look = LOOKS[name];
  const color = new vscode.ThemeColor(`watchglass.${colour}Foreground`);
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
    gutterIconPath: vscode.Uri.joinPath(extensionUri, 'media', 'marks', `${name}.svg`),
    backgroundColor: isRoot ? new vscode.ThemeColor(`watchglass.${colour}Background`) : undefined,
    overviewRulerColor: ruler && color,
    overviewRulerLane: ruler,
    after: {
      color,
      margin: '0 0 0 3ch',
      fontWeight: isRoot ? 'bold' : 'normal',
      fontStyle: isRoot ? 'normal' : 'italic',
    },
  });
}
