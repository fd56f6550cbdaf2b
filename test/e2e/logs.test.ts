import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, type TestContext } from 'vitest';
import { Explorer } from '../../src/app/explorer';
import { DEFAULT_LOG_OPTIONS, type LogHistory, type LogView } from '../../src/protocol/logs';
import { diagnoseJson } from '../harness/cli';
import { attachLab } from '../harness/lab/lab';
import type { Route } from '../harness/lab/routes/route';
import { passOn, startTcpRelay } from '../harness/lab/routes/tcp-relay';
import { waitFor } from '../harness/lab/wait';
import { readView } from '../harness/log-view';
import { deployment, HTTP_PROBE, IMAGE, pod } from '../harness/manifests';
import { checkout, PASSWORD } from '../harness/scenarios/crash';
import { Stage } from '../harness/scenarios/support/stage';
import { startHaproxy, startLifetimeRelay, startNginx, tokenKubeconfig } from '../harness/lab/routes';

const lab = attachLab();
const STREAMING = 'proxy_http_version 1.1; proxy_buffering off;';
const numbers = (count: number, word = 'line') => Array.from({ length: count }, (_, index) => `${word} ${index + 1}`);
/** Numbered lines in bursts of twenty. It slows down, so that a slow test does not overflow the document. */
const counting = (pause: number) =>
  `i=0; while :; do i=$((i+1)); echo "line $i"; [ $((i%20)) = 0 ] && sleep ${pause}; [ $i -gt 4000 ] && sleep 0.1; done`;
const withVolume = (run: string) => ({
  run,
  container: { volumeMounts: [{ name: 'state', mountPath: '/state' }] },
  pod: { volumes: [{ name: 'state', emptyDir: {} }] },
});

/** Each test has its own, so that its pods do not go on writing and crashing beside the others. */
const stageFor = ({ onTestFinished }: TestContext) =>
  Stage.forTest(lab, `logs-${randomUUID().slice(0, 8)}`, onTestFinished);

/** Opens a log as the editor does. Pods that are created afterwards are seen from their first line. */
async function show(
  context: TestContext,
  { namespace }: Stage,
  name: string,
  options: { route?: Route; resources?: string[]; history?: LogHistory } = {},
) {
  const { route, resources = ['*'], history = DEFAULT_LOG_OPTIONS.history } = options;
  const routes = { route: route?.url ?? lab.server };
  const kubeconfig = await tokenKubeconfig(lab, { namespace, routes, resources, verbs: ['get', 'list', 'watch'] });
  const views: LogView[] = [];
  const explorer = new Explorer((event) => event.type === 'log' && views.push(event.view));
  context.onTestFinished(async () => {
    explorer.close();
    await route?.stop();
  });
  await explorer.open({ type: 'cluster', kubeconfig, namespaces: [namespace] });
  const [kind = '', own = ''] = name.split('/');
  await explorer.openLog('log', { object: { kind, namespace, name: own } }, { ...DEFAULT_LOG_OPTIONS, history });
  const now = () => readView(views.at(-1)!);
  return {
    explorer,
    views,
    now,
    focused: () => views.flatMap((view) => (view.focus === undefined ? [] : readView(view).lines[view.focus]))[0],
    until: (check: (log: ReturnType<typeof now>) => boolean) =>
      waitFor(name, () => check(now()) && now(), { timeoutMs: 90_000 }).catch((error: Error) => {
        throw new Error(`${error.message}\n${now().lines.slice(-15).join('\n').slice(0, 3000)}`);
      }),
  };
}

/** A crowded node may answer a stream so late that the log is polled instead. */
const READING = /Following 1 container|every 2 s/;

const has = (lines: string[], pattern: RegExp) => lines.some((line) => pattern.test(line));

