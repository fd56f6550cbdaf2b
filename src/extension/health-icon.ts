import * as vscode from 'vscode';
import type { Health } from '../core/model/health';

// Each has a shape of its own, so that nothing is told by colour alone.
const ICONS: Record<Health, [icon: string, colour?: string]> = {
  error: ['error', 'problemsErrorIcon.foreground'],
  warning: ['warning', 'problemsWarningIcon.foreground'],
  unknown: ['question', 'disabledForeground'],
  progressing: ['sync', 'problemsInfoIcon.foreground'],
  healthy: ['pass', 'charts.green'],
  idle: ['circle-large-outline', 'disabledForeground'],
};

export function healthIcon(health: Health): vscode.ThemeIcon {
  const [icon, colour] = ICONS[health];
  return new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined);
}
