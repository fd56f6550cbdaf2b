import { describe, expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';

const clock = (seconds: number) => new Date(Date.UTC(2024, 3, 12, 8) + seconds * 1000).toISOString().slice(11, 23);
const klog = (seconds: number, text: string) => `I0412 ${clock(seconds)}000       1 ${text}`;
const cutAt = (seconds: number) =>
  klog(seconds, 'streamwatcher.go:103] Unexpected EOF during watch stream event decoding: unexpected EOF');
const PODS = '/api/v1/namespaces/till/pods';
const answer = (seconds: number, query: string, ms = 9) =>
  klog(seconds, `round_trippers.go:553] GET https://k.example.com${PODS}?${query} 200 OK in ${ms} milliseconds`);
const closeAt = (seconds: number, items: number) =>
  klog(seconds, `reflector.go:790] Watch close - *v1.Pod total ${items} items received`);

/** The outline, with the seconds that each finding measured. */
function verdict(...lines: string[]): string[] {
  const { outline, findings } = explain(...lines);
  return outline.map((row, index) =>
    [row, findings[index].certainty, findings[index].measured?.seconds].join(' ').trim(),
  );
}

describe('the times of cuts', () => {
  test('a steady interval is a timeout, and names the products that default to it', () => {
    const lines = [0, 60.2, 120.3, 180.9].map(cutAt);
    expect(verdict(...lines)).toEqual(['warning stream.idle-timeout likely 60']);
    expect(explain(...lines).findings[0].evidence.at(-1)?.text).toContain('60 s is the default of nginx');
  });

  test.each([
    ['bursts on a shared connection', [0, 0.01, 0.02, 90, 90.01, 90.02, 180, 180.01, 180.02], 'idle-timeout likely 90'],
    ['connections out of phase', [0, 10, 17, 30, 40, 47, 60, 70, 77], 'idle-timeout likely 30'],
    ['one interval that is a default', [0, 300.4], 'idle-timeout possible 300'],
    ['one interval that is not', [0, 137], 'cut confirmed'],
    ['no pattern', [0, 41, 230, 301, 777, 1310], 'cut confirmed'],
    ['two at one instant', [0, 0.01], 'cut confirmed'],
    ['many at one instant', [0, 0.001, 0.002, 0.2], 'backend-restart possible'],
  ])('%s', (_, times, expected) => {
    expect(verdict(...times.map(cutAt))).toEqual([`warning stream.${expected}`]);
  });

  test('one cut says that it cannot say more', () => {
    expect(explain(cutAt(0)).findings[0].summary).toContain('cannot say why');
  });

  test('refused connections after a burst make a restart likely, and come after it', () => {
    const refused = `reflector.go:307] Failed to watch *v1.Pod: Get "https://k.example.com${PODS}?watch=true": dial tcp 192.0.2.7:6443: connect: connection refused`;
    const { findings } = explain(...[0, 0.001, 0.002].map(cutAt), klog(1, refused));
    expect(findings[0]).toMatchObject({ cause: 'stream.backend-restart', certainty: 'likely' });
    expect(findings.slice(1).filter(({ causedBy }) => causedBy !== findings[0].id)).toEqual([]);
  });

  test('stack traces take their times from the lines that head them', () => {
    const failure = (seconds: number) => [
      `[2024-04-12 ${clock(seconds)}] ERROR - Unknown error in KubernetesJobWatcher. Failing`,
      'Traceback (most recent call last):',
      '  File "/venv/urllib3/response.py", line 605, in _update_chunk_length',
      'http.client.IncompleteRead: IncompleteRead(0 bytes read)',
      "urllib3.exceptions.ProtocolError: ('Connection broken: IncompleteRead(0 bytes read)')",
    ];
    expect(verdict(...[0, 241, 482].flatMap(failure))).toEqual(['error stream.idle-timeout likely 240']);
    expect(verdict(...failure(0))).toEqual(['error stream.cut confirmed']);
  });
});

describe('a kubectl trace', () => {
  const watches = (ageSeconds: number, items: number, asked: number) =>
    [0, 1, 2].flatMap((turn) => [
      answer(turn * (ageSeconds + 0.1), `timeoutSeconds=${asked}&watch=true`),
      closeAt(turn * (ageSeconds + 0.1) + ageSeconds, items),
    ]);

  test('clean ends at one age are a timeout, or a lifetime if the watches were busy', () => {
    expect(verdict(...watches(20, 0, 400))).toEqual(['warning stream.idle-timeout likely 20']);
    expect(verdict(...watches(20, 7, 400))).toEqual(['warning stream.max-lifetime likely 20']);
  });

  test('watches that end at their own timeoutSeconds are healthy', () => {
    expect(verdict(...watches(60, 0, 60))).toEqual([]);
  });

  test.each([
    ['until the PING', 12, 30_001, ['warning stream.http2-stall likely 30']],
    ['past the PING', 12, 61_000, ['warning stream.buffered possible 61']],
    ['by a server that is slow at everything', 7000, 8000, []],
    ['briefly', 12, 900, []],
  ])('headers held %s', (_, listMs, watchMs, expected) => {
    expect(verdict(answer(0, 'limit=500', listMs), answer(70, 'timeoutSeconds=400&watch=true', watchMs))).toEqual(
      expected,
    );
  });
});

describe('time', () => {
  test.each([
    'kubectl logs -f till  0.11s user 0.04s system 0% cpu 1:00.61 total',
    '0.11user 0.04system 1:00.61elapsed 0%CPU (0avgtext+0avgdata 48120maxresident)k',
  ])('%s', (timing) => {
    const lines = ['$ time kubectl logs -f till', 'error: unexpected EOF', timing];
    expect(verdict(...lines)).toEqual(['error stream.idle-timeout possible 60']);
  });

  test.each([
    ['kubectl logs -f till', ['error: unexpected EOF'], '1m0.61s', ['error stream.idle-timeout possible 60']],
    ['kubectl logs -f till', ['error: unexpected EOF'], '2m17.0s', ['error stream.cut confirmed 137']],
    ['kubectl get pods -w', [], '5m0.4s', ['warning stream.idle-timeout possible 300']],
    ['kubectl get pods -w --request-timeout=60s', [], '1m0.4s', []],
    ['kubectl exec till -- sleep 60', [], '1m0.4s', []],
    [
      'kubectl rollout status deploy/till',
      ['deployment "till" successfully rolled out'],
      '0m30.4s',
      ['warning stream.http2-stall possible 30'],
    ],
    ['kubectl rollout status deploy/till', ['deployment "till" successfully rolled out'], '0m0.4s', []],
  ])('%s, %j, %s', (command, output, real, expected) => {
    expect(verdict(`$ time ${command}`, ...output, `real\t${real}`)).toEqual(expected);
  });
});

describe('curl', () => {
  const meter = (seconds: number, bytes: number) =>
    `100 ${bytes}    0 ${bytes}    0     0   4120      0 --:--:--  ${clock(seconds).slice(1, 8).replace(/^8/, '0')} --:--:--     0`;
  const trace = (query: string, seconds: number, { isBusy = false, header = '< Transfer-Encoding: chunked' } = {}) => [
    `> GET ${PODS}?${query} HTTP/1.1`,
    '< HTTP/1.1 200 OK',
    header,
    ...Array.from({ length: seconds }, (_, second) => meter(second + 1, 41_000 + (isBusy ? second * 300 : 0))),
    '* transfer closed with outstanding read data remaining',
    'curl: (18) transfer closed with outstanding read data remaining',
  ];

  test('a bare watch cut at 60 s gets an edit, and then a proxy as the alternative', () => {
    const lines = trace('watch&labelSelector=a', 60);
    expect(verdict(...lines)).toEqual(['error stream.bare-watch likely 60']);
    expect(explain(...lines).findings[0].fixes).toMatchObject([
      { edit: { origin: { line: 1 }, find: '?watch', replace: '?watch=true' } },
      { title: expect.stringContaining('idle timeout') },
    ]);
  });

  test.each([
    ['watch=true at 60 s', trace('watch=true', 60), 'idle-timeout possible 60'],
    [
      'a bare watch on a recent server',
      trace('watch', 60, { header: '< X-Kubernetes-Pf-Flowschema-Uid: 1' }),
      'idle-timeout possible 60',
    ],
    ['a bare watch at another age', trace('watch', 22), 'cut confirmed 22'],
    [
      'two busy watches at one age',
      [1, 2].flatMap(() => trace('watch=true', 22, { isBusy: true })),
      'max-lifetime likely 22',
    ],
    ['two quiet ones', [1, 2].flatMap(() => trace('watch=true', 22)), 'idle-timeout likely 22'],
  ])('%s', (_, lines, expected) => {
    expect(verdict(...lines)).toEqual([`warning stream.${expected}`]);
  });

  test.each([
    ['on time', 0, 12, []],
    ['early', 0, 5, ['warning stream.cut confirmed 5']],
    ['with its headers', 12, 12, ['warning stream.buffered likely 12']],
  ])('a clean end %s', (_, headersAt, endAt, expected) => {
    const lines = [
      `${clock(0)} > GET ${PODS}?watch=true&timeoutSeconds=12 HTTP/1.1`,
      `${clock(headersAt)} < HTTP/1.1 200 OK`,
      `${clock(endAt)} * Connection #0 to host k.example.com left intact`,
    ];
    expect(verdict(...lines)).toEqual(expected);
  });
});

describe('a rollout status beside a proxy’s configuration', () => {
  const [command, config] = [
    '$ kubectl -n till rollout status deploy/till',
    ['$ cat nginx.conf', 'listen 443 ssl http2;'],
  ];

  test('is a lead if it has no output', () => {
    expect(verdict(command, ...config)).toEqual(['info stream.http2-stall possible']);
    expect(explain(command, ...config).findings[0].toSettle).toContain('watchglass probe');
  });

  test('is nothing with output, or without the configuration', () => {
    expect(verdict(command, 'deployment "till" successfully rolled out', ...config)).toEqual([]);
    expect(verdict(command)).toEqual([]);
  });
});
