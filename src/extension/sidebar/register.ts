import * as vscode from 'vscode';
import { ROOT_ID, STREAMS_ID, type Summary, type TreeFilter } from '../../protocol/tree';
import { askForText } from '../ask';
import { noteUserAction, onMention } from '../engine/attention';
import { command } from '../engine/commands';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { ReadOnlyContexts } from '../fixes/read-only-contexts';
import { inertMessage } from '../plain-text';
import { SidebarProvider } from './provider';
import type { TreeNode } from './row-tree';
import { STALE_SCHEME } from './tree-item';

const MENTION_MS = 120_000;

export function register(sessions: Sessions): vscode.Disposable[] {
  let filter: TreeFilter = { text: '', problemsOnly: false };
  let mention: { text: string; expiry: NodeJS.Timeout } | undefined;
  const readOnly = new ReadOnlyContexts(() => tree.redraw());
  const tree: SidebarProvider = new SidebarProvider(
    sessions,
    ROOT_ID,
    (session) => session.call('setFilter', filter),
    (session) => readOnly.has(session),
  );
  const streams = new SidebarProvider(sessions, STREAMS_ID);
  const view = vscode.window.createTreeView('watchglass.cluster', { treeDataProvider: tree });
  const streamsView = vscode.window.createTreeView('watchglass.streams', { treeDataProvider: streams });
  const summaries = new Map<Session, Summary>();
  sessions.usedWhile(() => view.visible || streamsView.visible);

  function drawCounts(): void {
    const known = [...summaries.values()];
    const failing = known.reduce((sum, each) => sum + (each.state === 'lost' ? 0 : each.failing), 0);
    streamsView.description = known.find(({ streamFault }) => streamFault)?.streamFault;
    view.badge = failing > 0 ? { value: failing, tooltip: `${failing} failing` } : undefined;
  }

  function drawMessage(): void {
    const active = [filter.text && `matching "${filter.text}"`, filter.problemsOnly && 'problems only'].filter(Boolean);
    const lines = [mention?.text, active.length > 0 && `Showing ${active.join(', ')}`];
    view.message = lines.filter(Boolean).join('\n') || undefined;
  }

  function setMention(text?: string): void {
    clearTimeout(mention?.expiry);
    mention = text ? { text: inertMessage(text), expiry: setTimeout(() => setMention(), MENTION_MS) } : undefined;
    drawMessage();
  }

  function setFilter(change: Partial<TreeFilter>): void {
    filter = { ...filter, ...change };
    drawMessage();
    void vscode.commands.executeCommand('setContext', 'watchglass.filtered', filter.text !== '');
    void vscode.commands.executeCommand('setContext', 'watchglass.problemsOnly', filter.problemsOnly);
    for (const session of sessions.all) session.tell('setFilter', filter);
  }

  async function askForFilter(): Promise<void> {
    const prompt = 'Show only rollouts whose name, namespace, kind, cause or pods match';
    const text = await askForText({ title: 'Filter', prompt, value: filter.text });
    if (text !== undefined) setFilter({ text: text.trim() });
  }

  return [
    view,
    tree,
    streams,
    streamsView,
    readOnly,
    onMention(setMention),
    { dispose: () => clearTimeout(mention?.expiry) },
    view.onDidChangeVisibility(({ visible }) => visible && noteUserAction()),
    sessions.onDidChange(() => [tree, streams].forEach((each) => each.adoptSessions())),
    sessions.onEvent((event, session) => {
      tree.onEvent(event, session);
      streams.onEvent(event, session);
      // It was about what is no longer shown. A move is mentioned after its switch.
      if (event.type === 'switched') setMention();
      if (event.type === 'summary') summaries.set(session, event.summary);
      else if (event.type === 'closed') summaries.delete(session);
      else return;
      drawCounts();
    }),
    vscode.window.registerFileDecorationProvider({
      provideFileDecoration: ({ scheme }) =>
        scheme === STALE_SCHEME ? { color: new vscode.ThemeColor('disabledForeground') } : undefined,
    }),
    command('filter', askForFilter),
    command('clearFilter', () => setFilter({ text: '' })),
    command('showProblemsOnly', () => setFilter({ problemsOnly: true })),
    command('showAll', () => setFilter({ problemsOnly: false })),
    command('copyName', (node?: TreeNode) => {
      const row = (node ?? view.selection[0])?.row;
      return row && vscode.env.clipboard.writeText(row.label);
    }),
  ];
}
