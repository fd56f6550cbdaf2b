import { expect, vi } from 'vitest';
import { resolveEndpoint } from '../../../src/cluster/auth/kubeconfig';
import { ApiClient } from '../../../src/cluster/http/client';
import type { ControlPlane } from '../lab/routes';
import { deployment, pod } from '../manifests';
import { tokenFileAccount } from './account';
import { startTap } from './tap';
import { startTree } from './tree-process';

export type Rig = Awaited<ReturnType<typeof startRig>>;
export const patiently = { timeout: 90_000, interval: 200 };

/** A namespace that can be changed, and a tree that watches it through a tap, or by `through`. */
export async function startRig(
  plane: ControlPlane,
  namespace: string,
  size: number,
  through?: (tap: string) => Promise<string>,
) {
  const { lab } = plane;
  await lab.namespace(namespace);
  const tap = await startTap(lab);
  const account = await tokenFileAccount(lab, namespace, (await through?.(tap.url)) ?? tap.url);
  const admin = new ApiClient(resolveEndpoint({ kubeconfig: lab.kubeconfig }));
  const deployments = `/apis/apps/v1/namespaces/${namespace}/deployments`;
  const pods = `/api/v1/namespaces/${namespace}/pods`;
  const write = (method: string, path: string, body: object) => {
    const json = JSON.stringify(body);
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const headers = { 'content-type': type, 'content-length': `${json.length}` };
    return admin.json(path, { write: { method, body: json }, headers, answerWithinMs: 60_000 }) as Promise<any>;
  };
  const names = async (path: string) => (await admin.json(path)).items as any[];
  let serial = 0;

  /** No controller runs, so this says what one would. */
  async function scale(name: string, replicas: number) {
    const { metadata } = await write('PATCH', `${deployments}/${name}`, { spec: { replicas } });
    const counts = { replicas, updatedReplicas: replicas, readyReplicas: replicas, availableReplicas: replicas };
    await write('PATCH', `${deployments}/${name}/status`, {
      status: { observedGeneration: metadata.generation, ...counts },
    });
  }

  async function addPod(name: string) {
    await write('POST', pods, pod(name, { pod: { nodeName: 'node' } }));
    const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
    await write('PATCH', `${pods}/${name}/status`, { status });
  }

  /** Scales a Deployment, and replaces the oldest pod by one with a new name. Five writes. */
  async function changeNow() {
    const turn = serial++;
    await scale(`web-${turn % size}`, 2 + turn);
    await addPod(`pod-${turn + size}`);
    await write('DELETE', `${pods}/pod-${turn}`, { gracePeriodSeconds: 0 });
  }

  let latest = Promise.resolve();
  const change = () => (latest = latest.then(changeNow));

  async function cluster() {
    const ofDeployments = (await names(deployments)).map(
      ({ metadata, spec, status }) => `${metadata.name}, healthy, ${status.readyReplicas}/${spec.replicas} ready`,
    );
    return [...ofDeployments, ...(await names(pods)).map(({ metadata }) => `${metadata.name}, healthy, ready`)].sort();
  }

  for (let index = 0; index < size; index++) {
    await write('POST', deployments, deployment(`web-${index}`));
    await scale(`web-${index}`, 1);
    await addPod(`pod-${index}`);
  }
  const tree = await startTree(account.kubeconfig, namespace);
  return {
    plane,
    namespace,
    tap,
    account,
    tree,
    change,
    changes: () => serial,
    /** The tree is live and equal to the cluster, and has never drawn an old row as current. */
    async caughtUp() {
      const expected = { isStale: false, notices: [], rows: await cluster(), falselyCurrent: [] };
      await vi.waitFor(async () => expect(await tree.look()).toMatchObject(expected), patiently);
    },
    saysStale: async (notice: RegExp) => {
      const expected = {
        isStale: true,
        notices: expect.arrayContaining([expect.stringMatching(notice)]),
        falselyCurrent: [],
      };
      await vi.waitFor(async () => expect(await tree.look()).toMatchObject(expected), patiently);
    },
    /** Every watch has been open for long enough to be trusted, but for the brief ones that follow slow headers. */
    async settled() {
      const isYoung = ({ path, at }: { path: string; at: number }) =>
        path.includes('allowWatchBookmarks') && !path.endsWith('timeoutSeconds=3') && Date.now() - at < 2000;
      await vi.waitFor(() => expect(tap.requests.filter(isYoung)).toEqual([]), patiently);
    },
    stop() {
      tree.stop();
      tap.stop();
      admin.disconnect();
    },
  };
}
