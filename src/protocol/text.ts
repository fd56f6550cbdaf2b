import type { Fold } from '../core/model/marks';
import type { LogOptions, LogView } from './logs';
import type { MarksView } from './marks';
import type { ExplanationView } from './panel';

/** All that the editor draws of one text. */
export interface TextView extends MarksView {
  explanation: ExplanationView;
  folds: Fold[];
}

export interface Excerpt {
  /** Counts from 1. */
  firstLine: number;
  lines: string[];
}

/** What the extension host can ask of the text worker. The host numbers its scans, and several may be under way. */
export interface TextCalls {
  /** `firstLine` counts from 1, so that a selection keeps the lines of its document. */
  begin(scan: number, name: string, firstLine: number): void;
  push(scan: number, chunk: string): void;
  finish(scan: number): TextView;
  /** In place of the three above. */
  scanFile(scan: number, file: string): Promise<TextView>;
  /** A log file, filtered or grouped. */
  beginLog(scan: number, name: string, options: LogOptions): void;
  pushLog(scan: number, lines: readonly string[]): void;
  finishLog(scan: number): LogView;
  /** The `LINE` bits of each line, given those of the line before them. */
  levels(lines: readonly string[], before: number): Uint8Array;
  cancel(scan: number): void;
  /** The lines around one line of a file. */
  excerpt(file: string, line: number): Promise<Excerpt>;
}

export type TextEvent = { type: 'progress'; scan: number; bytes: number };
