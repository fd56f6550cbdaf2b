import { waitFor } from '../../lab/wait';
import { deployment, IMAGE, statefulSet } from '../../manifests';
import type { Scenario } from '../support/scenario';
import { stalling } from './stalling';

export const paused: Scenario = {
  async setUp(stage) {
    await stage.rollOut(deployment('billing'));
    await stage.kubectl('rollout', 'pause', 'deployment/billing');
    await stage.kubectl('set', 'image', 'deployment/billing', 'app=lab.local/app:2');
  },
  findings: stalling('rollout.paused', 'billing'),
  says: [/Waiting: image "lab\.local\/app:1" → "lab\.local\/app:2"/],
  fixedByCommand: true,
  firstFix: /^Resume/,
};

export const statefulSetStuck: Scenario = {
  async setUp(stage) {
    await stage.apply(statefulSet('ledger', { container: { image: `${stage.lab.registry}/shop/ledger:9` } }));
    await waitFor('the broken pod', () => stage.get('pod', 'ledger-0'));
    await stage.kubectl('set', 'image', 'statefulset/ledger', `app=${IMAGE}`);
  },
  findings: [
    'error rollout.statefulset-stuck StatefulSet/ledger',
    ...stalling('image.not-found', 'ledger', 'StatefulSet').map((line) => `→ ${line}`),
  ],
  says: [/will not replace ledger-0/],
  fixedByCommand: true,
  firstFix: /^Delete/,
};

/** Going back is not enough: the controller waits for its broken pod for ever. */
export const statefulSetBadImage: Scenario = {
  async setUp(stage) {
    await stage.rollOut(statefulSet('ledger'));
    await stage.kubectl('set', 'image', 'statefulset/ledger', `app=${stage.lab.registry}/shop/ledger:9`);
  },
  findings: stalling('image.not-found', 'ledger', 'StatefulSet'),
  firstFix: /^Roll back to revision 1, then delete the pods that failed$/,
};
