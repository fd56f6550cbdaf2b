import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { LiveLog } from '../../../../src/app/logs/live-log';
import { DEFAULT_LOG_OPTIONS, type LogView } from '../../../../src/protocol/logs';
import { readView } from '../../../harness/log-view';
import { crashLooping, exited, logOf, NOW, pod, running, stuck } from '../../../harness/rules/world';
import { api, assess, logsFrom } from '../../../harness/transcripts';

/** The marks of a live log whose pods wrote `live`, while the diagnosis has read `diagnosed` of the pod `bad`. */
async function marksOf(live: Record<string, string[]>, diagnosed: string[] | undefined, exit = exited(1)) {
  const logs = logsFrom(async ({ pod: { name }, query, onLines, signal }) => {
    if (query.follow) return once(signal, 'abort').then(() => undefined);
    await onLines((live[name] ?? []).map((text) => ({ time: NOW - 6000, text })));
    return undefined;
  });
  const objects = [...stuck(), pod('bad', crashLooping(exit)), pod('well', running())];
  const assessment = assess(objects, { answers: diagnosed ? [logOf('bad', ...diagnosed)] : [] });
  const view = await new Promise<LogView>((resolve) => {
    const log = new LiveLog(api, DEFAULT_LOG_OPTIONS, assessment, logs, resolve);
    onTestFinished(() => log.close());
  });
  return readView(view).marks;
}

const refused = (time: string, ip = '10.9.0.7') => `${time} FATAL dial tcp ${ip}:5432: connect: connection refused`;

test('the quoted line is marked in a later run, and not in a pod that outlived it', async () => {
  const marks = await marksOf({ bad: [refused('10:05:00')], well: [refused('10:04:00')] }, [refused('10:00:00')]);
  expect(marks).toEqual([expect.stringMatching(/^cause container\.\S+: 10:05:00 FATAL dial/)]);
});

test('a run that died of something else does not get the cause of another', async () => {
  const other = refused('10:05:00', '10.9.0.8');
  expect(await marksOf({ bad: [other] }, [refused('10:00:00')])).toEqual([
    `evidence -: ${other}`,
    expect.stringMatching(/^cause container\.\S+: ── bad\/main exited with code 1/),
  ]);
});

test('a JSON line is marked in its readable form', async () => {
  const line = '{"level":"fatal","msg":"no ledger"}';
  expect(await marksOf({ bad: [line] }, [line])).toEqual(['cause container.crash: FATAL no ledger']);
});

test.each([[['loading']], [[]]])('a kill is marked at its exit, and no line of %j is blamed', async (lines) => {
  expect(await marksOf({ bad: lines }, lines, exited(137, { reason: 'OOMKilled' }))).toEqual([
    expect.stringMatching(/^cause container.oom-killed: ── bad\/main exited with code 137/),
  ]);
});
