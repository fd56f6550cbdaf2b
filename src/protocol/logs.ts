import type { ObjectRef } from '../core/model/ref';
import type { MarksView } from './marks';

/** Starts each line that Watchglass itself adds to a log. */
export const MARKER = '── ';

export const NOT_BEING_READ = 'This log is no longer being read. Run Watchglass: Show Logs to start again.';

/** A rollout, a pod, or one container of a pod. */
export interface LogTarget {
  object: ObjectRef;
  container?: string;
}

/** A line is shown if all that is set holds of it. */
export interface LogFilter {
  /** The least. */
  level?: 'warning' | 'error';
  /** Words in any case, or a `/regular expression/`. A leading `!` turns either around. */
  text?: string;
  pod?: string;
  container?: string;
  /** Of `LogView.patterns`. */
  like?: number;
  unlike?: readonly number[];
}

export type LogHistory =
  | { type: 'recent' }
  | { type: 'previous' }
  /** As much as fits. With `until`, it ends there and is not followed. */
  | { type: 'earlier'; until?: number }
  | { type: 'since'; time: number };

export interface LogOptions {
  filter: LogFilter;
  isGrouped: boolean;
  times: 'short' | 'full' | 'none';
  /** JSON stays JSON. */
  isRaw: boolean;
  isUnmasked: boolean;
  isPaused: boolean;
  history: LogHistory;
}

export const DEFAULT_LOG_OPTIONS: LogOptions = {
  filter: {},
  isGrouped: false,
  times: 'short',
  isRaw: false,
  isUnmasked: false,
  isPaused: false,
  history: { type: 'recent' },
};

/** Words that were searched for among unmasked lines may be a secret, so they go too. */
export function masked(options: LogOptions): LogOptions {
  return options.isUnmasked
    ? { ...options, isUnmasked: false, filter: { ...options.filter, text: undefined } }
    : options;
}

export interface LogMarker {
  line: number;
  tone: 'note' | 'warning';
  /** What would help. */
  action?: 'diagnose' | 'probe' | 'group';
}

interface AddressNote {
  text: string;
  isProblem: boolean;
  /** Pairs of a line and the column just past the address. */
  places: Uint32Array;
}

/** A container that has lines in a log. */
export interface LogWriterView {
  pod: string;
  container: string;
  /** Empty while it is the only one. */
  tag: string;
  /** `newest revision`, `older revision`. */
  detail: string;
}

/** A whole log document. Lines count from 0. The last is a marker that says whether the log is being followed. */
export interface LogView extends MarksView {
  text: string;
  /**
   * For each line, a number that stays with it as others come and go; in the view of a file, its line there. 0 for the
   * notes at the top and the bottom.
   */
  lineIds: Uint32Array;
  /** For each line, its `LINE` bits. */
  levels: Uint8Array;
  /** For each line, a number that it shares with its repeats, or 0. */
  patterns: Uint32Array;
  /** Fours of a line, a start, an end and an index of `LOG_COLOURS`, in the order of lines. */
  spans: Uint32Array;
  markers: LogMarker[];
  addresses: AddressNote[];
  writers: LogWriterView[];
  /** Before its first line. Absent if the log is not full, so that earlier lines fit beside these. */
  earlierUntil?: number;
  isUnmasked?: boolean;
  /** Where it ends, if that is before the present. */
  laterFrom?: number;
  /** Where to put the cursor. Sent once for each request to show the log. */
  focus?: number;
  /** It answers a change of the options. */
  isAsked?: boolean;
}
