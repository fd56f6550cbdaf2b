import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkout } from '../../harness/lab/system/paths';
import { printSummary } from '../../scripts/support/summary';
import { countsOf } from '../../scripts/support/vitest';

const result = (status: string, fullName: string, ...failureMessages: string[]) => ({
  status,
  fullName,
  failureMessages,
});

test('the closing summary names each test and file that failed, with its error', () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const error =
    '\u001B[31mError: Gave up\u001B[39m\n    at wait (wait.ts:2:9)\n    at run (node_modules/runner.js:1:1)';
  const counts = countsOf({
    testResults: [
      {
        name: join(checkout, 'a.test.ts'),
        status: 'failed',
        message: '',
        assertionResults: [
          result('passed', 'starts'),
          result('failed', 'recovers', error),
          result('passed', 'follows'),
        ],
      },
      { name: join(checkout, 'b.test.ts'), status: 'failed', message: 'The hook threw', assertionResults: [] },
    ],
  });

  expect(printSummary([{ name: 'lab', seconds: 3, ...counts }])).toBe(1);
  const lines = log.mock.calls.flatMap(([text]) => text.split('\n')).map((line) => line.trim());
  expect(lines.slice(3)).toEqual([
    'a.test.ts: recovers',
    'Error: Gave up at wait (wait.ts:2:9)',
    'b.test.ts',
    'The hook threw',
    '',
    '2 passed, 2 failed',
  ]);
});
