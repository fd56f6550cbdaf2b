import * as vscode from 'vscode';
import { toCopy, type PreviewView } from '../../protocol/fix';
import type { FromWebview } from '../../protocol/panel';
import type { Session } from '../engine/session';
import { readOnlyPatterns, userShell } from './settings';

/** The host's side of the panel's preview and repairs. */
export class PreviewHost {
  private preview?: PreviewView;

  accept(preview: PreviewView | undefined): void {
    this.preview = preview;
  }

  onMessage(message: FromWebview, session: Session): unknown {
    const { preview } = this;
    switch (message.type) {
      case 'undo':
      case 'retry':
        return session.call('previewFix', { type: message.type, id: message.id }, readOnlyPatterns());
      case 'editAmounts':
        return session.call('editFix', message.id, message.amounts, readOnlyPatterns());
      case 'applyPreview':
        return session.call('applyFix', message.id, readOnlyPatterns());
      case 'cancelPreview':
        return session.call('cancelFix');
      case 'dismissRepair':
        return session.call('dismissRepair', message.id);
      case 'copyPreview':
        return preview && vscode.env.clipboard.writeText(toCopy(preview, userShell()));
      default:
        return undefined;
    }
  }
}
