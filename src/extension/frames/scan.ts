import type * as vscode from 'vscode';
import { framesIn, type StackFrame } from '../../core/model/stack-frame';
import { visitInSlices } from './slices';

/** Counted from the end, where a crash is. */
const MAX_LINES = 20_000;
const MAX_FRAMES = 2000;
const MAX_LINE_LENGTH = 20_000;

export interface PlacedFrame {
  frame: StackFrame;
  line: number;
}

/** The last frames of the document as it is now, in order. */
export async function lastFramesIn(
  document: Pick<vscode.TextDocument, 'lineCount' | 'lineAt'>,
  token: Pick<vscode.CancellationToken, 'isCancellationRequested'>,
): Promise<PlacedFrame[]> {
  const last = document.lineCount - 1;
  // Taken at once, since a followed log changes during the scan. They share the document's strings.
  const lines = Array.from({ length: Math.min(last + 1, MAX_LINES) }, (_, back) => document.lineAt(last - back).text);
  const found: PlacedFrame[] = [];
  await visitInSlices(lines.entries(), ([back, text]) => {
    for (const frame of framesIn(text.slice(0, MAX_LINE_LENGTH)).reverse()) found.push({ frame, line: last - back });
    return found.length < MAX_FRAMES && !token.isCancellationRequested;
  });
  return token.isCancellationRequested ? [] : found.slice(0, MAX_FRAMES).reverse();
}
