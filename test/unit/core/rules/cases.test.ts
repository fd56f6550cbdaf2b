import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CAUSE_IDS } from '../../../../src/core/model/cause';
import { checkout } from '../../../harness/lab/system/paths';

test('each cause, and nothing else, has tests in a folder of test/cases/', () => {
  const cases = join(checkout, 'test/cases');
  const tested = readdirSync(cases, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .filter((name) => readdirSync(join(cases, name)).some((file) => file.endsWith('.test.ts')));
  expect(tested.toSorted()).toEqual(CAUSE_IDS.toSorted());
});
