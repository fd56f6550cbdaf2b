import { deployment } from '../../manifests';
import type { Scenario } from '../support/scenario';
import { stalledBy } from './scheduling';

export const mounting = (source: object) =>
  deployment('web', {
    pod: { volumes: [{ name: 'data', ...source }] },
    container: { volumeMounts: [{ name: 'data', mountPath: '/data' }] },
  });

export const claim = (spec: object) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name: 'orders' },
  spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '5Gi' } }, ...spec },
});

export const ORDERS = { persistentVolumeClaim: { claimName: 'orders' } };

const changedTo = (source: object): Pick<Scenario, 'setUp' | 'fixedByCommand'> => ({
  async setUp(stage) {
    await stage.rollOut(deployment('web'));
    await stage.apply(mounting(source));
  },
  fixedByCommand: true,
});

export const missingClaim: Scenario = {
  ...changedTo(ORDERS),
  findings: stalledBy('volume.missing-claim'),
  says: [/PersistentVolumeClaim orders, which does not exist/],
};

export const unboundClaim: Scenario = {
  setUp: (stage) => stage.apply(claim({ storageClassName: 'premium' }), mounting(ORDERS)),
  findings: stalledBy('volume.unbound-claim'),
  says: [/storage class premium does not exist/],
};

export const mountFailed: Scenario = {
  ...changedTo({ hostPath: { path: '/var/lib/no-such-folder', type: 'Directory' } }),
  findings: stalledBy('volume.mount-failed'),
  says: [/its path on the node is missing/],
};
