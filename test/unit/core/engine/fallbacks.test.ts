// A fallback names a line vaguely, unless another rule reports that line.
import { expect, test } from 'vitest';
import { messagePattern, patternsIn } from '../../../../src/core/patterns/message-pattern';
import { eventRow, explain } from '../../../harness/rules/text';

const sandbox = (why: string) => eventRow('FailedCreatePodSandBox', 9, `Failed to create pod sandbox: ${why}`);
const unrelated = messagePattern(/quillfeather/);

test.each([
  ['error rollout.stalled', sandbox('quillfeather')],
  ['error rollout.stalled', eventRow('FailedCreate', 9, 'Error creating: quillfeather')],
  ['error rollout.stalled Deployment/quillfeather', 'error: deployment "quillfeather" exceeded its progress deadline'],
  ['error container.crash', "ModuleNotFoundError: No module named 'quillfeather'"],
  ['error container.crash Pod/till-0', '$ kubectl logs till-0\nstarting\nKeyError: quillfeather'],
  ['error api.unreachable', 'quillfeather: the server was unable to return a response in the time allotted'],
])('a pattern that no rule reports does not silence %s: %s', (finding, text) => {
  expect(patternsIn(text)?.patterns).toContain(unrelated);
  expect(explain(text).outline).toEqual([finding]);
});

test('a fallback yields to a rule that cites its message', () => {
  expect(explain(sandbox('no IP addresses available in range set')).outline).toEqual(['error network.ip-exhausted']);
});

test('a fallback does not yield to a rule that cites another message', () => {
  const text = `${sandbox('no IP addresses available in range set')}\nImportError: cannot import name 'till'`;
  expect(explain(text).outline).toEqual(['error network.ip-exhausted', 'error container.crash']);
});
