import { expect, onTestFinished, test, vi } from 'vitest';
import { lastFramesIn } from '../../../../src/extension/frames/scan';

const documentOf = (lines: string[]): any => ({
  lineCount: lines.length,
  lineAt: (at: number) => ({ text: lines[at] }),
});
const trace = (count: number) => Array.from({ length: count }, (_, at) => `    at run (/app/main.js:${at + 1}:5)`);

/** Each look at the clock takes a millisecond. */
function slowDown() {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now++);
  onTestFinished(() => clock.mockRestore());
}

test('the last 2,000 frames are found, in order', async () => {
  const found = await lastFramesIn(documentOf([...trace(3000), 'a.go:1 b.go:2']), { isCancellationRequested: false });
  expect(found).toHaveLength(2000);
  expect(found.slice(-3).map(({ line, frame }) => `${line} ${frame.path}:${frame.line}`)).toEqual([
    '2999 /app/main.js:3000',
    '3000 a.go:1',
    '3000 b.go:2',
  ]);
});

test('a long scan lets other work run, and is not upset by a log that shrinks meanwhile', async () => {
  slowDown();
  const lines = trace(100);
  setImmediate(() => lines.splice(0));
  const found = await lastFramesIn(documentOf(lines), { isCancellationRequested: false });
  expect([lines.length, found.length]).toEqual([0, 100]);
});

test('a scan that is cancelled gives nothing', async () => {
  slowDown();
  const token = { isCancellationRequested: false };
  setImmediate(() => (token.isCancellationRequested = true));
  expect(await lastFramesIn(documentOf(trace(100)), token)).toEqual([]);
});
