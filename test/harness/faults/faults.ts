import { setTimeout as sleep } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { resolveEndpoint } from '../../../src/cluster/auth/kubeconfig';
import { ApiClient } from '../../../src/cluster/http/client';
import { patiently, type Rig } from './rig';

// Each does harm, changes the cluster behind the tree's back, checks what the tree says, and undoes the harm.

export async function killedServer({ plane, tap, change, saysStale }: Rig): Promise<void> {
  const from = tap.requests.length;
  // A new server's cache starts at etcd's present, so a watch that missed a change gets a real 410.
  tap.dropWatches();
  await change();
  plane.kill(0);
  tap.cutWatches();
  await saysStale(/^Disconnected/);
  await plane.revive(0);
  await vi.waitFor(() => expect(tap.requests.slice(from).some(({ wasGone }) => wasGone)).toBe(true), patiently);
}

export async function frozenEtcd({ plane, saysStale }: Rig): Promise<void> {
  plane.freezeEtcd();
  await saysStale(/^Disconnected: etcd does not answer/).finally(() => plane.thawEtcd());
}

export async function cutWatches({ tap, change }: Rig): Promise<void> {
  tap.cutWatches();
  await change();
}

export async function halfALine({ tap, change }: Rig): Promise<void> {
  const before = tap.counts.halved;
  tap.halveWatches();
  await change();
  await vi.waitFor(() => expect(tap.counts.halved).toBeGreaterThan(before), patiently);
}

export async function droppedWatches({ tap, change }: Rig): Promise<void> {
  const from = tap.requests.length;
  tap.dropWatches();
  await change();
  // A check has to find it, since the watches' own ends are over a minute away.
  const isCheck = ({ path }: { path: string }) => path.endsWith('timeoutSeconds=1');
  await vi.waitFor(() => expect(tap.requests.slice(from).some(isCheck)).toBe(true), patiently);
}

export async function expiredToken({ tap, account, change, saysStale }: Rig): Promise<void> {
  const from = tap.requests.length;
  account.expireToken();
  // A token is checked only when a request starts.
  await vi.waitFor(() => expect(tap.requests.slice(from).map(({ status }) => status)).toContain(401), patiently);
  tap.cutWatches();
  await change();
  await saysStale(/^Disconnected: not logged in/);
  account.renewToken();
}

export async function sleepAndResume({ tap, tree, change }: Rig, seconds = 16): Promise<void> {
  const { staleSpells } = await tree.look();
  tree.sleep();
  // A machine wakes on another network, where its old connections lead nowhere.
  tap.dropWatches();
  await change();
  await sleep(seconds * 1000);
  tree.wake();
  await vi.waitFor(async () => expect((await tree.look()).staleSpells).toBeGreaterThan(staleSpells), patiently);
}

/** API Priority and Fairness turns the account away, by a priority level whose one seat is taken. */
export async function throttled({ plane, namespace, tap, account, change, saysStale }: Rig): Promise<void> {
  const common = { apiVersion: 'flowcontrol.apiserver.k8s.io/v1', metadata: { name: namespace } };
  const everything = { verbs: ['*'], apiGroups: ['*'], resources: ['*'], namespaces: ['*'], clusterScope: true };
  const subjects = [{ kind: 'ServiceAccount', serviceAccount: { namespace, name: account.name } }];
  const limited = { nominalConcurrencyShares: 0, borrowingLimitPercent: 0, limitResponse: { type: 'Reject' } };
  const from = tap.requests.length;
  await plane.lab.apply(
    { ...common, kind: 'PriorityLevelConfiguration', spec: { type: 'Limited', limited } },
    {
      ...common,
      kind: 'FlowSchema',
      spec: {
        priorityLevelConfiguration: { name: namespace },
        matchingPrecedence: 2,
        rules: [{ subjects, resourceRules: [everything] }],
      },
    },
  );
  const vacate = new AbortController();
  const client = new ApiClient(resolveEndpoint({ kubeconfig: account.kubeconfig }));
  // A request keeps its seat while the server waits for the rest of its body.
  const takeSeat = () =>
    void client
      .text('/apis/authorization.k8s.io/v1/selfsubjectaccessreviews', {
        write: { method: 'POST', body: '{' },
        headers: { 'content-type': 'application/json', 'content-length': '2' },
        answerWithinMs: 60_000,
        ownConnection: true,
        signal: vacate.signal,
      })
      .catch(() => {});
  try {
    await vi.waitFor(() => (takeSeat(), expect(tap.requests.slice(from).map(({ status }) => status)).toContain(429)), {
      timeout: 30_000,
      interval: 1000,
    });
    tap.cutWatches();
    await change();
    await saysStale(/^Disconnected: API server answers 429/);
  } finally {
    vacate.abort();
  }
  await plane.lab.kubectl(['delete', 'flowschema,prioritylevelconfiguration', namespace]);

  const ofQuotas = tap.requests.slice(from).filter(({ path }) => path.includes('/resourcequotas?'));
  const tooSoon = ofQuotas.filter(
    ({ status, retryAfter, at }, index) => status === 429 && ofQuotas[index + 1]?.at < at + Number(retryAfter) * 1000,
  );
  expect([ofQuotas.some(({ retryAfter }) => retryAfter), tooSoon]).toEqual([true, []]);
}
