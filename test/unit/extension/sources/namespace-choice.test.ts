import { expect, test } from 'vitest';
import { namespacesMeant } from '../../../../src/extension/sources/namespace-choice';

const names = ['billing', 'billing-staging', 'search'];

test.each([
  ['sea', true, ['search']],
  [' Sea ', true, ['search']],
  ['billing', true, ['billing']],
  ['bill', true, ['billing', 'billing-staging']],
  ['ledger', true, ['ledger']],
  ['sea', false, ['sea']],
  ['no name!', true, []],
])('"%s", where the list is complete: %s', (typed, isComplete, meant) => {
  expect(namespacesMeant(typed, { names, isComplete })).toEqual(meant);
});