// In two groups: these routes cut within seconds, and a crowded node gets no request through them in time.
describe('a followed log that is cut or restarted', () => {
  const cutters = {
    'nginx, when it is quiet': () => startNginx(lab, { location: `${STREAMING} proxy_read_timeout 2s;` }),
    'HAProxy, with a clean end': () => startHaproxy(lab, { mode: 'tcp', settings: 'timeout client 2s' }),
    'a relay, at a fixed age': () => startLifetimeRelay(lab, 2),
  };
  test.concurrent.for(Object.entries(cutters))(
    'has each line once when it is cut by %s',
    async ([by, start], context) => {
      const stage = await stageFor(context);
      const name = `counter-${by.slice(0, 1).toLowerCase()}`;
      const log = await show(context, stage, `Pod/${name}`, { route: await start() });
      await stage.apply(pod(name, { run: counting(by.includes('relay') ? 0.1 : 3) }));
      const { said, markers } = await log.until(
        (now) => has(now.markers, /cut ([3-9]|\d\d) times/) && now.said().length > 40,
      );
      expect(said()).toEqual(numbers(said().length));
      expect(markers.filter((line) => /cut|missing/.test(line))).toHaveLength(1);
    },
  );

  test.concurrent.for(['direct', 'cut'])('has each line once through restarts, on a %s route', async (how, context) => {
    const stage = await stageFor(context);
    const route = how === 'cut' ? await startLifetimeRelay(lab, 3) : undefined;
    const log = await show(context, stage, `Pod/restarts-${how}`, { route });
    // Each run's last line has no newline.
    const run = `i=$(cat /state/i 2>/dev/null || echo 0); for n in $(seq 29); do i=$((i+1)); echo "line $i"; sleep 0.05; done
      i=$((i+1)); echo $i > /state/i; printf "line $i"; exit 3`;
    await stage.apply(
      pod(`restarts-${how}`, withVolume(`while [ ! -e /state/go ]; do sleep 0.2; done; rm /state/go; ${run}`)),
    );
    await log.until((now) => READING.test(now.state));
    // A run waits until the last is read, since the node removes one when the next ends.
    for (const exits of [1, 2, 3]) {
      await waitFor('a run', () => stage.kubectl('exec', `restarts-${how}`, '--', 'touch', '/state/go'), {
        intervalMs: 2000,
      });
      await log.until((now) => now.markers.filter((marker) => /exited/.test(marker)).length >= exits);
    }
    const { said, lines, markers } = log.now();
    expect(said()).toEqual(numbers(said().length));
    const story = lines.filter((line) => !/stream was cut/.test(line));
    const beforeExits = story.flatMap((line, index) => (/exited with code 3/.test(line) ? story[index - 1]! : []));
    expect(beforeExits.slice(0, 3).map((line) => line.slice(9))).toEqual(['line 30', 'line 60', 'line 90']);
    expect(markers.join('\n')).toMatch(/Restart 1 follows[^]*Restart 2 follows/);
    expect(markers.join('\n')).not.toMatch(how === 'cut' ? /missing|unseen/ : /missing|unseen|was cut/);
  });
});

