import { expect, test } from 'vitest';
import { plan } from '../../../../src/app/fixes/plan';

const target = { kind: 'Deployment', namespace: 'shop', name: 'web' };

/** A controller writes between the read and the dry run, that many times. */
function overtakenWriter(times: number): any {
  let version = 1;
  const web = (spec: object) => ({
    metadata: { resourceVersion: `${version}`, annotations: { revision: `${version}` } },
    spec,
  });
  return {
    lacks: async () => undefined,
    read: async () => web({ paused: true }),
    dryRun: async () => (version <= times && version++, web({})),
  };
}

test('a preview does not show a controller’s write as part of the fix', async () => {
  const [{ before, after }] = await plan(overtakenWriter(1), [{ type: 'resume', target }]);
  expect([before?.metadata, after?.spec]).toEqual([after?.metadata, {}]);
});

test('an object that never rests still gets a preview', async () => {
  const [{ before }] = await plan(overtakenWriter(100), [{ type: 'resume', target }]);
  expect(before?.metadata).toMatchObject({ resourceVersion: '3' });
});
