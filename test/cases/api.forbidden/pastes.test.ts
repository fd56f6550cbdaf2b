import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('the API server', () => {
  testPastes([
    ['Failed to watch *v1.Secret: unknown (get secrets)', ['error api.forbidden']],
    ['Failed to watch *v1.Secret: unknown field', []],
    ['cannot list resource "jobs" in API group "batch"', ['error api.forbidden']],
    ['cannot list resource "jobs" in the cache', []],
  ]);
});
