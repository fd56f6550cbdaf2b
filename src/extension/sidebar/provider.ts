import * as vscode from 'vscode';
import { isUnhealthy } from '../../core/model/health';
import { messageOf } from '../../core/model/input-error';
import type { Row } from '../../protocol/tree';
import type { Session, SessionEvent } from '../engine/session';
import { isDiagnosable, treeItemOf } from './tree-item';

/** VS Code tells nodes apart by identity, so a node lives for as long as its row's id. */
export interface TreeNode {
  row: Row;
  /** Absent until they are first asked for. */
  children?: TreeNode[];
  clickCommand?: vscode.Disposable;
}

/** A copy of the rows that the worker has sent. It redraws only those that changed. */
export class RowTree implements vscode.TreeDataProvider<TreeNode> {
  private readonly changed = new vscode.EventEmitter<TreeNode[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  private root: Pick<TreeNode, 'children'> = {};
  private readonly nodes = new Map<string, TreeNode>();

  constructor(
    private readonly session: Session,
    private readonly rootId: string,
  ) {}

  getTreeItem(node: TreeNode): vscode.TreeItem {
    const { row } = node;
    const item = treeItemOf(row);
    const click = clickOn(row);
    if (!click) return item;
    // VS Code forgets a command's arguments when it redraws a row, so a click on a row that is changing would fail.
    const command = `watchglass._click:${row.id}`;
    node.clickCommand ??= vscode.commands.registerCommand(command, () => vscode.commands.executeCommand(...click));
    item.command = { command, title: 'Open' };
    return item;
  }

  dispose(): void {
    for (const node of this.nodes.values()) this.forget(node);
    this.root = {};
  }

  async getChildren(node?: TreeNode): Promise<TreeNode[]> {
    const parent = node ?? this.root;
    try {
      if (!parent.children) this.adopt(parent, await this.session.call('rows', node?.row.id ?? this.rootId));
      return parent.children ?? [];
    } catch (error) {
      return node ? [] : [{ row: stoppedRow(messageOf(error)) }];
    }
  }

  onEvent(event: SessionEvent): void {
    if (event.type === 'crashed') {
      this.dispose();
      this.changed.fire(undefined);
    }
    if (event.type !== 'rows') return;
    const redraw: TreeNode[] = [];
    let isRootReordered = false;
    for (const { parentId, rows } of event.changes) {
      const node = this.nodes.get(parentId);
      const parent = parentId === this.rootId ? this.root : node;
      if (!parent) continue;
      const { isReordered, updated } = this.adopt(parent, rows);
      if (isReordered && !node) isRootReordered = true;
      redraw.push(...(isReordered && node ? [node] : updated));
    }
    if (isRootReordered) this.changed.fire(undefined);
    else if (redraw.length > 0) this.changed.fire(redraw);
  }

  private adopt(parent: Pick<TreeNode, 'children'>, rows: Row[]): { isReordered: boolean; updated: TreeNode[] } {
    const before = parent.children ?? [];
    const updated: TreeNode[] = [];
    const children = rows.map((row) => {
      const node = this.nodes.get(row.id) ?? { row };
      if (JSON.stringify(node.row) !== JSON.stringify(row)) updated.push(node);
      node.row = row;
      this.nodes.set(row.id, node);
      return node;
    });
    const kept = new Set(children);
    for (const node of before) if (!kept.has(node)) this.forget(node);
    parent.children = children;
    return {
      isReordered: before.length !== children.length || before.some((node, index) => node !== children[index]),
      updated,
    };
  }

  private forget(node: TreeNode): void {
    this.nodes.delete(node.row.id);
    node.clickCommand?.dispose();
    node.children?.forEach((child) => this.forget(child));
  }
}

function clickOn(row: Row): [command: string, ...args: unknown[]] | undefined {
  if (row.type === 'stream') return ['watchglass.showStreamTiming', row.route];
  return isDiagnosable(row) && isUnhealthy(row.health)
    ? ['watchglass.diagnoseRollout', row.object, { preserveFocus: true }]
    : undefined;
}

function stoppedRow(label: string): Row {
  return {
    id: 'stopped',
    type: 'notice',
    label,
    description: 'click to retry',
    health: 'error',
    children: 'none',
    action: 'reconnect',
  };
}
