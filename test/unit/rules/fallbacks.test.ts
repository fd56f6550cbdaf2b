// A fallback names a line vaguely, unless another rule reports that line.
import { expect, test } from 'vitest';
import { messagePattern, patternsIn } from '../../../src/core/patterns/message-pattern';
import { causesIn, event } from '../../harness/rules/scraps';

const sandbox = (why: string) => event('FailedCreatePodSandBox', 9, `Failed to create pod sandbox: ${why}`);
const unrelated = messagePattern(/quillfeather/);

test.each([
  ['rollout.stalled', sandbox('quillfeather')],
  ['rollout.stalled', event('FailedCreate', 9, 'Error creating: quillfeather')],
  ['rollout.stalled', 'error: deployment "quillfeather" exceeded its progress deadline'],
  ['container.crash', "ModuleNotFoundError: No module named 'quillfeather'"],
  ['container.crash', '$ kubectl logs till-0\nstarting\nKeyError: quillfeather'],
  ['api.unreachable', 'quillfeather: the server was unable to return a response in the time allotted'],
])('a pattern that no rule reports does not silence %s: %s', (cause, text) => {
  expect(patternsIn(text)?.patterns).toContain(unrelated);
  expect(causesIn(text)).toEqual([cause]);
});

test('a fallback yields to a rule that cites its message', () => {
  expect(causesIn(sandbox('no IP addresses available in range set'))).toEqual(['network.ip-exhausted']);
});

test('a fallback does not yield to a rule that cites another message', () => {
  const text = `${sandbox('no IP addresses available in range set')}\nImportError: cannot import name 'till'`;
  expect(causesIn(text)).toEqual(['network.ip-exhausted', 'container.crash']);
});
