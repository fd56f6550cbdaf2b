import type * as vscode from 'vscode';
import type { DiagnosisView, FromWebview } from '../../protocol/panel';
import type { SourcesView } from '../../protocol/workspace';
import type { Session } from '../engine/session';

/** The workspace, as the panel needs it. */
export interface SourceFinder {
  readonly view: SourcesView | undefined;
  accept(session: Session, view: DiagnosisView): void;
  clear(): void;
  /** Files open in that column. */
  onMessage(message: FromWebview, column: vscode.ViewColumn): Promise<void>;
}
