import { NoClusterError } from '../../cluster/auth/kubeconfig';
import { messageOf } from '../../core/model/input-error';
import { ROOT_ID, type Row, type Summary } from '../../protocol/tree';
import { notice } from './notices';

/** The sidebar and the status bar, for a kubeconfig that is absent or cannot be used. */
export interface UnopenedView {
  summary: Summary;
  rows: Row[];
}

export function unopenedView(error: unknown): UnopenedView {
  const detail = messageOf(error);
  const hasContexts = /\bcontext(?: "|$)/.test(detail);
  const summaryOf = (label: string): Summary => ({ label, state: 'lost', failing: 0, blind: true, detail });
  // VS Code shows a view's welcome while it has no rows.
  if (error instanceof NoClusterError && !hasContexts)
    return { summary: { ...summaryOf('No kubeconfig'), lacksKubeconfig: true }, rows: [] };
  const label = detail.includes('workspace is not trusted')
    ? 'Workspace not trusted'
    : hasContexts
      ? 'No usable context'
      : 'Unreadable kubeconfig';
  return {
    summary: summaryOf(label),
    rows: [
      notice(ROOT_ID, label, 'warning', hasContexts ? 'chooseContext' : 'reconnect', detail),
      notice(ROOT_ID, 'Use another kubeconfig', 'idle', 'chooseKubeconfig'),
      notice(ROOT_ID, 'Open the demo', 'idle', 'openDemo'),
    ],
  };
}
