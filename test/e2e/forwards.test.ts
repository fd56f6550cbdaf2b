import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { openPanel } from '../harness/fixing';
import { network } from '../harness/lab/description';
import { attachLab } from '../harness/lab/lab';
import { startNginx } from '../harness/lab/routes';
import { deployment, HTTP_PROBE, pod, service } from '../harness/manifests';
import { openPods, WAYS } from '../harness/pods';
import { soundNginx, UNBUFFERED } from '../harness/routes';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
const soon = { timeout: 60_000, interval: 250 };
const SIZE = 4_000_000;
let stage: Stage;

const get = async (port: number, path = '') => (await fetch(`http://127.0.0.1:${port}/${path}`)).text();
const dial = (port: number, host = '127.0.0.1') => connect({ port, host, allowHalfOpen: true });

beforeAll(async () => {
  stage = await Stage.create(lab, 'forwards');
  const container = { readinessProbe: HTTP_PROBE, ports: [{ name: 'http', containerPort: 8080 }] };
  const serve = 'hostname > /tmp/index.html; exec httpd -f -p 8080 -h /tmp';
  const tools = `seq 300000 > /tmp/big; nc -ll -p 7000 -e cat & nc -ll -p 7001 -e sh -c 'head -c ${SIZE} | sha256sum' & ${serve}`;
  // As a server that shuts down gracefully, it stops listening and finishes what it has.
  const graceful = `hostname > /tmp/index.html; httpd -f -p 8080 -h /tmp & trap 'kill $!; sleep 5' TERM; wait`;
  await stage.apply(pod('tools', { run: tools, container }), service('web', 'http'));
  await stage.rollOut(deployment('web', { run: graceful, container, pod: { terminationGracePeriodSeconds: 5 } }));
  await stage.kubectl('wait', '--for=condition=Ready', 'pod/tools', '--timeout=110s');
});
afterAll(() => lab.deleteNamespace('forwards'));

describe.concurrent('a forward', () => {
  test.for(WAYS)('carries large bodies both ways, on loopback only, until it is stopped, %s', async (way, context) => {
    const { expect } = context;
    const { forwards, ref, state, logged } = await openPods(stage, context, { way });
    const down = await forwards.startForward({ target: ref('Pod/tools'), port: 8080 }, []);
    expect((await get(down.localPort, 'big')).split('\n')).toHaveLength(300_001);
    const up = await forwards.startForward({ target: ref('Pod/tools'), port: 7001 }, []);
    const [body, socket] = [randomBytes(SIZE), dial(up.localPort)];
    socket.write(body);
    expect(await text(socket)).toContain(createHash('sha256').update(body).digest('hex'));
    await expect(once(dial(down.localPort, network.nodeIp), 'connect')).rejects.toThrow('ECONNREFUSED');

    const held = dial(up.localPort);
    await once(held, 'connect');
    await sleep(200);
    forwards.stopForward(up.id);
    await text(held).catch(() => {});
    expect(state.forwards).toMatchObject([{ port: 8080, pod: 'tools' }]);
    expect(logged.at(-1)).toBe(`stopped forwarding 127.0.0.1:${up.localPort} to port 7001 of Pod forwards/tools`);
  });

  test('survives a reset connection and an idle cut, and names the cut', async (context) => {
    const { expect } = context;
    const route = await soundNginx(lab, { location: 'proxy_read_timeout 8s;' });
    const { forwards, ref, state } = await openPods(stage, context, { route });
    const { localPort } = await forwards.startForward({ target: ref('Pod/tools'), port: 7000 }, []);
    const echoing = async () => {
      const socket = dial(localPort);
      socket.write('ping');
      expect(String(await once(socket, 'data'))).toBe('ping');
      return socket;
    };
    (await echoing()).resetAndDestroy();
    await expect(text(await echoing())).rejects.toThrow('ECONNRESET');
    expect(state.forwards[0].trouble).toMatch(/\[stream.idle-timeout\] In nginx: .*proxy_read_timeout/);
    const next = await echoing();
    await sleep(10_000);
    expect(String(await once(next.end('again'), 'data'))).toBe('again');
  });

  test('says why it carries nothing', async (context) => {
    const { expect } = context;
    const direct = await openPods(stage, context);
    const closed = await direct.forwards.startForward({ target: direct.ref('Pod/tools'), port: 9 }, []);
    await expect(get(closed.localPort)).rejects.toThrow('fetch failed');
    expect(direct.state.forwards[0].trouble).toBe('Nothing listens on port 9 in pod tools.');
    const start = (target: string, port: number, localPort?: number, readOnly: string[] = []) =>
      direct.forwards.startForward({ target: direct.ref(target), port, localPort }, readOnly);
    await expect(start('Service/web', 8080)).rejects.toThrow('Service forwards/web has no TCP port 8080.');
    await expect(start('Pod/tools', 80, closed.localPort)).rejects.toThrow('EADDRINUSE');
    await expect(start('Pod/tools', 80, undefined, ['lab'])).rejects.toThrow('read-only');

    const stripped = await openPods(stage, context, { route: await startNginx(lab, { location: UNBUFFERED }) });
    const { localPort } = await stripped.forwards.startForward({ target: direct.ref('Pod/tools'), port: 8080 }, []);
    await expect(get(localPort)).rejects.toThrow('fetch failed');
    expect(stripped.state.forwards[0].trouble).toContain('[stream.upgrade-refused]');
  });
});

test('a forward serves every request through Restart, Scale and Delete Pod, each previewed and followed', async (context) => {
  const { expect, onTestFinished } = context;
  const { forwards, ref } = await openPods(stage, context);
  const target = ref('Deployment/web');
  expect(await forwards.portsOf(target)).toEqual([
    { target, port: 8080, name: 'http' },
    { target: ref('Service/web'), port: 80 },
  ]);
  const { localPort } = await forwards.startForward({ target: ref('Service/web'), port: 80 }, []);
  const answers = [await get(localPort)];
  const done = new AbortController();
  onTestFinished(() => done.abort());
  const asking = (async () => {
    for (let left = 2000; left > 0 && !done.signal.aborted; left--, await sleep(100))
      answers.push(await get(localPort).catch(String));
  })();
  const panel = await openPanel(target, onTestFinished);
  const carryOut = async (request: Parameters<typeof panel.preview>[0], command: RegExp, outcome: RegExp) => {
    const preview = await panel.preview(request);
    expect([preview.state, preview.commands[0].join(' ')]).toEqual(['ready', expect.stringMatching(command)]);
    expect(await panel.apply()).toBeUndefined();
    await panel.until(
      `${outcome}`,
      ({ repairs: [{ id, headline, text: said }] }) => id === preview.id && outcome.test(`${headline}: ${said}`),
    );
  };
  const served = () => [...new Set(answers)];

  await carryOut(
    { type: 'restart', target },
    /rollout restart deployment\/web$/,
    /^Done: web has 1\/1 updated and 1 available/,
  );
  expect(served()).toHaveLength(2);
  await carryOut(
    { type: 'deletePod', target: ref(`Pod/${served()[1].trim()}`) },
    /delete pod web-/,
    /Watching that it stays so/,
  );
  await expect.poll(served, soon).toHaveLength(3);
  await carryOut({ type: 'scale', target, replicas: 2 }, /--replicas=2$/, /Watching that it stays so/);
  done.abort();
  await asking;
  expect(served()).toEqual(Array.from({ length: 3 }, () => expect.stringMatching(/^web-/)));
  expect([(await stage.get('deployment', 'web')).status.availableReplicas, panel.states]).toEqual([
    2,
    expect.not.arrayContaining(['failed']),
  ]);
});
