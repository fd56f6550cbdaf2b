import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RULES } from '../../../../src/core/rules/registry';
import { causesFile, causesPage } from '../../../scripts/support/causes-page';

test('docs/causes.md is current: if not, run `npm run causes`', () => {
  expect(readFileSync(causesFile, 'utf8')).toBe(causesPage());
});

test('every cause says when it is reported', () => {
  const described = new Set(RULES.filter(({ about }) => about?.when).map(({ cause }) => cause));
  expect(RULES.map(({ cause }) => cause).filter((cause) => !described.has(cause))).toEqual([]);
});
