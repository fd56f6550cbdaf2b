import fc from 'fast-check';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { chosenOf, membersOf } from '../../../../src/app/logs/choice';
import { LiveLog } from '../../../../src/app/logs/live-log';
import { RequestError } from '../../../../src/cluster/http/errors';
import { LogSplitter } from '../../../../src/cluster/logs/log-request';
import { LogBuffer } from '../../../../src/core/logs/buffer';
import { LogCursor, parseLogLine } from '../../../../src/core/logs/cursor';
import { replyOfRun } from '../../../../src/core/logs/runs';
import { World } from '../../../../src/core/world/world';
import { DEFAULT_LOG_OPTIONS, type LogView } from '../../../../src/protocol/logs';
import { readView } from '../../../harness/log-view';
import { api, assess, logsFrom, recordedLog, transcriptOf } from '../../../harness/transcripts';
import {
  crashLooping,
  exited,
  logOf,
  NOW,
  NS,
  object,
  observe,
  ownedBy,
  pod,
  replicaSet,
  running,
  stuck,
} from '../../../harness/rules/world';

const seeded = { seed: 4, numRuns: 300 };

describe('resuming', () => {
  // Equal stamps, equal texts, and stderr a little behind stdout.
  const written = fc.array(
    fc.record({
      step: fc.constantFrom(0, 0, 0, 1, 400, 1000, 5000),
      lag: fc.constantFrom(0, 0, 0, 1, 900),
      text: fc.constantFrom('a', 'a', 'b', '', 'é☃'),
    }),
    { maxLength: 60, size: 'max' },
  );
  const cuts = fc.array(fc.record({ grown: fc.nat(12), bytes: fc.nat(900), chunk: fc.integer({ min: 1, max: 90 }) }));

  test('gives each line once and in order, wherever replies are cut', () => {
    fc.assert(
      fc.property(written, cuts, (steps, replies) => {
        let clock = NOW;
        const file = steps.map(({ step, lag, text }) => ({ time: (clock += step) - lag, text }));
        const cursor = new LogCursor();
        const read = [];
        let length = 0;
        for (const { grown, bytes, chunk } of [...replies, { grown: Infinity, bytes: Infinity, chunk: 64 }]) {
          const since = Date.parse(cursor.sinceTime ?? '') || 0;
          const sent = file.slice(0, (length += grown)).filter(({ time }) => time >= since);
          const stamped = sent.map(({ time, text }) => `${new Date(time).toISOString()} ${text}\n`);
          const body = Buffer.from(stamped.join('')).subarray(0, bytes);
          const [splitter, isNew] = [new LogSplitter(), cursor.resume()];
          for (let at = 0; at < body.length; at += chunk) {
            read.push(
              ...splitter
                .push(body.subarray(at, at + chunk))
                .map(parseLogLine)
                .filter(isNew),
            );
          }
        }
        expect(read).toEqual(file);
      }),
      seeded,
    );
  });

  test('leaves out what came before the first tail, and notices a rotated file', () => {
    const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((text, index) => ({ time: NOW + Math.floor(index / 3), text }));
    const cursor = new LogCursor();
    expect([b!].filter(cursor.resume())).toEqual([b]);
    expect([a!, b!, c!].filter(cursor.resume())).toEqual([c]);
    expect([cursor.isBehind(c!), cursor.isBehind(d!)]).toEqual([true, false]);
    expect([d!].filter(cursor.resume())).toEqual([d]);
  });

  test("reads a stamp in the node's zone", () => {
    expect(parseLogLine('2026-03-01T14:00:00.250000000+02:00  x')).toEqual({ time: NOW + 250, text: ' x' });
  });

  test('tells a run from its neighbours by its times', () => {
    const at = (ms: number) => [{ time: NOW + ms, text: '' }];
    const run = { startedAt: NOW, finishedAt: NOW };
    expect(replyOfRun([at(1700), at(300)], run)).toEqual(at(300));
    expect(replyOfRun([at(1010), at(-9000)], run)).toEqual(at(1010));
    expect(replyOfRun([at(11_000), at(-9000)], run)).toBeUndefined();
  });
});

