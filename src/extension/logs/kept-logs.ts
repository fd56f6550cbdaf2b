import type * as vscode from 'vscode';
import type { LogOptions, LogTarget } from '../../protocol/logs';
import type { KeptSource } from '../panel/kept-source';

const KEY = 'logs';
const MAX_KEPT = 30;

export interface KeptLog {
  options: LogOptions;
  /** Absent for the view of a file. */
  followed?: { source: KeptSource; target: LogTarget };
}

/** What a log's tab needs to go on, once the window has been reloaded or the tab reopened. It holds no line. */
export class KeptLogs {
  constructor(private readonly state: vscode.Memento) {}

  get(uri: vscode.Uri): KeptLog | undefined {
    return this.all().get(uri.toString());
  }

  /** Secrets are masked again when it resumes. */
  async keep(uri: vscode.Uri, options: LogOptions, followed = this.get(uri)?.followed): Promise<void> {
    const all = this.all();
    all.delete(uri.toString());
    all.set(uri.toString(), { options: { ...options, isUnmasked: false, isPaused: false }, followed });
    await this.state.update(KEY, [...all].slice(-MAX_KEPT));
  }

  private all(): Map<string, KeptLog> {
    return new Map(this.state.get<[string, KeptLog][]>(KEY));
  }
}
