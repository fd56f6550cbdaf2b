import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, test, vi } from 'vitest';
import { cleanBill } from '../../src/core/report/probe';
import { watchglass } from '../harness/cli';
import { startTap } from '../harness/faults/tap';
import { attachLab } from '../harness/lab/lab';
import { isAbout, probeStage } from '../harness/probing';
import { soundNginx, stallingNginx, UNBUFFERED, UPGRADE } from '../harness/routes';
import { startDroppingRoute, startHaproxy, startLifetimeRelay, startNginx, startSlowLink } from '../harness/lab/routes';

// A test's time includes the wait for its turn to connect.
vi.setConfig({ testTimeout: 300_000 });

const lab = attachLab();
const DURATION = 9;
let stage: Awaited<ReturnType<typeof probeStage>>;
const haproxy = (mode: 'tcp' | 'http', settings: string) => startHaproxy(lab, { mode, settings });
const words = (finding: any) => [finding.summary, ...finding.evidence.map((evidence: any) => evidence.text)].join('\n');
const settingsFor = (finding: any, product: string, index = 0) =>
  finding.fixes.filter(({ title }: any) => title.includes(` ${product}:`))[index].settings;

beforeAll(async () => {
  stage = await probeStage(lab, 'probe');
});
afterAll(async () => {
  await stage.stop();
  await lab.deleteNamespace('probe');
});

describe.concurrent('a healthy route', () => {
  test.concurrent.for<[string, () => any]>([
    ['direct', () => undefined],
    ['through nginx', () => soundNginx(lab)],
    ['through HAProxy, as TCP', () => haproxy('tcp', '')],
    ['through HAProxy, as HTTP', () => haproxy('http', '')],
    ['over a link of 400 ms', () => startSlowLink(lab, { delayMs: 200 })],
  ])('%s', async ([, start], { expect }) => {
    const { causes, gaps, record, findings } = await stage.run(await start(), DURATION);
    expect({ causes, gaps }).toEqual({ causes: [], gaps: [] });
    expect(cleanBill(record, findings)).toBe('Watches are healthy: they stayed open for the whole 9 s test.');
    expect(record.route?.protocols).toEqual(['http/1.1', 'h2']);
  });
});

describe.concurrent('a timeout is measured, and placed', () => {
  test.concurrent.for<[string, () => any, string, RegExp]>([
    [
      'nginx',
      () => soundNginx(lab, { location: 'proxy_read_timeout 5s;' }),
      'stream.idle-timeout',
      /at the HTTP level/,
    ],
    ['HAProxy’s server timeout', () => haproxy('tcp', 'timeout server 5s'), 'stream.idle-timeout', /at the TCP level/],
    [
      'HAProxy’s client timeout, which ends cleanly',
      () => haproxy('tcp', 'timeout client 5s'),
      'stream.idle-timeout',
      /ended early/,
    ],
    ['HAProxy as HTTP', () => haproxy('http', 'timeout server 5s'), 'stream.idle-timeout', /at the HTTP level/],
    ['a fixed lifetime', () => startLifetimeRelay(lab, 5), 'stream.max-lifetime', /Busy .*: (cut|reset)/],
    [
      'a firewall that forgets',
      () => startDroppingRoute(lab, { idleSeconds: 5 }),
      'stream.silent-drop',
      /is quiet for/,
    ],
  ])('%s', async ([, start, cause, says], { expect }) => {
    // On a busy machine the first busy streams may decide nothing, and a second try needs time.
    const { causes, first } = await stage.run(await start(), 2 * DURATION);
    expect([causes, first.certainty]).toEqual([[cause], 'confirmed']);
    expect(first.measured!.seconds).toSatisfy(isAbout(5));
    expect(words(first)).toMatch(says);
  });
});

