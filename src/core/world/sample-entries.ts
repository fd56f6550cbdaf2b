// A sample of a log as entries: a line, with the stack trace that follows it.
import type { LogSample } from '../evidence/logs';
import { requestOfLine } from '../patterns/access-line';
import { inferredLevel, levelOfLine } from '../patterns/log-level';
import { patternOfLine } from '../patterns/log-pattern';

export interface LogEntry {
  at: number;
  /** Of its first line, and of those of its trace that are no frames. */
  indexes: number[];
  isError: boolean;
  /** Of the request that it logs. */
  status?: number;
  isGrpc: boolean;
  /** A request that a mesh's proxy sent on to another Service. */
  isOutbound: boolean;
  /** Only for an error or a warning. */
  pattern?: string;
}

const INDENTED = /^(?:\s|[})\]]|$)/;
const FRAME =
  /^\s+(?:at |File "|from |\.\.\. \d|\/)|^\W*$|^Traceback \(|^goroutine \d|^created by |^[\w./*()-]+\(.*\)$/;
const TRACE =
  /^(?:Traceback \(|Caused by: |During handling of|The above exception|goroutine \d|created by |[\w./*()-]+\(.*\)$|(?:\[[\w-]{1,40}\] )?[\w.$:]{0,200}(?:Error|Exception)\b)/;
/** A trace is written at once. */
const TRACE_MS = 100;
const MAX_TRACE_LINES = 6;
/** Probes and scrapes pass while all else fails. */
const MONITORING = /\/(?:_?health\w*|ready\w?|readiness|live\w?|liveness|ping|metrics|prometheus)\/?$/i;
const PROBES = /kube-probe\/|grpc\.health\.v1/;
/** Istio's upstream clusters. */
const OUTBOUND = /\boutbound\|\d*\||\b(?:Passthrough|BlackHole)Cluster\b/;

/** Like an answer of 4xx, these are the client's doing: a port check, a missing file, a caller that left. */
const OF_CLIENTS =
  /TLS handshake error from \S+ EOF|open\(\) ".*" failed \(2: |directory index of |ClientAbortException|client (?:prematurely )?closed/;

const known = new WeakMap<readonly string[], readonly LogEntry[]>();

export function entriesOf(sample: LogSample): readonly LogEntry[] {
  const entries = known.get(sample.lines) ?? readEntries(sample);
  known.set(sample.lines, entries);
  return entries;
}

function readEntries({ lines, times = [], sampledAt }: LogSample): LogEntry[] {
  const entries: LogEntry[] = [];
  let hasEnded = false;
  lines.forEach((text, index) => {
    const at = times[index] ?? sampledAt;
    const last = entries.at(-1);
    const isTrace = !!last?.pattern && !hasEnded && at - last.at <= TRACE_MS && TRACE.test(text);
    // A line that starts with an exception's name is the next error if it repeats the first.
    const continues = INDENTED.test(text) ? !levelOfLine(text) : isTrace && patternOfLine(text) !== last.pattern;
    if (continues && last) {
      if (!last.pattern || FRAME.test(text)) return;
      // Python's lines of source are indented, and its exception comes last.
      if (last.indexes.length === MAX_TRACE_LINES) last.indexes.pop();
      if (inferredLevel(text) === 'error' || last.indexes.length === 1) last.indexes.push(index);
      return;
    }
    const request = requestOfLine(text);
    hasEnded = !!request;
    if (request && (PROBES.test(text) || MONITORING.test(request.path ?? ''))) return;
    const level = !request && OF_CLIENTS.test(text) ? 'info' : inferredLevel(text, request);
    const isError = level === 'error' || level === 'fatal';
    const hasPattern = isError || (level === 'warning' && !request);
    const pattern = hasPattern ? patternOfLine(text, request) : undefined;
    const isOutbound = !!request && OUTBOUND.test(text);
    entries.push({
      at,
      indexes: [index],
      isError,
      status: request?.status,
      isGrpc: !!request?.grpcCode,
      isOutbound,
      pattern,
    });
  });
  return entries;
}
