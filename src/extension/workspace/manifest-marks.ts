import * as vscode from 'vscode';
import { distinctRefs, fullName, type ObjectRef } from '../../core/model/ref';
import { oneLine } from '../../core/util/format';
import type { Annotations, Namesake } from '../../protocol/workspace';
import { addressOf } from '../engine/address';
import type { Session, SessionEvent } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { healthIcon } from '../health-icon';
import { inertLabel } from '../plain-text';
import { coalesced } from './coalesced';
import { isAsRead, isWorkspaceYaml, pathOf, rangeOf } from './files';
import type { IndexClient } from './index-client';

/** Other YAML is no reason to index the workspace. */
const LOOKS_DECLARED = /\bapiVersion["']?:/;

/** Lenses and diagnostics on the manifests in sight, from contexts that are open already. It keeps none open. */
export class ManifestMarks implements vscode.CodeLensProvider, vscode.CodeActionProvider, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changes.event;
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('watchglass-live');
  private readonly followed = new Map<Session, { key: string; namesakes: readonly Namesake[] }>();
  private drawn = new Map<vscode.TextDocument, { key: string; contexts: InContext[] }>();
  readonly update: () => void;

  constructor(
    private readonly sessions: Sessions,
    private readonly index: IndexClient,
  ) {
    this.update = coalesced(
      () => this.annotate(),
      (error) => sessions.log.warn('The open manifests could not be matched to the cluster', error),
    );
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    return this.drawn.get(document)?.contexts.flatMap(lensesOf) ?? [];
  }

  provideCodeActions(document: vscode.TextDocument, { start, end }: vscode.Range): vscode.CodeAction[] {
    return (this.drawn.get(document)?.contexts ?? []).flatMap(({ diagnostics, context }) => {
      const here = diagnostics.filter(({ range }) => {
        const own = rangeOf(range);
        return own.start.line <= end.line && own.end.line >= start.line;
      });
      return distinctRefs(here.map(({ object }) => object)).map((object) => {
        const title = oneLine(`Show the cause and the fix: ${fullName(object)} in ${context.label}`);
        const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
        action.command = { title, ...diagnosing(context, object) };
        return action;
      });
    });
  }

  onEvent(event: SessionEvent, session: Session): void {
    const followed = this.followed.get(session);
    if (event.type === 'namesakes' && followed) followed.namesakes = event.namesakes;
    else if (['opening', 'switched', 'restarted', 'closed', 'crashed'].includes(event.type)) {
      // The worker may be a new one, which has to be told again.
      if (followed) this.followed.set(session, { key: '', namesakes: [] });
    } else return;
    this.update();
  }

  dispose(): void {
    this.diagnostics.dispose();
    this.changes.dispose();
  }

  private async annotate(): Promise<void> {
    const watching = this.sessions.all.filter(({ isWatching }) => isWatching);
    const inSight = watching.length > 0 ? vscode.window.visibleTextEditors.map(({ document }) => document) : [];
    const documents = [...new Set(inSight)].filter(
      (each) => isWorkspaceYaml(each) && LOOKS_DECLARED.test(each.getText()),
    );
    const declared = await Promise.all(documents.map(({ uri }) => this.index.call('declaredIn', pathOf(uri))));
    const refs = distinctRefs(declared.flat());
    for (const session of this.followed.keys()) {
      if (refs.length > 0 && watching.includes(session)) continue;
      session.tell('followManifests', []);
      this.followed.delete(session);
    }
    const key = JSON.stringify(refs);
    for (const session of refs.length > 0 ? watching : []) {
      const last = this.followed.get(session);
      if (last?.key === key) continue;
      this.followed.set(session, { key, namesakes: last?.namesakes ?? [] });
      session.tell('followManifests', refs);
    }
    const results = await Promise.all(
      documents.map(async (document) => {
        const each = [...this.followed].map(async ([session, { namesakes }]) => ({
          // Taken now, since the session may show another cluster by the time of the answer.
          context: { id: session.id, label: session.label },
          ...(await this.index.call('annotate', pathOf(document.uri), namesakes)),
        }));
        return { document, contexts: await Promise.all(each) };
      }),
    );
    this.draw(results);
  }

  private draw(results: readonly { document: vscode.TextDocument; contexts: InContext[] }[]): void {
    const before = this.drawn;
    this.drawn = new Map();
    for (const { document, contexts } of results) {
      const key = JSON.stringify(contexts);
      const last = before.get(document);
      // After more typing, another answer is on its way.
      if (last?.key === key || !contexts.every(({ checksum }) => isAsRead(document, checksum))) {
        if (last) this.drawn.set(document, last);
        continue;
      }
      this.drawn.set(document, { key, contexts });
      this.diagnostics.set(document.uri, contexts.flatMap(diagnosticsOf));
    }
    for (const document of before.keys()) if (!this.drawn.has(document)) this.diagnostics.delete(document.uri);
    if ([...before.keys(), ...this.drawn.keys()].some((each) => before.get(each) !== this.drawn.get(each)))
      this.changes.fire();
  }
}

type InContext = Annotations & { context: Pick<Session, 'id' | 'label'> };

function lensesOf({ lenses, context }: InContext): vscode.CodeLens[] {
  return lenses.map(({ range, object, health, words, isSure }) => {
    const place = [context.label, object.namespace, object.name].filter(Boolean).join(' › ');
    return new vscode.CodeLens(rangeOf(range), {
      title: `$(${healthIcon(health).id})\u00a0${inertLabel(isSure ? `${words} · ${place}` : `May be ${place}`)}`,
      tooltip: isSure ? 'Show diagnosis' : 'It has this name, and may come from another file. Show its diagnosis',
      ...diagnosing(context, object),
    });
  });
}

function diagnosing(context: InContext['context'], object: ObjectRef): Omit<vscode.Command, 'title'> {
  const placement = { viewColumn: vscode.ViewColumn.Beside };
  return { command: 'watchglass.diagnoseRollout', arguments: [addressOf(context, object), placement] };
}

function diagnosticsOf({ diagnostics, context }: InContext): vscode.Diagnostic[] {
  return diagnostics.map(({ range, object, cause, isError, summary }) => {
    const { Error, Warning } = vscode.DiagnosticSeverity;
    const message = oneLine(`${summary} (${fullName(object)} in ${context.label})`);
    const diagnostic = new vscode.Diagnostic(rangeOf(range), message, isError ? Error : Warning);
    diagnostic.source = 'Watchglass';
    diagnostic.code = cause;
    return diagnostic;
  });
}
