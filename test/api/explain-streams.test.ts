import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { parse } from 'yaml';
import { explainText } from '../../src/core/engine/explain';
import { attachLab } from '../harness/lab/lab';
import { run } from '../harness/lab/system/run';
import { programPath } from '../harness/lab/tools/install';
import { kubernetes } from '../harness/lab/tools/packages';
import { probeStage } from '../harness/probing';
import { startHaproxy, startNginx, type Route } from '../harness/lab/routes';

const lab = attachLab();
const UNBUFFERED = 'proxy_http_version 1.1; proxy_buffering off;';
const WAIT = 'wait --for=condition=Ready pod/sample --timeout=11s -v=6';
const hasCurl = (await run('sh', ['-c', 'command -v curl'], { check: false })).code === 0;
let stage: Awaited<ReturnType<typeof probeStage>>;

beforeAll(async () => {
  stage = await probeStage(lab, 'explained', ['pods'], ['list', 'watch', 'get']);
});
afterAll(() => stage?.stop());

/** Runs a program with both its outputs in order, and explains what a terminal would show. */
async function explainRun(program: string, args: string[]) {
  const { stdout } = await run('sh', ['-c', 'exec "$@" 2>&1', 'sh', program, ...args], {
    check: false,
    timeoutMs: 40_000,
  });
  const { findings } = explainText(stdout).report;
  return { causes: findings.map(({ cause }) => cause), seconds: findings[0]?.measured?.seconds, stdout };
}

async function kubectl(route: Promise<Route>, args: string) {
  const kubeconfig = stage.kubeconfigFor(await route);
  return explainRun(programPath(kubernetes, 'kubectl'), ['--kubeconfig', kubeconfig, ...args.split(' ')]);
}

async function curl(starting: Promise<Route>, ...flags: string[]) {
  const route = await starting;
  const { token } = parse(readFileSync(stage.kubeconfigFor(route), 'utf8')).users[0].user;
  const url = `${route.url}/api/v1/namespaces/explained/pods?watch=true&timeoutSeconds=8`;
  return explainRun('curl', ['-kv', '-o', '/dev/null', '-H', `Authorization: Bearer ${token}`, ...flags, url]);
}

const healthy = () => startNginx(lab, { location: UNBUFFERED });
const impatient = () => startNginx(lab, { location: `${UNBUFFERED} proxy_read_timeout 3s;` });

describe.concurrent('kubectl', () => {
  test('a healthy route gives no finding', async ({ expect }) => {
    expect(await kubectl(healthy(), WAIT)).toMatchObject({ causes: [], stdout: expect.stringContaining('watch=true') });
  });

  test('one cut by nginx is a cut', async ({ expect }) => {
    expect(await kubectl(impatient(), 'get pods -w -v=7')).toMatchObject({ causes: ['stream.cut'] });
  });

  test('cuts by nginx, and clean ends by HAProxy, give the timeout', async ({ expect }) => {
    const routes = [impatient(), startHaproxy(lab, { mode: 'http', settings: 'timeout server 3s' })];
    for (const told of await Promise.all(routes.map((route) => kubectl(route, WAIT))))
      expect(told).toMatchObject({ causes: ['stream.idle-timeout'], seconds: 3 });
  });

  test('its own deadline is not blamed on the route', async ({ expect }) => {
    const told = await kubectl(healthy(), 'get pods -w -v=6 --request-timeout=4s');
    expect(told).toMatchObject({ causes: ['stream.client-timeout'], seconds: 4 });
  });

  test('headers that nginx holds on HTTP/2 are a stall', async ({ expect }) => {
    const route = startNginx(lab, { http2: true, location: UNBUFFERED });
    const kubeconfig = stage.kubeconfigFor(await route);
    const program = ['HTTP2_READ_IDLE_TIMEOUT_SECONDS=8', programPath(kubernetes, 'kubectl')];
    const told = await explainRun('env', [...program, '--kubeconfig', kubeconfig, ...WAIT.split(' ')]);
    expect(told).toMatchObject({ causes: ['stream.http2-stall'], seconds: 8 });
  });
});

describe.runIf(hasCurl).concurrent('curl', () => {
  test('a watch that runs its time gives no finding', async ({ expect }) => {
    expect(await curl(healthy())).toMatchObject({ causes: [], stdout: expect.stringContaining('left intact') });
  });

  test('its meter gives the age of a cut', async ({ expect }) => {
    const { causes, seconds } = await curl(impatient());
    expect([causes, [3, 4].includes(seconds ?? 0)]).toEqual([['stream.cut'], true]);
  });

  test('headers that come with the end are buffering', async ({ expect }) => {
    expect(await curl(startNginx(lab), '-s', '--trace-time')).toMatchObject({ causes: ['stream.buffered'] });
  });
});
