import * as vscode from 'vscode';
import { STREAMS_ID } from '../../protocol/tree';
import { addressOf } from '../engine/address';
import type { Session, SessionEvent } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { RowTree, type TreeNode } from './row-tree';
import { isDiagnosable, treeItemOf } from './tree-item';

/** Withheld rows would stay missing if VS Code did not ask again, so after this it is made to. */
const ASKS_AGAIN_WITHIN_MS = 1000;

/** One view: the rows of every open context, one after the other. */
export class SidebarProvider implements vscode.TreeDataProvider<TreeNode> {
  private readonly changed = new vscode.EventEmitter<TreeNode[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  private trees: RowTree[] = [];

  constructor(
    private readonly sessions: Sessions,
    private readonly rootId: string,
    private readonly prepare?: (session: Session) => Promise<void>,
    private readonly isReadOnly?: (session: Session) => boolean,
  ) {
    this.adoptSessions();
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    node.drawings = (node.drawings ?? 0) + 1;
    const session = this.treeOf(node.sessionId)?.session;
    const item = treeItemOf(node, !!session && !!this.isReadOnly?.(session));
    const click = clickOn(node);
    if (!click) return item;
    // VS Code forgets a command's arguments when it redraws a row, so a click on a row that is changing would fail.
    const command = `watchglass._click:${item.id}`;
    node.clickCommand ??= vscode.commands.registerCommand(command, () => vscode.commands.executeCommand(...click));
    item.command = { command, title: 'Open' };
    return item;
  }

  async getChildren(node?: TreeNode): Promise<TreeNode[]> {
    if (node) {
      const tree = this.treeOf(node.sessionId);
      const children = (await tree?.children(node.row.type === 'heading' ? undefined : node)) ?? [];
      if (node.isOwedChildren) setTimeout(() => node.isOwedChildren && this.changed.fire([node]), ASKS_AGAIN_WITHIN_MS);
      return children;
    }
    if (this.hasHeadings) return this.trees.map((tree) => tree.titled());
    return (await Promise.all(this.trees.map((tree) => tree.children()))).flat();
  }

  onEvent(event: SessionEvent, session: Session): void {
    const tree = this.treeOf(session.id);
    const redraw = tree?.accept(event) ?? [];
    const isRetitled = this.hasHeadings && tree?.heading && tree.heading.row.label !== session.label;
    if (redraw === 'all' || isRetitled) this.changed.fire(undefined);
    else if (redraw.length > 0) this.changed.fire(redraw);
  }

  adoptSessions(): void {
    const before = this.trees;
    this.trees = this.sessions.all.map(
      (session) => this.treeOf(session.id) ?? new RowTree(session, this.rootId, this.prepare),
    );
    for (const tree of before) if (!this.trees.includes(tree)) tree.clear();
    this.redraw();
  }

  redraw(): void {
    this.changed.fire(undefined);
  }

  dispose(): void {
    for (const tree of this.trees) tree.clear();
  }

  /** A watch's row does not name its context. */
  private get hasHeadings(): boolean {
    return this.rootId === STREAMS_ID && this.trees.length > 1;
  }

  private treeOf(sessionId: number): RowTree | undefined {
    return this.trees.find(({ session }) => session.id === sessionId);
  }
}

function clickOn({ row, sessionId: id }: TreeNode): [command: string, ...args: unknown[]] | undefined {
  if (row.type === 'stream') return ['watchglass.showStreamTiming', row.route, addressOf({ id })];
  if (row.action) return [`watchglass.${row.action}`, addressOf({ id })];
  return isDiagnosable(row)
    ? ['watchglass.diagnoseRollout', addressOf({ id }, row.object), { preserveFocus: true }]
    : undefined;
}
