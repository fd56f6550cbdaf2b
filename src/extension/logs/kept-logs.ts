import * as vscode from 'vscode';
import { masked, type LogOptions, type LogTarget } from '../../protocol/logs';
import type { KeptSource } from '../panel/kept-source';

const KEY = 'logs';
const MAX_KEPT = 30;

export interface KeptLog {
  options: LogOptions;
  /** Absent for the view of a file. */
  followed?: { source: KeptSource; target: LogTarget };
  /** Absent once it is closed. */
  tab?: { viewColumn: vscode.ViewColumn; isActive: boolean };
}

/** What a log's tab needs to go on, once the window has been reloaded or the tab reopened. It holds no line. */
export class KeptLogs {
  readonly all: Map<string, KeptLog>;

  constructor(private readonly state: vscode.Memento) {
    this.all = new Map(state.get<[string, KeptLog][]>(KEY));
  }

  /** Secrets are masked again when it resumes. */
  keep(uri: vscode.Uri, options: LogOptions, followed = this.all.get(uri.toString())?.followed): void {
    this.all.delete(uri.toString());
    this.all.set(uri.toString(), { options: { ...masked(options), isPaused: false }, followed });
    this.noteTabs();
  }

  noteTabs(): void {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const kept = [...this.all].slice(-MAX_KEPT).map(([id, log]): [string, KeptLog] => {
      const tab = tabs.find(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === id);
      return [id, { ...log, tab: tab && { viewColumn: tab.group.viewColumn, isActive: tab.isActive } }];
    });
    if (JSON.stringify(kept) !== JSON.stringify(this.state.get(KEY, []))) void this.state.update(KEY, kept);
  }
}
