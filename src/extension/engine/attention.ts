// A notification interrupts, so it is only for the answer to what the user has just done.
import * as vscode from 'vscode';

const JUST_NOW_MS = 15_000;

let actedAt = -Infinity;
const mentions = new vscode.EventEmitter<string>();

export function noteUserAction(): void {
  actedAt = performance.now();
}

export function hasUserActedInThisWindow(): boolean {
  return Number.isFinite(actedAt);
}

export function hasUserJustActed(): boolean {
  return performance.now() - actedAt < JUST_NOW_MS;
}

/** For what the user should know and did not ask for. The sidebar, the status bar and the log have it. */
export function mention(text: string): void {
  mentions.fire(text);
}

export const onMention = mentions.event;
