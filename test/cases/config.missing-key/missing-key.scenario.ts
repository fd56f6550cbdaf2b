import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data: { 'log-level': 'info' } };

export default {
  setUp: (stage) =>
    stage.apply(
      settings,
      deployment('indexer', {
        container: { env: [{ name: 'LEVEL', valueFrom: { configMapKeyRef: { name: 'settings', key: 'LOG_LEVEL' } } }] },
      }),
    ),
  findings: stalling('config.missing-key', 'indexer'),
  says: [/no key "LOG_LEVEL"; the nearest is "log-level"/],
  fixedByCommand: true,
} satisfies Scenario;
