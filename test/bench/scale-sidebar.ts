// The built cluster worker, asked for rows as the sidebar asks. VS Code's own drawing is not in these figures.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MessageChannel, type Worker } from 'node:worker_threads';
import { WorkerClient } from '../../src/extension/engine/worker-client';
import { ROOT_ID, STREAMS_ID, type Row } from '../../src/protocol/tree';
import { checkout } from '../harness/lab/system/paths';
import { waitFor } from '../harness/lab/wait';
import { PODS_EACH, type LargeCluster } from '../harness/large-cluster';

const CHANGES_PER_SECOND = 200;
const DEPLOYMENTS = 500;
const MAX_IN_FLIGHT = 40;
/** Every tenth change goes to a pod whose row is open. */
const SEEN_EVERY = 10;

/** Each change gives a pod a new restart count, which its row shows. */
export function startChurn(cluster: LargeCluster, perSecond: number, onChanged?: (restarts: number) => void) {
  const started = performance.now();
  let [sent, done] = [0, 0];
  async function change(serial: number) {
    const isSeen = serial % SEEN_EVERY === 0;
    const index = isSeen ? 0 : 1 + (serial % (DEPLOYMENTS - 1));
    if (isSeen) onChanged?.(serial);
    await cluster.setRestarts(index, Math.floor(serial / (isSeen ? SEEN_EVERY : DEPLOYMENTS)) % PODS_EACH, serial);
    done++;
  }
  const timer = setInterval(() => {
    while (sent < ((performance.now() - started) / 1000) * perSecond && sent - done < MAX_IN_FLIGHT)
      void change(++sent);
  }, 10);
  return {
    /** Gives the rate that the server took. */
    async stop() {
      clearInterval(timer);
      await waitFor('the last changes', () => done === sent, { intervalMs: 10 });
      return Math.round(done / ((performance.now() - started) / 1000));
    },
  };
}

/** Of the objects that are alive. Taking a snapshot collects the garbage. */
async function heapMebibytes(worker: Worker): Promise<number> {
  const chunks: Buffer[] = [];
  for await (const chunk of await worker.getHeapSnapshot()) chunks.push(chunk);
  const text = Buffer.concat(chunks);
  const { snapshot, nodes } = JSON.parse(
    `${text.subarray(0, text.indexOf('"edges"')).toString().replace(/,\s*$/, '')}}`,
  );
  const fields: string[] = snapshot.meta.node_fields;
  let bytes = 0;
  for (let at = fields.indexOf('self_size'); at < nodes.length; at += fields.length) bytes += nodes[at];
  return Math.round(bytes / 2 ** 20);
}

export async function measureSidebar(
  cluster: LargeCluster,
  { idleSeconds, churnSeconds }: { idleSeconds: number; churnSeconds: number },
) {
  const start = performance.now();
  const shownAt = new Map<number, number>();
  const expanded = new Set<string>();
  let [firstRowsMs, loadedMs] = [0, 0];
  const expand = async (id: string) => draw(await client.call('rows', id));
  function draw(rows: Row[]) {
    for (const { id, type, label, description, children } of rows) {
      if (type === 'rollout') firstRowsMs ||= performance.now() - start;
      const restarts = Number(/(\d+) restart/.exec(description)?.[1]);
      if (type === 'pod' && !shownAt.has(restarts)) shownAt.set(restarts, performance.now());
      const isOpen = children === 'open' || /^(?:team-[0-4]|service-0)$/.test(label);
      if (isOpen && !expanded.has(id)) void expand(id);
      if (isOpen) expanded.add(id);
    }
  }
  const { port1: port } = new MessageChannel();
  let worker!: Worker;
  process.once('worker', (each) => (worker = each));
  const client = new WorkerClient(
    join(checkout, 'dist/worker.js'),
    (event) => {
      if (event.type === 'rows') for (const { rows } of event.changes) draw(rows);
      if (event.type === 'summary' && event.summary.state === 'live') loadedMs ||= performance.now() - start;
    },
    (error) => console.error(error),
    {
      workerData: { job: 'cluster', login: { editor: { noProxy: [], folders: [], isTrusted: true }, port } },
      transferList: [port],
    },
  );
  try {
    await client.call('open', { type: 'cluster', kubeconfig: cluster.lab.kubeconfig, namespaces: [] });
    await Promise.all([expand(ROOT_ID), expand(STREAMS_ID)]);
    await waitFor('the sidebar to load', () => loadedMs > 0, { timeoutMs: 180_000 });

    // V8 collects the garbage of loading, once, some 20 s later.
    await sleep(Math.min(idleSeconds, 40) * 1000);
    const before = process.cpuUsage();
    await sleep(idleSeconds * 1000);
    const { user, system } = process.cpuUsage(before);

    const changedAt = new Map<number, number>();
    const churn = startChurn(cluster, churnSeconds && CHANGES_PER_SECOND, (serial) =>
      changedAt.set(serial, performance.now()),
    );
    await sleep(churnSeconds * 1000);
    const changesPerSecond = await churn.stop();
    await sleep(3000);
    const delays = [...changedAt].map(([serial, at]) => (shownAt.get(serial) ?? Infinity) - at).sort((a, b) => a - b);
    return {
      firstRowsMs: Math.round(firstRowsMs),
      loadedMs: Math.round(loadedMs),
      idlePercent: Number(((user + system) / (idleSeconds * 10_000)).toFixed(2)),
      changesPerSecond,
      p95Ms: Math.round(delays[Math.floor(delays.length * 0.95)]),
      heapMebibytes: await heapMebibytes(worker),
    };
  } finally {
    client.dispose();
  }
}
