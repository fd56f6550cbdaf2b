import { expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

test('gives the heap’s flag and the container’s limit', () => {
  const container = { args: ['-Xmx64m'], resources: { limits: { memory: '1Gi' } } };
  const log = 'Exception in thread "main" java.lang.OutOfMemoryError: Java heap space';
  const { outline, evidence } = k.dyingWith(log, { container });
  expect(outline).toEqual(k.stalling('container.heap-exhausted'));
  expect(evidence).toContain('It has -Xmx64m, a memory limit of 1Gi');
});

test('names the runtime’s setting from a bare line', () => {
  const { outline, findings } = explain('FATAL ERROR: Reached heap limit - JavaScript heap out of memory');
  expect(outline).toEqual(['error container.heap-exhausted']);
  expect(findings[0]?.fixes[0]?.title).toContain('--max-old-space-size');
});

test('is not a flag that mentions the error', () => {
  expect(explain('Picked up JAVA_TOOL_OPTIONS: -XX:+ExitOnOutOfMemoryError').outline).toEqual([]);
});
