import * as vscode from 'vscode';
import { isYamlFile } from '../../core/model/workspace';
import type { ThreadSetup } from '../../protocol/thread';
import type { WorkspaceCalls } from '../../protocol/workspace';
import { WorkerClient, type Result } from '../engine/worker-client';
import { isWorkspaceYaml, pathOf } from './files';

/** Keystrokes and file events are gathered for this long. */
const BATCH_MS = 200;

/** The workspace worker. Until the first call there is no thread, no index and no watcher. */
export class IndexClient implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private worker?: WorkerClient<WorkspaceCalls, never>;
  private listeners: vscode.Disposable[] = [];
  private readonly paths = new Set<string>();
  private readonly documents = new Set<vscode.TextDocument>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly workerFile: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  get folders(): string[] {
    return (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === 'file' ? pathOf(uri) : []));
  }

  call<M extends keyof WorkspaceCalls>(
    method: M,
    ...args: Parameters<WorkspaceCalls[M]>
  ): Promise<Result<M, WorkspaceCalls>> {
    return (this.worker ?? this.start()).call(method, ...args);
  }

  dispose(): void {
    this.stop();
    this.changes.dispose();
  }

  private start(): WorkerClient<WorkspaceCalls, never> {
    const onCrash = (error: Error): void => {
      this.log.error('The workspace reader stopped', error);
      this.stop();
    };
    const workerData = { job: 'workspace' } satisfies ThreadSetup<never>;
    const worker = (this.worker = new WorkerClient<WorkspaceCalls, never>(this.workerFile, () => {}, onCrash, {
      workerData,
    }));
    // Not only YAML files, since a folder that is moved has the only event.
    const watcher = vscode.workspace.createFileSystemWatcher('**/*');
    const onPath = (uri: vscode.Uri): void => this.note(this.paths, pathOf(uri));
    const onDocument = (document: vscode.TextDocument): void => {
      if (isWorkspaceYaml(document)) this.note(this.documents, document);
    };
    this.listeners = [
      watcher,
      watcher.onDidCreate(onPath),
      watcher.onDidDelete(onPath),
      watcher.onDidChange((uri) => isYamlFile(uri.path) && onPath(uri)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => onDocument(document)),
      // Folders in files.watcherExclude have no events.
      vscode.workspace.onDidOpenTextDocument(onDocument),
      vscode.workspace.onDidSaveTextDocument(onDocument),
      vscode.workspace.onDidCloseTextDocument(onDocument),
      vscode.workspace.onDidChangeWorkspaceFolders(() => {
        this.open();
        this.changes.fire();
      }),
    ];
    this.open();
    for (const document of vscode.workspace.textDocuments)
      if (document.isDirty && isWorkspaceYaml(document)) this.send(document);
    return worker;
  }

  private stop(): void {
    clearTimeout(this.timer);
    for (const each of this.listeners.splice(0)) each.dispose();
    this.worker?.dispose();
    this.worker = this.timer = undefined;
  }

  private open(): void {
    this.call('open', this.folders).then((count) => this.log.debug(`Indexed ${count} YAML files`), this.warn);
  }

  private note<Item>(batch: Set<Item>, item: Item): void {
    batch.add(item);
    this.timer ??= setTimeout(() => this.flush(), BATCH_MS);
  }

  private flush(): void {
    this.timer = undefined;
    const wasEdited = this.documents.size > 0;
    for (const document of this.documents) this.send(document);
    this.call('refresh', [...this.paths]).then(
      (hasChanged) => (hasChanged || wasEdited) && this.changes.fire(),
      this.warn,
    );
    this.documents.clear();
    this.paths.clear();
  }

  private send(document: vscode.TextDocument): void {
    const text = document.isDirty && !document.isClosed ? document.getText() : undefined;
    this.call('setText', pathOf(document.uri), text).catch(this.warn);
  }

  private readonly warn = (error: unknown): void => this.log.warn('The workspace could not be read', error);
}
