import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data: { 'log-level': 'info' } };

export default {
  setUp: (stage) =>
    stage.apply(
      settings,
      deployment('mailer', {
        pod: { volumes: [{ name: 'conf', configMap: { name: 'setings' } }] },
        container: { volumeMounts: [{ name: 'conf', mountPath: '/conf' }] },
      }),
    ),
  findings: stalling('config.missing-configmap', 'mailer'),
  says: [/"setings" does not exist.*nearest name is "settings"/, /Required by volume conf/],
  fixedByCommand: true,
} satisfies Scenario;
