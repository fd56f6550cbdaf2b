import { waitFor } from '../../harness/lab/wait';
import { deployment, quota } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';

const container = { resources: { requests: { memory: '32Mi' } } };

/** Every pod is green, and the surge pod does not fit. */
export default {
  async setUp(stage) {
    await stage.apply(quota('team', { 'requests.memory': '64Mi' }));
    await waitFor('the quota to count', async () => (await stage.get('resourcequota', 'team')).status?.used);
    await stage.rollOut(deployment('worker', { replicas: 2, container }));
    await stage.kubectl('set', 'image', 'deployment/worker', 'app=lab.local/app:2');
  },
  findings: ['error admission.quota Deployment/worker', '→ error rollout.stalled Deployment/worker'],
  says: [/requests\.memory needs 32Mi more, with 64Mi of 64Mi used/, /room for one more/],
  fixedByCommand: true,
  firstFix: /^Raise quota team/,
  demoNamespace: 'fulfilment',
} satisfies Scenario;
