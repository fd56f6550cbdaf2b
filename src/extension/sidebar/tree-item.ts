import * as vscode from 'vscode';
import { isUnhealthy } from '../../core/model/health';
import type { Row } from '../../protocol/tree';
import { causeLink, OPEN_CAUSE } from '../cause-link';
import { addressOf } from '../engine/address';
import { healthIcon } from '../health-icon';
import { inertMarkdown } from '../plain-text';
import { contextValueOf } from './context-value';
import type { TreeNode } from './row-tree';

/** Rows with this address are greyed by a file decoration: the only way to colour a tree label. */
export const STALE_SCHEME = 'watchglass-stale';

const DIAGNOSE = 'watchglass.diagnoseRollout';
const FIX = 'watchglass.fix';
const OPEN_YAML = 'watchglass.openYaml';
const COLLAPSIBLE = {
  none: vscode.TreeItemCollapsibleState.None,
  closed: vscode.TreeItemCollapsibleState.Collapsed,
  open: vscode.TreeItemCollapsibleState.Expanded,
};

export function treeItemOf({ row, sessionId, isOpenedLate }: TreeNode, isReadOnly: boolean): vscode.TreeItem {
  const item = new vscode.TreeItem(row.label, COLLAPSIBLE[row.children]);
  item.id = `${sessionId}${isOpenedLate ? '+' : ':'}${row.id}`;
  item.description = row.description;
  item.contextValue = contextValueOf(row, isReadOnly);
  item.iconPath = iconOf(row);
  item.tooltip = tooltipOf(row, sessionId);
  const state = row.stale ? 'out of date' : isDiagnosable(row) || row.type === 'stream' ? row.health : '';
  const kind = row.type === 'rollout' || row.type === 'object' ? row.object?.kind : row.type;
  item.accessibilityInformation = { label: [row.label, kind, state, row.description].filter(Boolean).join(', ') };
  // The context's row says since when, and must stay easy to read.
  if (row.stale && row.type !== 'cluster') item.resourceUri = vscode.Uri.from({ scheme: STALE_SCHEME, path: '/row' });
  return item;
}

export function isDiagnosable({ type }: Row): boolean {
  return type === 'rollout' || type === 'pod' || type === 'container' || type === 'object';
}

function iconOf({ type, health, stale, action }: Row): vscode.ThemeIcon {
  const grey = stale ? new vscode.ThemeColor('disabledForeground') : undefined;
  if (type === 'cluster') return new vscode.ThemeIcon(stale ? 'debug-disconnect' : 'server-environment', grey);
  if (type === 'heading') return new vscode.ThemeIcon('server-environment');
  if (type === 'recording') return new vscode.ThemeIcon('history');
  if (type === 'loading') return new vscode.ThemeIcon('loading~spin');
  if (type === 'notice' && health === 'idle') return new vscode.ThemeIcon(action === 'openDemo' ? 'play' : 'info');
  if (type === 'namespace') {
    return new vscode.ThemeIcon(
      'symbol-namespace',
      grey ?? (isUnhealthy(health) ? healthIcon(health).color : undefined),
    );
  }
  if (!stale) return healthIcon(health);
  // What was broken is still worth knowing; what was healthy can no longer be vouched for.
  return new vscode.ThemeIcon(healthIcon(isUnhealthy(health) ? health : 'unknown').id, grey);
}

function tooltipOf(row: Row, id: number): vscode.MarkdownString | string {
  if (!row.hover) return [row.label, row.description].filter(Boolean).join(' · ');
  const lines = row.hover.lines.map(
    ({ label, text, quoted }) => `${quoted ? '> ' : ''}${label ? `**${label}:** ` : ''}${inertMarkdown(text)}`,
  );
  // encodeURIComponent leaves parentheses, which would end the link.
  const query = encodeURIComponent(JSON.stringify([addressOf({ id }, row.object)])).replace(
    /[()]/g,
    (c) => `%${c.charCodeAt(0).toString(16)}`,
  );
  const about = row.hover.cause ? ` · ${causeLink('About this cause', row.hover.cause)}` : '';
  const fix = row.hasFix ? ` · [Fix…](command:${FIX}?${query})` : '';
  const links = isDiagnosable(row)
    ? [`[Diagnose](command:${DIAGNOSE}?${query})${fix} · [Open YAML](command:${OPEN_YAML}?${query})${about}`]
    : [];
  const markdown = new vscode.MarkdownString(
    [`**${inertMarkdown(row.hover.title)}**`, ...lines, ...links].join('\n\n'),
  );
  markdown.isTrusted = { enabledCommands: [DIAGNOSE, FIX, OPEN_YAML, OPEN_CAUSE] };
  return markdown;
}
