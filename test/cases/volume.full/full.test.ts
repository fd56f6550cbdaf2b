import { expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const mounting = {
  container: { volumeMounts: [{ name: 'data', mountPath: '/data' }] },
  spec: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'ledger' } }] },
};
const claim = k.object('PersistentVolumeClaim', 'ledger', {}, { phase: 'Bound', capacity: { storage: '2Gi' } });

test.each(['write /data/wal/7', 'write wal'])('names the claim and its size: %s', (what) => {
  const { outline, first } = k.dyingWith(`panic: ${what}: no space left on device`, mounting, [claim]);
  expect(outline).toEqual(k.crashing('volume.full'));
  expect(first.summary).toContain('Volume data at /data (claim ledger, 2Gi) is full');
});

test('is not a path on no volume', () => {
  const { outline } = k.dyingWith('panic: write /tmp/7: no space left on device', mounting, [claim]);
  expect(outline).toEqual(k.stalling('container.crash'));
});

test('needs no pod, and is not the node’s disk', () => {
  expect(explain('FATAL: could not write "pg_wal/7": No space left on device').outline).toEqual(['error volume.full']);
  expect(explain('failed to register layer: write /a: no space left on device').outline).toEqual([
    'error node.pressure',
  ]);
});
