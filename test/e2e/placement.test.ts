// Faults that change the node or make a volume, and so cannot run beside the scenarios.
import { test, type TestContext } from 'vitest';
import { attachLab } from '../harness/lab/lab';
import { deployment } from '../harness/manifests';
import { expectDiagnosis, expectFixByCommand, expectFixFromPanel } from '../harness/scenarios/live';
import { stalling } from '../harness/scenarios/support/outlines';
import { awaitFindings } from '../harness/scenarios/support/scenario';
import { Stage } from '../harness/scenarios/support/stage';
import { claim, mounting, ORDERS } from '../harness/scenarios/support/volumes';

const lab = attachLab();
const node = lab.nodeName;

function afterwards({ onTestFinished }: TestContext, args: string[]) {
  onTestFinished(async () => {
    await lab.kubectl(args);
  });
}

test.for([
  {
    name: 'cordoned',
    spoil: ['cordon', node],
    restore: ['uncordon', node],
    says: new RegExp(`${node} is cordoned`),
    title: /^Uncordon/,
  },
  {
    name: 'taint',
    spoil: ['taint', 'node', node, 'team=ml:NoSchedule', '--overwrite'],
    restore: ['taint', 'node', node, 'team-'],
    says: /has the taint team=ml:NoSchedule/,
    title: /^Tolerate/,
  },
])('a node is named, and the command and the panel each fix it: $name', { tags: 'slow' }, async (fault, context) => {
  const expected = { findings: stalling(`schedule.${fault.name}`, 'web'), says: [fault.says] };
  const broken = async (way: string) => {
    await lab.kubectl(fault.spoil);
    const stage = await Stage.forTest(lab, `${fault.name}-by-${way}`, context.onTestFinished);
    await stage.apply(deployment('web'));
    return stage;
  };
  afterwards(context, fault.restore);
  const first = await broken('command');
  await expectFixByCommand(first, await expectDiagnosis(first, expected, context), context);
  const second = await broken('panel');
  await expectFixFromPanel(second, (await awaitFindings(second, expected)).findings, fault.title, context);
});

test('a volume that is still reserved for a deleted claim is named, and freed', async (context) => {
  afterwards(context, ['delete', 'pv', 'released']);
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
  const stage = await Stage.forTest(lab, 'released', context.onTestFinished);
  await stage.apply(claim({}), mounting(ORDERS));
  const expected = {
    findings: stalling('volume.unbound-claim', 'web'),
    says: [/still reserved for the deleted claim default\/gone/],
  };
  await expectFixByCommand(stage, await expectDiagnosis(stage, expected, context), context);
});