test('merging keeps each stream in order, within the limits, and counts what it drops', () => {
  const arrivals = fc.array(fc.record({ stream: fc.nat(3), step: fc.nat(3), size: fc.nat(40) }), {
    maxLength: 120,
    size: 'max',
  });
  fc.assert(
    fc.property(arrivals, (lines) => {
      const buffer = new LogBuffer<{ order: number; size: number; stream: number }>({ lines: 30, characters: 600 });
      const clocks = [0, 0, 0, 0];
      const added = lines.map(({ stream, step, size }) => ({ stream, size, order: (clocks[stream]! += step) }));
      for (const line of added) buffer.add(line);
      const kept = buffer.all();
      expect(kept.length + buffer.dropped).toBe(added.length);
      expect(kept.length).toBeLessThanOrEqual(30);
      expect(kept.reduce((sum, { size }) => sum + size, 0)).toBeLessThanOrEqual(600);
      expect(kept).toEqual(kept.toSorted((a, b) => a.order - b.order));
      for (const stream of clocks.keys()) {
        const [own, all] = [kept, added].map((list) => list.filter((line) => line.stream === stream));
        expect(own).toEqual(all!.slice(all!.length - own!.length));
      }
    }),
    seeded,
  );
});

describe('the text', () => {
  test('has no secrets, escape codes or extra lines', () => {
    const { view } = transcriptOf(['pass\x1b[1mword=hunter22', 'a\rb\u2028c\x07', '\tat x  \ty']);
    expect(view().said()).toEqual(['password=[redacted]', 'a b c', '\tat x  \ty']);
  });

  test("masks a private key's lines, and takes no line of a program for a marker", () => {
    const key = ['-----BEGIN RSA PRIVATE KEY-----', 'MIIE'.repeat(16), 'Zm9v==', '-----END RSA PRIVATE KEY-----'];
    const answers = [logOf('p', ...key, 'done', '── Following 1 container.')];
    const target = { object: { kind: 'Pod', namespace: NS, name: 'p' } };
    const { said } = readView(recordedLog(assess([pod('p', running())], { answers }), target));
    expect(said().slice(1)).toEqual(['[redacted]', '[redacted]', key[3], 'done', ' ── Following 1 container.']);
  });

  test('keeps the crash through a flood', () => {
    const { transcript, writer, add, view } = transcriptOf(['starting', 'panic: no config']);
    transcript.pinFatalLine(writer, 0, 'opening');
    add(Array(30_000).fill('ok'));
    expect(view().said().slice(0, 3)).toEqual(['starting', 'panic: no config', 'ok']);
    expect(view().lines.length).toBeLessThanOrEqual(10_001);
  });
});

describe('addresses', () => {
  const objects = [
    object('Service', 'db', { clusterIP: '10.9.0.7', clusterIPs: ['10.9.0.7'], ports: [{ port: 5432 }] }, {}),
    {
      ...object(
        'EndpointSlice',
        'db-1',
        {},
        {},
        { ...ownedBy('Service', 'db'), labels: { 'kubernetes.io/service-name': 'db' } },
      ),
      endpoints: [],
    },
    pod('p', running()),
  ];
  const resolved = (text: string, { known = objects as object[], denied = [] as string[], time = NOW } = {}) =>
    transcriptOf([text], { time, world: new World(observe(known, { denied })) })
      .view()
      .addresses.map((note) => note.split(' → ')[1]);

  test.each([
    ['dial tcp 10.9.0.7:5432: refused', 'Service db, 0 ready endpoints'],
    ['postgres://db/orders', 'Service db, 0 ready endpoints'],
    ['no answer from db.prod.svc.cluster.local.', 'Service db, 0 ready endpoints'],
    ['connecting to db:5432', 'Service db, 0 ready endpoints'],
    ['dial 10.9.0.7:5433', 'Service db, which has no port 5433'],
    ['from 10.1.0.9:41234', 'Pod p, ready'],
    ['lookup cache.other.svc.cluster.local: no such host', 'no Service other/cache'],
    ['the db is slow', undefined],
    ['db:12 workers', undefined],
    ['version 10.9.0.7.1 at 110.9.0.7', undefined],
    ['https://example.com/', undefined],
  ])('%s', (text, note) => expect(resolved(text)).toEqual(note ? [note] : []));

  test('says nothing of what could not be read, or of a line older than the owner', () => {
    expect(resolved('lookup cache.prod.svc', { denied: ['Service'] })).toEqual([]);
    expect(resolved('10.9.0.7', { known: objects.slice(0, 1), denied: ['EndpointSlice'] })).toEqual(['Service db']);
    expect(resolved('10.1.0.9', { time: NOW - 3_600_000 })).toEqual([]);
  });
});

