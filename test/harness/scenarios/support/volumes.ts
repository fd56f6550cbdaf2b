import { deployment } from '../../manifests';
import type { Scenario } from './scenario';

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

export const changedTo = (source: object): Pick<Scenario, 'setUp' | 'fixedByCommand'> => ({
  async setUp(stage) {
    await stage.rollOut(deployment('web'));
    await stage.apply(mounting(source));
  },
  fixedByCommand: true,
});
