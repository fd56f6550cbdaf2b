// Faults of the node's CNI config, which would break every scenario beside them.
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished, test } from 'vitest';
import { network } from '../harness/lab/description';
import { attachLab } from '../harness/lab/lab';
import { deployment } from '../harness/manifests';
import { expectDiagnosis } from '../harness/scenarios/live';
import { stalling } from '../harness/scenarios/support/outlines';
import { Stage } from '../harness/scenarios/support/stage';
import { RELOAD_MS } from '../harness/scenarios/support/pod-network';

const lab = attachLab();

// The last addresses of the node's own range, which the lab's bridge gives out last.
const oneAddress = { type: 'host-local', subnet: network.podCidr.replace(/\d+\/\d+$/, '252/30') };

test.for([
  ['network.cni-not-ready', { type: 'absent' }, /is not installed/],
  ['network.ip-exhausted', { type: 'ptp', ipam: oneAddress }, /no IP addresses available/],
] as const)('%s', { tags: 'slow' }, async ([cause, plugin, says], context) => {
  const name = cause.replace('network.', '');
  const stage = await Stage.create(lab, name);
  const file = join(lab.cniDir, '00-faulty.conflist');
  onTestFinished(async () => {
    await rm(file);
    await sleep(RELOAD_MS);
    await lab.deleteNamespace(name);
  });
  await writeFile(file, JSON.stringify({ cniVersion: '1.0.0', name, plugins: [plugin] }));
  await sleep(RELOAD_MS);
  await stage.apply(deployment('web', { replicas: 2 }));
  await expectDiagnosis(stage, { findings: stalling(cause, 'web'), says: [says] }, context);
});