describe('a followed log', () => {
  test.concurrent(
    'says that it is not reading during an outage, and then catches up, also with a run that ended',
    async (context) => {
      const stage = await stageFor(context);
      let route = await startTcpRelay(lab.server, passOn);
      const run = `[ -e /state/stop ] && { echo again; exec sleep 999; }
      i=0; while [ ! -e /state/stop ]; do i=$((i+1)); echo "line $i"; sleep 0.1; done; echo "last was $i"; exit 1`;
      const log = await show(context, stage, 'Pod/outage', { route: { url: route.url, stop: () => route.stop() } });
      await stage.apply(pod('outage', withVolume(run)));
      await log.until((now) => now.said().length > 5 && READING.test(now.state));
      await route.stop();
      await log.until((now) => /Not reading|Disconnected/.test(now.state));
      await stage.kubectl('exec', 'outage', '--', 'sh', '-c', '(sleep 1; touch /state/stop) >/dev/null 2>&1 &');
      await waitFor('the next run', async () => (await stage.kubectl('logs', 'outage')).stdout === 'again\n', {
        intervalMs: 1000,
      });
      expect(log.now().state).toMatch(/Not reading|Disconnected/);
      route = await startTcpRelay(lab.server, passOn, Number(new URL(route.url).port));
      const { said, lines, markers } = await log.until((now) => now.said().includes('again'));
      const count = said().length - 2;
      expect(said(), `It ends: ${lines.slice(-6).join(' | ')}`).toEqual([
        ...numbers(count),
        `last was ${count}`,
        'again',
      ]);
      expect(markers.join('\n')).not.toMatch(/missing/);
    },
  );

  test.concurrent(
    'says where lines may be missing, after a rotation during an outage',
    { tags: 'slow' },
    async (context) => {
      const stage = await stageFor(context);
      let route = await startTcpRelay(lab.server, passOn);
      const log = await show(context, stage, 'Pod/rotated', { route: { url: route.url, stop: () => route.stop() } });
      const wait = (name: string) => `while [ ! -e /tmp/${name} ]; do sleep 0.2; done`;
      const run = `echo before; ${wait('fill')}; head -c 11000000 /dev/zero | tr "\\0" x; echo; ${wait('on')}; echo after; sleep 999`;
      await stage.apply(pod('rotated', { run }));
      await log.until((now) => now.said().includes('before'));
      await route.stop();
      await stage.kubectl('exec', 'rotated', '--', 'touch', '/tmp/fill');
      // The kubelet may rotate before the filling ends, and the new file then starts with the rest of it.
      await waitFor(
        'the rotation',
        async () => /^x*\n?$/.test((await stage.kubectl('logs', 'rotated', '--limit-bytes=9')).stdout),
        { intervalMs: 1000 },
      );
      await stage.kubectl('exec', 'rotated', '--', 'touch', '/tmp/on');
      route = await startTcpRelay(lab.server, passOn, Number(new URL(route.url).port));
      const { lines, said } = await log.until((now) => now.said().includes('after'));
      expect(said().filter((line) => !/^(?:x|$)/.test(line))).toEqual(['before', 'after']);
      expect(lines.at(-said().length - 1)).toMatch(/^── Lines of rotated\/app may be missing here/);
    },
  );

  test.concurrent('is polled behind a proxy that buffers', async (context) => {
    const stage = await stageFor(context);
    await stage.apply(pod('held', { run: 'i=0; while :; do i=$((i+1)); echo "line $i"; sleep 1; done' }));
    await stage.kubectl('wait', '--for=condition=Ready', 'pod/held', '--timeout=90s');
    const log = await show(context, stage, 'Pod/held', { route: await startNginx(lab) });
    const before = (await log.until((now) => /every 2 s/.test(now.state))).said().length;
    const { said } = await log.until((now) => now.said().length > before + 2);
    expect(said()).toEqual(numbers(said().length));
  });

  test.concurrent('makes no more requests once it is closed', async (context) => {
    const stage = await stageFor(context);
    const file = join(lab.stateDir, 'log-requests.txt');
    const route = await startNginx(lab, { location: `${STREAMING} proxy_read_timeout 2s; access_log ${file};` });
    const requests = async () => (await readFile(file, 'utf8')).match(/closed\/log\?/g)?.length;
    const log = await show(context, stage, 'Pod/closed', { route });
    await stage.apply(pod('closed', { run: 'echo once; sleep 999' }));
    await log.until((now) => has(now.markers, /cut \d+ times/) && now.state.includes('Following'));
    log.explorer.closeLog('log');
    // nginx writes a request down when it ends.
    await sleep(1000);
    const atClose = [await requests(), log.views.length];
    expect(atClose[0]).toBeGreaterThan(2);
    await sleep(5000);
    expect([await requests(), log.views.length]).toEqual(atClose);
  });

  test.concurrent(
    "opens at the new revision's crash, with the old pods merged in by time, and new pods join",
    async (context) => {
      const stage = await stageFor(context);
      await stage.rollOut(checkout('10'));
      await stage.apply(checkout('1O'));
      await waitFor(
        'a restart',
        async () => JSON.stringify(await stage.get('pods', '-l', 'app=checkout')).includes('lastState":{"t'),
        { intervalMs: 1000 },
      );
      const log = await show(context, stage, 'Deployment/checkout');
      await log.until(() => log.focused() !== undefined);
      expect(log.focused()).toMatch(/^(?:\w{5} )?\d\d:\d\d:\d\d FATAL config: cannot parse "1O"/);
      // The crash is shown without waiting long for the other pods.
      await log.until((now) => now.pods().size === 3);
      const times = log.explorer.logToSave('log').match(/(?<=^\[pod\/checkout-\S+\/app\] )\S+/gm)!;
      expect(times).toEqual(times.toSorted());
      await stage.apply(checkout('12'));
      await log.until((now) => now.pods().size === 5 && has(now.markers, /its pod was deleted/));
      expect(log.views.map(({ text }) => text).join()).not.toContain(PASSWORD);
    },
  );

  test.concurrent('keeps the fatal line at the end of a wide log, as a diagnosis does', async (context) => {
    const stage = await stageFor(context);
    const fatal = 'FATAL ledger: schema 41 is newer than this build';
    const run = `wide=$(seq -s ' ' 1500); for i in $(seq 520); do echo "row $i $wide"; done; echo "${fatal}"; exit 1`;
    await stage.apply(pod('wide', { run, pod: { restartPolicy: 'Never' } }));
    await stage.kubectl('wait', '--for=jsonpath={.status.phase}=Failed', 'pod/wide', '--timeout=90s');
    const { findings } = await diagnoseJson('-n', stage.namespace);
    expect(JSON.stringify(findings)).toContain(fatal);
    const log = await show(context, stage, 'Pod/wide');
    const { said } = await log.until((now) => has(now.markers, /exited with code 1/));
    expect(said().at(-1)).toBe(fatal);
  });

  test.concurrent('explains why it is empty', async (context) => {
    const stage = await stageFor(context);
    const livenessProbe = { httpGet: { port: 9090 }, periodSeconds: 1 };
    await stage.apply(
      deployment('killed', { run: 'exec sleep 999', container: { livenessProbe, readinessProbe: HTTP_PROBE } }),
      deployment('unpulled', { container: { image: `${lab.registry}/app:404` } }),
    );
    const killed = await show(context, stage, 'Deployment/killed');
    await killed.until((now) => has(now.markers, /code 137.*: killed by its liveness probe/));
    const { said } = await killed.until((now) =>
      has(now.markers, /No lines from killed-\S+ The liveness probe \(HTTP :9090\/\) kills/),
    );
    expect(said()).toEqual([]);
    await killed.until((now) => has(now.marks, /^cause probe\.\S+: ── killed-\S+ exited with code 137/));
    const unpulled = await show(context, stage, 'Deployment/unpulled');
    await unpulled.until((now) => has(now.markers, /No lines from unpulled-\S+ .*app:404/));
  });

  test.concurrent('marks a crash that begins while it is followed, in each run', async (context) => {
    const stage = await stageFor(context);
    const fatal = 'FATAL ledger: schema 41 is newer than this build';
    const run = `echo serving; until [ -e /state/go ]; do sleep 0.2; done; sleep 2; echo "$(date +%T) ${fatal}"; exit 1`;
    await stage.apply(pod('late', withVolume(run)));
    const log = await show(context, stage, 'Pod/late');
    expect((await log.until((now) => now.said().includes('serving'))).marks).toEqual([]);
    await stage.kubectl('exec', 'late', '--', 'touch', '/state/go');
    await log.until(
      (now) => now.marks.filter((mark) => /^cause container.crash: \S+ FATAL ledger/.test(mark)).length > 1,
    );
  });

  test.concurrent('says so when logs are forbidden', async (context) => {
    const stage = await stageFor(context);
    await stage.apply(pod('private', { run: 'echo hello; sleep 999' }));
    const log = await show(context, stage, 'Pod/private', { resources: ['pods'] });
    const { markers } = await log.until((now) => now.state.includes('Forbidden'));
    expect(markers.slice(1)).toEqual([
      `── Forbidden: reading logs needs "get" on pods/log in namespace ${stage.namespace}.`,
    ]);
  });

  test.concurrent('resolves addresses, and keeps up with their endpoints', async (context) => {
    const stage = await stageFor(context);
    const spec = { selector: { app: 'store' }, ports: [{ port: 2379, targetPort: 8080 }] };
    await stage.apply({ apiVersion: 'v1', kind: 'Service', metadata: { name: 'store' }, spec });
    const address = `${(await stage.get('service', 'store')).spec.clusterIP}:2379`;
    await stage.apply(pod('caller', { run: `echo "dial tcp ${address}: connection refused"; sleep 999` }));
    const log = await show(context, stage, 'Pod/caller');
    const { addresses } = await log.until((now) => now.addresses.length > 0);
    expect(addresses).toEqual([`${address} → Service store, 0 ready endpoints`]);
    await stage.apply(deployment('store'));
    await log.until((now) => now.addresses[0] === `${address} → Service store, 1 ready endpoint`);
  });
});

