import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('a part of a table or a description', () => {
  testPastes([
    ['till-0   0/1   Running   1   3d', ['error probe.readiness-failing Pod/till-0']],
    ['till-0   0/1   Running   40   3d', []],
  ]);
});
