import { expect, test } from 'vitest';
import { readYaml } from '../../../../src/core/parse/manifests';
import type { Site } from '../../../../src/core/workspace/fields';
import { declarationsIn } from '../../../../src/core/workspace/file-index';
import { edited, insertion, removal, replacement, type TextEdit } from '../../../../src/core/workspace/text-edits';

function after(text: string, path: readonly (string | number)[], make: (site: Site) => TextEdit | undefined) {
  const edit = make({ declaration: declarationsIn('/a.yaml', 'manifest', text, readYaml)[0], path });
  return edit && edited(text, edit);
}

test.for([
  ['a:   x  # why', 'z', 'a:   z  # why'],
  ["a: 'x'", "it's", "a: 'it''s'"],
  ['a: "8081"', 8080, 'a: 8080'],
  ['a: x', 'no', 'a: "no"'],
  ['a: x', '10', 'a: "10"'],
  ['{ a: x, b: 1 }', 'p, q', '{ a: "p, q", b: 1 }'],
  ['a: &one x', 'z', 'a: &one z'],
  ['a: &shared x\nb: *shared', 'z', undefined],
] as const)('in %j, setting %j gives %j', ([text, value, expected]) => {
  expect(after(text, ['a'], (site) => replacement(site, value))).toBe(expected);
});

test.for([
  ['a:\n    b:\n    - 1\n# next\nc: 1\n', 'k', 'a:\n    b:\n    - 1\n    k:\n      v: 1\n# next\nc: 1\n'],
  ['a: {} # none\n', 'k', 'a: # none\n  k:\n    v: 1\n'],
  ['a:\n- b: 1\n  c: 2\nd: 3', undefined, 'a:\n- b: 1\n  c: 2\n- v: 1\nd: 3'],
  ['a: []', undefined, 'a:\n  - v: 1'],
  ['a: { b: 1 }', 'k', undefined],
] as const)('in %j, adding %j gives %j', ([text, key, expected]) => {
  expect(after(text, ['a'], (site) => insertion(site, key, { v: 1 }))).toBe(expected);
});

test.for([
  ['a:\n  b: 1\n# kept\nc: 2\n', ['a'], '# kept\nc: 2\n'],
  ['a:\n  - b: 1\n    c: 2\n  - b: 3\n', ['a', 0], 'a:\n  - b: 3\n'],
  ['a:\n  - b: 1\n    c: 2\n', ['a', 0, 'b'], undefined],
  ['a: { b: 1, c: 2 }\nd: 1', ['a', 'b'], undefined],
] as const)('in %j, removing %j gives %j', ([text, path, expected]) => {
  expect(after(text, path, removal)).toBe(expected);
});