describe.concurrent('a passing fault', () => {
  test.concurrent('a black hole', async ({ expect }) => {
    const route = await startDroppingRoute(lab, {});
    const { causes, first } = await stage.run(route, 60, () => route.dropAll());
    expect([causes, first.summary]).toEqual([
      ['stream.silent-drop'],
      expect.stringContaining('on busy connections too'),
    ]);
  });

  test.concurrent('a reload of nginx, before and after its remedy', async ({ expect }) => {
    const route = await soundNginx(lab, { main: 'worker_shutdown_timeout 1s;' });
    const { causes, first } = await stage.run(route, 60, () => route.reload());
    expect([causes, first.summary]).toEqual([['stream.backend-restart'], expect.stringContaining('reloaded')]);
    const fixed = await soundNginx(lab, { main: settingsFor(first, 'nginx') });
    expect((await stage.run(fixed, DURATION, () => fixed.reload())).causes).toEqual([]);
  });

  test.concurrent(
    'busy streams that decide nothing are tried again',
    { tags: 'slow' },
    async ({ expect, onTestFinished }) => {
      let busy = 0;
      const isBusy = (path: string) => path.includes('allowWatchBookmarks') && !path.includes('sendInitialEvents');
      const tap = await startTap(lab, (path) => (isBusy(path) && busy++ < 4 ? new Promise(() => {}) : undefined));
      onTestFinished(tap.stop);
      const route = soundNginx(lab, { http2: false, upstream: tap.url, location: 'proxy_read_timeout 5s;' });
      const { findings } = await stage.run(route, 15);
      expect(findings.find(({ cause }) => cause === 'stream.idle-timeout')?.certainty).toBe('confirmed');
    },
  );

  test.concurrent('an idle timeout at the end of a slow link', { tags: 'slow' }, async ({ expect }) => {
    const proxy = await haproxy('tcp', 'timeout server 6s');
    stage.kubeconfigFor(proxy);
    const { causes, first } = await stage.run(await startSlowLink(lab, { delayMs: 200, upstream: proxy.url }), 12);
    expect(causes).toEqual(['stream.idle-timeout']);
    expect(first.measured!.seconds).toSatisfy(isAbout(6));
  });
});

describe.concurrent('a faulty route gets no clean bill', () => {
  test.concurrent.for<[string, () => any, string[], RegExp]>([
    [
      'HTTP/2 fails outright',
      () => soundNginx(lab, { location: 'if ($http2) { return 502; }' }),
      ['stream.cut'],
      /HTTP 502/,
    ],
    [
      'a timeout just under the duration',
      () => haproxy('tcp', 'timeout client 8800ms'),
      ['stream.idle-timeout'],
      /quiet for [89]/,
    ],
    [
      'a timeout of 2 s',
      () => soundNginx(lab, { location: 'proxy_read_timeout 2s;' }),
      ['stream.idle-timeout'],
      /quiet for [12]/,
    ],
    [
      'a drop behind the proxy',
      async () => {
        const firewall = await startDroppingRoute(lab, { idleSeconds: 5 });
        stage.kubeconfigFor(firewall);
        return startNginx(lab, {
          http2: true,
          upstream: firewall.url,
          server: 'ssl_buffer_size 1;',
          location: `${UNBUFFERED} ${UPGRADE}`,
        });
      },
      ['stream.silent-drop'],
      /is quiet for/,
    ],
  ])('%s', async ([, start, expected, says], { expect }) => {
    const { causes, first } = await stage.run(start(), DURATION);
    expect([causes, words(first)]).toEqual([expected, expect.stringMatching(says)]);
  });
});

