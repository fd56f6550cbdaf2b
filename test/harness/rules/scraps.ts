import { expect, test } from 'vitest';
import { explain } from './text';

export type Case = [cause: string, hit: string, nearMiss: string];

export const causesIn = (text: string) =>
  explain(text)
    .findings.filter(({ severity }) => severity !== 'info')
    .map(({ cause }) => cause);

export function check(cases: Case[]) {
  test.each(cases)('%s: %s', (cause, hit, nearMiss) => {
    expect(causesIn(hit)[0]).toBe(cause);
    expect(causesIn(nearMiss)).not.toContain(cause);
  });
}

export const event = (reason: string, times: number, text: string, type = 'Warning') =>
  `${type}  ${reason}  9s (x${times} over 7m)  kubelet  ${text}`;
