import { expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';

test.each([
  'Error from server: etcdserver: mvcc: database space exceeded',
  'memberID:13803658152347727308 alarm:NOSPACE',
])('%s', (text) => {
  expect(explain(text).outline).toEqual(['error api.etcd-full']);
});
