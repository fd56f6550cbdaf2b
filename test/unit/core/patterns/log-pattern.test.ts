import { expect, test } from 'vitest';
import { patternOfLine } from '../../../../src/core/patterns/log-pattern';

test.for([
  ['2026-03-01 12:00:00,120 ERROR order 7f3a9 of ada@example.com failed', '* ERROR order * of * failed'],
  ["ERROR no rate for 'EURO' user=ada", 'ERROR no rate for * user=*'],
  ['{"level":50,"user":"ada","msg":"no rate","err":{"message":"timeout after 30ms"}}', 'no rate: timeout after *'],
  ['ts=1772366400 level=error user=ada msg="no rate" err=EOF', 'no rate: EOF'],
  [
    '10.1.0.4 - - [01/Mar/2026:12:00:00 +0000] "GET /orders/71/items?page=2 HTTP/1.1" 500 12',
    'GET /orders/*/items 500',
  ],
])('%s', ([line, pattern]) => {
  expect(patternOfLine(line)).toBe(pattern);
});
