import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { LogOptions } from '../../protocol/logs';
import type { Scanner } from '../text/scanner';
import { LogDocument, type LogHost } from './log-document';

export const FILE_VIEW_SCHEME = 'watchglass-lines';
/** Each is a few milliseconds of the main thread. */
const LINES_AT_ONCE = 5000;

/** A log file's lines, filtered or grouped, in a read-only tab beside its own. */
export class FileView extends LogDocument {
  readonly file: vscode.Uri;

  constructor(
    uri: vscode.Uri,
    options: LogOptions,
    host: LogHost,
    private readonly scanner: Scanner,
  ) {
    super(uri, options, host);
    this.file = vscode.Uri.parse(uri.query);
  }

  async setOptions(options: LogOptions): Promise<void> {
    const document = await vscode.workspace.openTextDocument(this.file);
    const name = posix.basename(this.file.path);
    const progress = { location: vscode.ProgressLocation.Window, title: 'Reading the log' };
    this.accept(
      await vscode.window.withProgress(progress, () => this.scanner.logView(name, options, batchesOf(document))),
    );
    this.options = options;
  }
}

export function fileViewUri(file: vscode.Uri): vscode.Uri {
  const path = `${file.path.replace(/\.log$/, '')} (view).log`;
  return vscode.Uri.from({ scheme: FILE_VIEW_SCHEME, path: posix.join('/', path), query: file.toString() });
}

/** The document may change between two of them. */
export function* batchesOf(document: vscode.TextDocument, from = 0): Generator<string[]> {
  for (let first = from; first < document.lineCount; first += LINES_AT_ONCE) {
    const length = Math.min(LINES_AT_ONCE, document.lineCount - first);
    yield Array.from({ length }, (_, index) => document.lineAt(first + index).text);
  }
}
