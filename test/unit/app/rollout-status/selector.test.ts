import { expect, test } from 'vitest';
import { parseSelector } from '../../../../src/app/rollout-status/selector';
import { meets } from '../../../../src/core/model/label-selector';

const LABELS = { app: 'web', 'corp.example/tier': '2', empty: '' };

test.each([
  ['app=web', true],
  ['app == web , !canary', true],
  ['app!=web', false],
  ['absent!=web', true],
  ['app in (db, web),corp.example/tier notin (1,3)', true],
  ['app notin (db,web)', false],
  ['corp.example/tier>1,corp.example/tier<3', true],
  ['empty=', true],
  ['app=', false],
  ['canary', false],
])('%s gives %s', (text, expected) => {
  expect(parseSelector(text).every((each) => meets(LABELS, each))).toBe(expected);
});

test.each(['a b', 'app=web,', 'app in web', '=web', 'app in (web'])('"%s" is refused', (text) => {
  expect(() => parseSelector(text)).toThrow('-l takes a label selector');
});
