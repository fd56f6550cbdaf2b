// The commit that last touched a line, from VS Code's Git extension.
import * as vscode from 'vscode';
import type { FileRange } from '../../core/model/workspace';
import { clipped, oneLine } from '../../core/util/format';
import { pathOf } from './files';
import type { IndexClient } from './index-client';

/** The part of that extension's API, version 1, that is used here. */
interface GitExtension {
  enabled: boolean;
  getAPI(version: 1): Git;
}
interface Git {
  onDidOpenRepository: vscode.Event<Repository>;
  getRepository(uri: vscode.Uri): Repository | null;
}
interface Repository {
  state: { HEAD?: { commit?: string }; onDidChange: vscode.Event<void> };
  /** What `git blame` prints. */
  blame(path: string): Promise<string>;
  getCommit(ref: string): Promise<{ hash: string; message: string; authorName?: string; authorDate?: Date }>;
}

const MAX_SUBJECT_LENGTH = 80;
const UNCOMMITTED = 'Not committed yet';

export class Commits implements vscode.Disposable {
  private git?: Git;
  private readonly listeners = new Map<Git | Repository, vscode.Disposable>();

  constructor(
    private readonly index: IndexClient,
    private readonly onChange: () => void,
  ) {}

  /** Nothing where Git is switched off, as in a workspace that is not trusted, or does not know the file. */
  async describe(places: readonly FileRange[]): Promise<(string | undefined)[]> {
    const blames = new Map<string, Promise<string>>();
    const describeOne = async ({ file, range }: FileRange): Promise<string | undefined> => {
      const repository = await this.repositoryOf(vscode.Uri.file(file));
      if (!repository) return undefined;
      const blame = blames.get(file) ?? repository.blame(vscode.Uri.file(file).fsPath);
      blames.set(file, blame);
      const blamed = (await blame).split('\n')[range.line - 1] ?? '';
      // Git reads the disk, where the line may be another.
      const unsaved = vscode.workspace.textDocuments.find(({ uri, isDirty }) => isDirty && pathOf(uri) === file);
      if (unsaved && !blamed.trimEnd().endsWith(`${range.line}) ${unsaved.lineAt(range.line - 1).text}`.trimEnd()))
        return 'The file has unsaved changes';
      const [, ref] = /^[\^*?]*([\da-f]{4,})/.exec(blamed) ?? [];
      if (!ref || /^0+$/.test(ref)) return ref && UNCOMMITTED;
      const { hash, message, authorName, authorDate } = await repository.getCommit(ref);
      const subject = await this.index.call('masked', message.split('\n')[0] ?? '');
      const when = authorDate?.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
      return oneLine(
        [`${hash.slice(0, 7)} ${clipped(subject, MAX_SUBJECT_LENGTH)}`, authorName, when].filter(Boolean).join(' · '),
      );
    };
    return Promise.all(places.map((place) => describeOne(place).catch(() => undefined)));
  }

  dispose(): void {
    for (const listener of this.listeners.values()) listener.dispose();
  }

  private async repositoryOf(uri: vscode.Uri): Promise<Repository | undefined> {
    const extension = await vscode.extensions.getExtension<GitExtension>('vscode.git')?.activate();
    if (!extension?.enabled) return undefined;
    const git = (this.git ??= extension.getAPI(1));
    // Git finds its repositories some time after it starts.
    if (!this.listeners.has(git)) this.listeners.set(git, git.onDidOpenRepository(this.onChange));
    const repository = git.getRepository(uri) ?? undefined;
    if (repository && !this.listeners.has(repository)) {
      const { state } = repository;
      let head = state.HEAD?.commit;
      const onState = (): void => {
        if (head !== state.HEAD?.commit) this.onChange();
        head = state.HEAD?.commit;
      };
      this.listeners.set(repository, state.onDidChange(onState));
    }
    return repository;
  }
}
