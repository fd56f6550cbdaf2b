// `npm run bench`: how soon a pipeline learns that a rollout is done, beside kubectl; and how soon a probe is sure.
import { LiveSource } from '../../src/app/live-source';
import { resolveEndpoint } from '../../src/cluster/auth/kubeconfig';
import { watchglass } from '../harness/cli';
import { attachLab, type Lab } from '../harness/lab/lab';
import { startControlPlane, startDroppingRoute, startNginx } from '../harness/lab/routes';
import { programPath } from '../harness/lab/tools/install';
import { kubernetes } from '../harness/lab/tools/packages';
import { waitFor } from '../harness/lab/wait';
import { probeStage } from '../harness/probing';
import { soundNginx, stallingNginx } from '../harness/routes';
import { FAULTY_ROUTES, waitingRollout, whileWaiting } from '../harness/waiting-rollout';
import { runToEnd } from '../scripts/support/shutdown';

const NS = 'bench';
const LIMIT_SECONDS = 75;
const STATUS_WITHIN_SECONDS = 3;
const VERDICT_WITHIN_SECONDS = 5;
const GREY_WITHIN_SECONDS = 15;
type Stage = Awaited<ReturnType<typeof probeStage>>;

/** Both programs wait on one Deployment, through one route, at the same time. */
async function race(lab: Lab, kubeconfig: string, name: string, isDoneAlready: boolean) {
  const { finish } = await waitingRollout(lab, NS, name);
  if (isDoneAlready) await finish();
  const args = ['rollout', 'status', `deploy/${name}`, '--kubeconfig', kubeconfig];
  let finished: Promise<unknown> | undefined;
  let started = 0;
  const { promise: bothWaiting, resolve } = deferred();
  const truth = async () => {
    if (isDoneAlready) return;
    if (++started === 2) resolve();
    await bothWaiting;
    await (finished ??= finish());
  };
  const wait = (...program: string[]) =>
    whileWaiting([...program, ...args], isDoneAlready ? 0 : 3000, truth, LIMIT_SECONDS * 1000);
  return { ours: wait(process.execPath, 'dist/cli.js'), theirs: wait(programPath(kubernetes, 'kubectl')) };
}

function deferred() {
  let resolve = () => {};
  const promise = new Promise<void>((done) => (resolve = done));
  return { promise, resolve };
}

async function rolloutStatus(lab: Lab, stage: Stage): Promise<boolean> {
  const rows = [];
  for (const [route, start] of Object.entries(FAULTY_ROUTES)) {
    const { ours, theirs } = await race(
      lab,
      stage.kubeconfigFor(await start(lab)),
      `r${rows.length}`,
      route.includes('stall'),
    );
    // kubectl is left to hang while the next route is measured.
    rows.push({ route, ours: await ours, theirs });
  }
  console.log('\nSeconds from the end of a rollout to the end of rollout status');
  const table = [];
  for (const { route, ours, theirs } of rows) {
    const { code, lateSeconds } = await theirs;
    const kubectl = `${code === 0 ? '' : 'over '}${lateSeconds.toFixed(1)}`;
    const ratio = lateSeconds > 1 ? (ours.lateSeconds / lateSeconds).toFixed(2) : 'both prompt';
    table.push({ route, watchglass: ours.lateSeconds.toFixed(1), kubectl, ratio });
  }
  console.table(table);
  return rows.every(({ ours }) => ours.code === 0 && ours.lateSeconds <= STATUS_WITHIN_SECONDS);
}

async function probeTimes(lab: Lab, stage: Stage): Promise<boolean> {
  const cases = [
    ['stream.buffered', '5s', () => startNginx(lab, {})],
    ['stream.http2-stall', '5s', () => stallingNginx(lab)],
    ['stream.idle-timeout', '65s', () => soundNginx(lab)],
  ] as const;
  const table = [];
  for (const [cause, duration, start] of cases) {
    const kubeconfig = stage.kubeconfigFor(await start());
    const began = performance.now();
    const { stdout, stderr } = await watchglass([
      'probe',
      '--kubeconfig',
      kubeconfig,
      '--duration',
      duration,
      '--json',
    ]);
    const verdictAt = parseFloat(stderr.split('\n').find((line) => line.includes(`[${cause}]`)) ?? '');
    const endedAt = Math.round((performance.now() - began) / 100) / 10;
    table.push({
      cause,
      duration,
      verdictAt,
      endedAt,
      measured: JSON.parse(stdout).findings[0]?.measured?.seconds ?? '',
    });
  }
  console.log('\nSeconds from the start of watchglass probe');
  console.table(table);
  return (
    table.slice(0, 2).every(({ verdictAt }) => verdictAt <= VERDICT_WITHIN_SECONDS) &&
    Math.abs(table[2].measured - 60) <= 1
  );
}

/** Drops all traffic just after a heartbeat, which is the worst moment. */
async function greying(lab: Lab, stage: Stage): Promise<boolean> {
  const route = await startDroppingRoute(lab, {});
  const source = new LiveSource(resolveEndpoint({ kubeconfig: stage.kubeconfigFor(route) }), [NS], () => {});
  await waitFor('the first lists', () => source.contact().state === 'live', { intervalMs: 10 });
  await route.dropAll();
  const began = performance.now();
  await waitFor('the tree to grey', () => source.contact().state === 'lost', { intervalMs: 10 }).finally(() =>
    source.close(),
  );
  const seconds = (performance.now() - began) / 1000;
  console.log(`\nWith traffic dropped, the tree is stale after ${seconds.toFixed(1)} s`);
  return seconds <= GREY_WITHIN_SECONDS;
}

void runToEnd(async () => {
  const plane = await startControlPlane(attachLab(), { servers: 1 });
  const stage = await probeStage(plane.lab, NS, ['*'], ['get', 'list', 'watch']);
  try {
    const met = [
      await rolloutStatus(plane.lab, stage),
      await probeTimes(plane.lab, stage),
      await greying(plane.lab, stage),
    ];
    console.log(met.every(Boolean) ? 'Every target is met.' : 'A target was missed.');
    return met.every(Boolean) ? 0 : 1;
  } finally {
    await stage.stop();
    await plane.stop();
  }
});
