import { expect, test } from 'vitest';
import { inertLabel, inertMarkdown, inertMessage } from '../../../src/extension/plain-text';

test('cluster text makes no link, image or icon', () => {
  expect(inertMarkdown('[a](command:x) <img>\n# b')).toBe('\\[a\\]\\(command\\:x\\) \\<img\\> \\# b');
  expect(inertLabel('$(check) fine')).toBe('\\$(check) fine');
  expect(inertMessage('[a](command:x)')).toBe('[a] (command:x)');
});
