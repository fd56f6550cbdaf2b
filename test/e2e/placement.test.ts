// Faults that change the node or make a volume, and so cannot run beside the scenarios.
import { expect, onTestFinished, test } from 'vitest';
import { explainText } from '../../src/core/engine/explain';
import { outline } from '../harness/cli';
import { refusedCommands } from '../harness/dry-run';
import { attachLab } from '../harness/lab/lab';
import { deployment } from '../harness/manifests';
import { stalledBy } from '../harness/scenarios/placement/scheduling';
import { claim, mounting, ORDERS } from '../harness/scenarios/placement/volumes';
import { awaitFindings } from '../harness/scenarios/support/scenario';
import { Stage } from '../harness/scenarios/support/stage';
import { transcripts } from '../harness/scenarios/support/transcript';

const lab = attachLab();

/** Applies the objects, checks the report live and from kubectl's output, and gives a way to run the first command. */
async function diagnosed(name: string, objects: object[], cause: string, says: RegExp) {
  const stage = await Stage.forTest(lab, name, onTestFinished);
  const scenario = { setUp: () => stage.apply(...objects), findings: stalledBy(cause), says: [says] };
  await scenario.setUp();
  const { findings } = await awaitFindings(stage, scenario);
  for (const [view, text] of await transcripts(lab, name))
    expect([view, outline(explainText(text).report.findings)[0]]).toEqual([view, scenario.findings[0]]);
  expect(await refusedCommands(lab, findings)).toEqual([]);
  const command: string[] = findings[0].fixes.find((fix: any) => fix.command)?.command ?? [];
  return async () => {
    await lab.kubectl(command.slice(1));
    return (await stage.kubectl('rollout', 'status', 'deployment/web', '--timeout=60s')).stdout;
  };
}

function afterwards(...args: string[]) {
  onTestFinished(async () => {
    await lab.kubectl(args);
  });
}

test('a cordoned node is named, and reopened', async () => {
  afterwards('uncordon', lab.nodeName);
  await lab.kubectl(['cordon', lab.nodeName]);
  const mend = await diagnosed(
    'cordoned',
    [deployment('web')],
    'schedule.cordoned',
    new RegExp(`${lab.nodeName} is cordoned`),
  );
  expect(await mend()).toContain('successfully rolled out');
});

test('a taint is named, and tolerated', async () => {
  afterwards('taint', 'node', lab.nodeName, 'team-');
  await lab.kubectl(['taint', 'node', lab.nodeName, 'team=ml:NoSchedule']);
  const mend = await diagnosed('tainted', [deployment('web')], 'schedule.taint', /has the taint team=ml:NoSchedule/);
  expect(await mend()).toContain('successfully rolled out');
});

test('a volume that is still reserved for a deleted claim is named, and freed', async () => {
  afterwards('delete', 'pv', 'released', '--wait=false');
  await lab.apply({
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: 'released' },
    spec: {
      capacity: { storage: '5Gi' },
      accessModes: ['ReadWriteOnce'],
      hostPath: { path: '/var/lib/released', type: 'DirectoryOrCreate' },
      claimRef: { namespace: 'default', name: 'gone', uid: '00000000-0000-0000-0000-000000000000' },
    },
  });
  const objects = [claim({}), mounting(ORDERS)];
  const mend = await diagnosed(
    'released',
    objects,
    'volume.unbound-claim',
    /still reserved for the deleted claim default\/gone/,
  );
  expect(await mend()).toContain('successfully rolled out');
});
