import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { diagnoseJson, outline } from '../harness/cli';
import { explore } from '../harness/explorer';
import { startTap } from '../harness/faults/tap';
import { attachLab } from '../harness/lab/lab';
import { placeOf, startLargeCluster } from '../harness/large-cluster';
import { tokenKubeconfig } from '../harness/lab/routes';

const { namespace, name } = placeOf(0);
let plane: Awaited<ReturnType<typeof startLargeCluster>>;

beforeAll(async () => void (plane = await startLargeCluster(attachLab(), { pods: 100, failing: 1980 })));
afterAll(() => plane?.stop());

async function tapped() {
  const tap = await startTap(plane.lab);
  onTestFinished(tap.stop);
  const kubeconfig = await tokenKubeconfig(plane.lab, {
    namespace,
    routes: { lab: tap.url },
    resources: ['*'],
    verbs: ['get', 'list', 'watch'],
  });
  const logsAskedFor = () => tap.requests.filter(({ path }) => path.includes('/log?')).length;
  return { kubeconfig, requests: tap.requests, logsAskedFor };
}

test('2,000 pods that fail alike are one finding, from a few requests', async () => {
  const { kubeconfig, requests, logsAskedFor } = await tapped();
  const { findings } = await diagnoseJson('--kubeconfig', kubeconfig, '-n', namespace);
  const roots = findings.filter(({ causedBy }: any) => !causedBy);
  expect(outline(roots)).toEqual([`error container.crash Deployment/${name}`]);
  expect(logsAskedFor()).toBeGreaterThan(0);
  expect(logsAskedFor()).toBeLessThan(10);
  expect(requests.length).toBeLessThan(60);
});

test('in the sidebar they are one red row, and an open panel does not keep asking', { tags: 'slow' }, async () => {
  const { kubeconfig, requests, logsAskedFor } = await tapped();
  const { rows, panel } = await explore({ type: 'cluster', kubeconfig, namespaces: [namespace] });
  const target = { kind: 'Deployment', namespace, name };
  expect(panel(target).chains).toHaveLength(1);
  await sleep(10_000);
  expect(rows().filter((row) => row.includes('error'))).toEqual([expect.stringMatching(/^service-0, .*0\/2000 ready/)]);
  expect(logsAskedFor()).toBeLessThan(20);
  expect(requests.length).toBeLessThan(100);
});