// These two come after the others, whose timing they would disturb.
test('a flood is bounded, a huge line is clipped, and escape codes are removed', async (context) => {
  const stage = await stageFor(context);
  const log = await show(context, stage, 'Pod/flood');
  const run = `echo waiting; until [ -e /tmp/go ]; do sleep 0.1; done; seq 100000 | sed "s/^/line /"
    head -c 3000000 /dev/zero | tr "\\0" x; echo; sleep 1; printf "\\033[31mred\\033[0m\\a\\n" >&2; sleep 999`;
  await stage.apply(pod('flood', { run }));
  // A follower that came late would start from the last lines, and have nothing to drop.
  await log.until((now) => now.said().includes('waiting'));
  await stage.kubectl('exec', 'flood', '--', 'touch', '/tmp/go');
  const { said, markers } = await log.until((now) => now.said().includes('red'));
  const kept = said().slice(0, -2);
  expect(kept.length).toBeGreaterThan(7000);
  expect(kept).toEqual(numbers(100_000).slice(-kept.length));
  expect(said().at(-2)).toBe(`${'x'.repeat(3999)}…`);
  expect(markers[1]).toMatch(/earlier lines were dropped. This keeps the last 10,000 lines or 1 MB/);
  expect(Math.max(...log.views.map(({ lineIds }) => lineIds.length))).toBeLessThan(10_010);
});

