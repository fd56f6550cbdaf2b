// Log documents, made without a cluster.
import { logView } from '../../src/app/logs/log-view';
import { RecordedLog } from '../../src/app/logs/recorded-log';
import { Transcript } from '../../src/app/logs/transcript';
import type { LogAccess, Source } from '../../src/app/source';
import { Assessment } from '../../src/app/views/assessment';
import { keyMasker } from '../../src/core/redact/keys';
import { Redactor } from '../../src/core/redact/redactor';
import type { World } from '../../src/core/world/world';
import { DEFAULT_LOG_OPTIONS, type LogOptions, type LogTarget, type LogView } from '../../src/protocol/logs';
import { readView } from './log-view';
import { NOW, NS, observe } from './rules/world';

export const api = { object: { kind: 'Deployment', namespace: NS, name: 'api' } };

export function assess(...args: Parameters<typeof observe>) {
  const source = {
    namespaces: [] as readonly string[],
    contact: () => ({ state: 'recorded', at: NOW }),
    observations: () => observe(...args),
  };
  return new Assessment(source as Source);
}

/** A cluster whose logs are what `request` gives, with nothing masked. */
export const logsFrom = (request: LogAccess['request']): LogAccess => ({
  request,
  pod: async () => undefined,
  redact: (text) => text,
  secretCount: () => 0,
  redactLines: (lines) => [...lines],
  mayHold: () => false,
  now: () => NOW,
});

export function recordedLog(assessment: Assessment, target: LogTarget): LogView {
  const views: LogView[] = [];
  new RecordedLog(target, DEFAULT_LOG_OPTIONS, assessment, (view) => views.push(view)).refocus();
  return views[0]!;
}

export function transcriptOf(texts: string[] = [], { time = NOW, world = undefined as World | undefined } = {}) {
  const redactor = new Redactor();
  const transcript = new Transcript(
    (lines) => redactor.lines(lines),
    DEFAULT_LOG_OPTIONS,
    () => redactor.logSecretCount(),
  );
  const writer = transcript.writers.create('api-6c8d7f9b54-aaaaa', 'main', 'r1');
  const maskKeys = keyMasker();
  let order = 0;
  const add = (lines: string[], by = writer) => {
    for (const printed of lines) transcript.addLine(by, { printed, text: maskKeys(printed), time, order: ++order });
  };
  add(texts);
  const raw = () => logView(transcript, { top: [], bottom: [], world, namespace: NS });
  const set = (options: Partial<LogOptions>) => transcript.setOptions({ ...transcript.options, ...options });
  return { transcript, writer, add, set, raw, view: () => readView(raw()) };
}
