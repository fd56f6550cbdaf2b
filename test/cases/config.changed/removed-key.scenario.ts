import { deployment, HTTP_PROBE } from '../../harness/manifests';
import { configMap, inEachView, nextSecond } from '../../harness/scenarios/support/config';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const env = [{ name: 'REGION', valueFrom: { configMapKeyRef: { name: 'mailer', key: 'region' } } }];

export default {
  async setUp(stage) {
    await stage.apply(configMap('mailer', { region: 'eu', sender: 'shop' }));
    await stage.rollOut(deployment('mailer', { container: { env, readinessProbe: HTTP_PROBE } }));
    await nextSecond();
    await stage.kubectl('patch', 'configmap', 'mailer', '--type=merge', '-p', '{"data":{"region":null}}');
    await stage.kubectl('rollout', 'restart', 'deployment/mailer');
  },
  findings: [
    'error config.changed Deployment/mailer',
    '→ error config.missing-key Deployment/mailer',
    '→ → error rollout.stalled Deployment/mailer',
  ],
  says: [/The key region was removed from ConfigMap mailer/],
  pasted: inEachView(stalling('config.missing-key', 'mailer')),
} satisfies Scenario;
