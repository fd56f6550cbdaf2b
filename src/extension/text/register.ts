import * as vscode from 'vscode';
import type { TextEdit } from '../../protocol/fix';
import { command } from '../engine/commands';
import type { Sessions } from '../engine/sessions';
import type { DiagnosisPanel } from '../panel/panel';
import { Decorations } from './decorations';
import { EXCERPT_SCHEME, Excerpts } from './excerpts';
import { Explainer } from './explain';
import { Jumps } from './jumps';
import { verdictRange } from './marked';
import { problemsOf } from './problems';
import { Providers } from './providers';
import type { Scanner } from './scanner';
import { Texts } from './texts';

const COPIED_MS = 3000;

/** Marks in logs and explained text. None of it contacts a cluster. */
export function register(
  sessions: Sessions,
  context: vscode.ExtensionContext,
  panel: DiagnosisPanel,
  scanner: Scanner,
): vscode.Disposable[] {
  const jumps = new Jumps();
  const excerpts = new Excerpts(jumps);
  const texts = new Texts(scanner, excerpts, jumps);
  const explainer = new Explainer(texts, scanner, excerpts, jumps, panel);
  const decorations = new Decorations(context.extensionUri);
  const providers = new Providers(texts);
  const problems = vscode.languages.createDiagnosticCollection('watchglass');

  const drawing = texts.onDidChange((uri) => {
    const marked = texts.marked(uri);
    decorations.draw(uri, marked);
    // An excerpt's entries would give its own line numbers, and not the file's.
    if (uri.scheme !== EXCERPT_SCHEME) problems.set(uri, marked && problemsOf(marked));
    providers.refresh(marked);
  });
  texts.review();

  return [
    drawing,
    texts,
    excerpts,
    decorations,
    providers,
    problems,
    panel.restoreAfterReload(sessions, (kept) => texts.askAgain(kept)),
    command('explain', (uri?: unknown, selected?: unknown) => explainer.explain(uri, selected)),
    command('explainClipboard', () => explainer.explainClipboard()),
    // For lenses and quick fixes, and not in the palette.
    command('_showExplanation', (uri: vscode.Uri) => {
      const marked = texts.marked(uri);
      if (marked) panel.showText(marked.text);
    }),
    command('_revealVerdict', (uri: vscode.Uri) => {
      const marked = texts.marked(uri);
      return marked?.text.reveal(verdictRange(marked.view), undefined);
    }),
    command('_forgetText', (uri: vscode.Uri) => texts.forget(uri)),
    command('_editText', (uri: vscode.Uri, edit: TextEdit) => texts.marked(uri)?.text.apply?.(edit)),
    command('_copyText', async (text: string) => {
      await vscode.env.clipboard.writeText(text);
      vscode.window.setStatusBarMessage('$(check) Copied', COPIED_MS);
    }),
  ];
}