test(
  'goes back to earlier lines, a time and the previous run, and takes in a debug container',
  { tags: 'slow' },
  async (context) => {
    const stage = await stageFor(context);
    const run = `[ -e /state/ran ] || { touch /state/ran; echo first run; exit 0; }
      seq 9000 | sed "s/^/line /"; sleep 2; seq 9001 14000 | sed "s/^/line /"; exec sleep 999`;
    await stage.apply(pod('long', withVolume(run)));
    const log = await show(context, stage, 'Pod/long');
    await log.until((now) => now.said().includes('line 14000'));
    const goTo = async (history: LogHistory, check: Parameters<typeof log.until>[0]) => {
      log.explorer.closeLog('log');
      log.views.length = 0;
      const object = { kind: 'Pod', namespace: stage.namespace, name: 'long' };
      await log.explorer.openLog('log', { object }, { ...DEFAULT_LOG_OPTIONS, history });
      return log.until(check);
    };
    const previous = await goTo({ type: 'previous' }, (now) => READING.test(now.state));
    expect(previous.said()).toEqual(['first run', ...numbers(14_000).slice(-500)]);
    expect(log.focused()).toMatch(/ first run$/);

    const since = await goTo({ type: 'since', time: Date.now() - 3_600_000 }, (now) => now.state.includes('ends at'));
    expect(since.said().slice(0, 7001)).toEqual(['first run', ...numbers(7000)]);
    await goTo({ type: 'since', time: log.views.at(-1)!.laterFrom! }, (now) =>
      now.said().includes(since.said().at(-1)!),
    );

    const latest = await goTo({ type: 'earlier' }, (now) => now.said().includes('line 14000'));
    expect(latest.said().length).toBeGreaterThan(7000);
    const until = log.views.at(-1)!.earlierUntil ?? Date.now();
    const earlier = await goTo({ type: 'earlier', until }, (now) => now.state.includes('ends at'));
    expect(earlier.said()).toContain(latest.said().find((line) => line.startsWith('line')));

    await goTo({ type: 'recent' }, (now) => READING.test(now.state));
    await stage.kubectl(
      'debug',
      'long',
      `--image=${IMAGE}`,
      '--container=peek',
      '--profile=baseline',
      '--',
      'echo',
      'looking',
    );
    await log.until((now) => has(now.lines, /^peek \S+ looking$/));
  },
);