describe.concurrent('the remedy, applied as it is given, makes the route healthy', () => {
  const nginx = (location: string) => startNginx(lab, { location });
  test.concurrent.for<[string, string, string, (remedy: string) => any, number?]>([
    ['stream.buffered', 'stock', 'nginx', (remedy) => nginx(`${UPGRADE} ${remedy || 'proxy_http_version 1.1;'}`)],
    [
      'stream.buffered',
      'compressing',
      'nginx',
      (remedy) => nginx(`${UPGRADE} gzip on; gzip_types application/json; ${remedy || 'proxy_http_version 1.1;'}`),
    ],
    [
      'stream.http2-stall',
      'first remedy',
      'nginx',
      (remedy) => startNginx(lab, { http2: !/^listen \d+ ssl;$/.test(remedy), location: `${UNBUFFERED} ${UPGRADE}` }),
    ],
    ['stream.http2-stall', 'second remedy', 'nginx', (remedy) => stallingNginx(lab, remedy), 1],
    ['stream.upgrade-refused', 'unbuffered', 'nginx', (remedy) => nginx(`proxy_buffering off; ${remedy}`)],
    [
      'stream.idle-timeout',
      '4 s',
      'nginx',
      (remedy) => soundNginx(lab, { http2: false, location: remedy || 'proxy_read_timeout 4s;' }),
    ],
    [
      'stream.upgrade-refused',
      'as HTTP',
      'HAProxy',
      (remedy) => (remedy === 'mode tcp' ? haproxy('tcp', '') : haproxy('http', 'http-request del-header Upgrade')),
    ],
    [
      'stream.silent-drop',
      'behind it',
      'HAProxy',
      async (settings) => {
        const firewall = await startDroppingRoute(lab, { idleSeconds: 4 });
        stage.kubeconfigFor(firewall);
        return startHaproxy(lab, { mode: 'tcp', settings, upstreams: [firewall.url] });
      },
    ],
    // HAProxy takes the last value of a setting.
    [
      'stream.idle-timeout',
      '4 s',
      'HAProxy',
      (remedy) => haproxy('tcp', `timeout client 4s\ntimeout server 4s\ntimeout tunnel 4s\n${remedy}`),
    ],
  ])('%s, %s, in %s', { tags: 'slow' }, async ([cause, , product, start, index], { expect }) => {
    const before = await stage.run(await start(''), 7);
    expect(before.causes, JSON.stringify(before.record)).toEqual([cause]);
    const after = await stage.run(await start(settingsFor(before.first, product, index)), 7);
    expect(cleanBill(after.record, after.findings)).toBe(
      'Watches are healthy: they stayed open for the whole 7 s test.',
    );
  });
});

describe('watchglass probe', () => {
  test.concurrent('shows the route, tells the verdict early, and --compare places the blame', async ({ expect }) => {
    const kubeconfig = stage.kubeconfigFor(await stallingNginx(lab));
    const { code, stdout, stderr } = await watchglass([
      'probe',
      '--kubeconfig',
      kubeconfig,
      '--duration',
      '8s',
      '--compare',
      'direct',
    ]);
    expect(code).toBe(1);
    expect(stderr).toMatch(/s: proxied: watches stall on HTTP\/2 \[stream.http2-stall\]/);
    expect(stdout).toMatch(/Route of proxied[^]*TLSv1[^]*lab-proxy, issued by kubernetes[^]*In front +nginx/);
    expect(stdout).toMatch(/Route of direct[^]*the API server itself[^]*healthy: .* whole 8 s test/);
    expect(stdout).toContain('direct does not show it, so it lies in what only proxied passes through');
  });

  test.concurrent('a healthy route exits 0, and --json says up to what age', async ({ expect }) => {
    const { code, stdout } = await watchglass(['probe', '--kubeconfig', stage.direct, '--duration', '4s', '--json']);
    expect([code, JSON.parse(stdout)]).toMatchObject([
      0,
      { schema: 1, findings: [], probes: [{ healthyUpToSeconds: 4 }] },
    ]);
  });

  test.concurrent('Ctrl-C calls nothing healthy, and does not exit 0', async ({ expect }) => {
    const child = spawn(process.execPath, ['dist/cli.js', 'probe', '--kubeconfig', stage.direct]);
    const stdout = text(child.stdout);
    await once(child.stderr, 'data');
    child.kill('SIGINT');
    const [code] = await once(child, 'exit');
    expect([code, await stdout]).toEqual([2, expect.stringContaining('The probe was stopped before it reached 65 s')]);
    expect(await stdout).not.toContain('healthy');
  });

  test.concurrent.for([100, 400, 1500])(
    'a pause of its own, %i ms in, is no fault of the route',
    async (afterMs, { expect }) => {
      const child = spawn(process.execPath, [
        'dist/cli.js',
        'probe',
        '--kubeconfig',
        stage.direct,
        '--duration',
        '7s',
        '--json',
      ]);
      const stdout = text(child.stdout);
      await once(child.stderr, 'data');
      await sleep(afterMs);
      child.kill('SIGSTOP');
      await sleep(4000);
      child.kill('SIGCONT');
      expect(JSON.parse(await stdout).findings).toEqual([]);
    },
  );

  test.concurrent('a user who may not watch is not told that watches are healthy', async ({ expect }) => {
    const listOnly = await probeStage(lab, 'probe-list-only', ['pods'], ['list']);
    const { causes, record, findings } = await listOnly
      .run(undefined, 4)
      .finally(() => lab.deleteNamespace('probe-list-only'));
    expect([causes, cleanBill(record, findings)]).toEqual([['api.forbidden'], undefined]);
  });
});
