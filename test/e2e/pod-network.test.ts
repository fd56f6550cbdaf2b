// Faults of the node's CNI config, which would break every scenario beside them.
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { explainText } from '../../src/core/engine/explain';
import { outline } from '../harness/cli';
import { network } from '../harness/lab/description';
import { attachLab } from '../harness/lab/lab';
import { deployment } from '../harness/manifests';
import { stalledBy } from '../harness/scenarios/placement/scheduling';
import { awaitFindings } from '../harness/scenarios/support/scenario';
import { Stage } from '../harness/scenarios/support/stage';
import { transcripts } from '../harness/scenarios/support/transcript';
import { RELOAD_MS } from '../harness/scenarios/wrong-pod-subnet';

const lab = attachLab();

// The last addresses of the node's own range, which the lab's bridge gives out last.
const oneAddress = { type: 'host-local', subnet: network.podCidr.replace(/\d+\/\d+$/, '252/30') };

test.each([
  ['network.cni-not-ready', { type: 'absent' }, /is not installed/],
  ['network.ip-exhausted', { type: 'ptp', ipam: oneAddress }, /no IP addresses available/],
])('%s', async (cause, plugin, says) => {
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
  const scenario = {
    setUp: () => stage.apply(deployment('web', { replicas: 2 })),
    findings: stalledBy(cause),
    says: [says],
  };
  await scenario.setUp();
  await awaitFindings(stage, scenario);
  for (const [view, text] of await transcripts(lab, name))
    expect([view, outline(explainText(text).report.findings)[0]]).toEqual([view, scenario.findings[0]]);
});