test.each([
  [403, /^── Forbidden/],
  [502, /^── Not reading/],
])('a log that answers %i is not called empty, though it was before its container started', async (status, state) => {
  const logs = logsFrom(() => Promise.reject(new RequestError('', 'refused', status)));
  let markers: string[] = [];
  const target = { object: { kind: 'Pod', namespace: NS, name: 'new' } };
  const before = assess([pod('new', { state: { waiting: { reason: 'ContainerCreating' } } })]);
  const log = new LiveLog(target, DEFAULT_LOG_OPTIONS, before, logs, (view) => void ({ markers } = readView(view)));
  onTestFinished(() => log.close());
  await expect.poll(() => markers[1], { timeout: 10_000 }).toMatch(/^── No lines from new/);
  log.update(assess([pod('new', running())]));
  await expect.poll(() => markers.at(-1), { timeout: 10_000 }).toMatch(state);
  expect(markers).toHaveLength(2);
});

describe('choosing', () => {
  const old = Array.from({ length: 20 }, (_, index) => pod(`old-${index}`, running(), { revision: 1 }));
  const objects = [
    ...stuck(),
    replicaSet(1, 20),
    ...old,
    pod('new-ok', running()),
    pod('new-bad', crashLooping(exited(1))),
  ];

  test('takes failing containers first, then the new revision, and keeps the streams that it has', () => {
    const chosen = chosenOf(membersOf(assess(objects), api), (member) => member.pod.ref.name === 'old-9');
    expect(chosen).toHaveLength(12);
    expect(chosen.slice(0, 3).map((member) => member.pod.ref.name)).toEqual(['new-bad', 'new-ok', 'old-9']);
  });

  test("the crash outlasts the other pods' newer lines, and what is left out is named", async () => {
    const logs = logsFrom(async ({ pod: { name }, query, onLines, signal }) => {
      if (query.follow) return once(signal, 'abort').then(() => undefined);
      const isBad = name === 'new-bad';
      if (isBad) await sleep(20);
      const line = isBad ? { time: NOW - 6000, text: 'panic: boom' } : { time: NOW, text: 'x'.repeat(1000) };
      await onLines(Array.from({ length: isBad ? 1 : query.tailLines }, () => line));
      return undefined;
    });
    const view = await new Promise<LogView>((resolve) => {
      const log = new LiveLog(api, DEFAULT_LOG_OPTIONS, assess(objects), logs, resolve);
      onTestFinished(() => log.close());
    });
    const { lines } = readView(view);
    expect(lines[view.focus!]).toMatch(/^bad .* panic: boom$/);
    expect(lines[1]).toMatch(/^── Left out.* old-\S+ and 7 more/);
    expect(lines[2]).toContain('lines were dropped');
  });

  test('a recording opens at the crash, and says what it lacks', () => {
    const view = recordedLog(assess(objects, { answers: [logOf('new-bad', 'up', 'panic: boom', 'bye')] }), api);
    expect(readView(view).lines[view.focus!]).toBe('panic: boom');
    expect(readView(view).markers.at(-2)).toMatch(/holds no log of new-ok\/main, .* and 18 more/);
  });
});
