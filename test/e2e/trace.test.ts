import { afterAll, beforeAll, expect, test } from 'vitest';
import { planOneTrace, type OneTraceRequest } from '../../src/app/trace/one-trace';
import { watchglass } from '../harness/cli';
import { attachLab } from '../harness/lab/lab';
import { run } from '../harness/lab/system/run';
import { programPath } from '../harness/lab/tools/install';
import { routeTools } from '../harness/lab/tools/packages';
import { waitFor } from '../harness/lab/wait';
import { BARE_IMAGE, deployment, HTTP_PROBE, IMAGE, pod, SERVE, service } from '../harness/manifests';
import { kubeconfigBy, WAYS } from '../harness/pods';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
const namespace = 'trace';
const from = { kind: 'Pod', name: 'client' };
const nft = (...commands: string[]) => run(programPath(routeTools, 'nft'), [commands.join('\n')]);
let stage: Stage;

/** A trace has 10 s, in which a crowded node may leave a hop untested. It is then run again, as a user would. */
function traced(target: string, request: Partial<OneTraceRequest>, untested: string[] = []) {
  const named = /^\w+\/[\w-]+$/.test(target) && { kind: target.split('/')[0], name: target.split('/')[1] };
  return waitFor(`a whole trace of ${target}`, async () => {
    const { report } = await (await planOneTrace({ namespace, target: named || target, ...request }, () => {})).run();
    const late = report.hops.filter(
      ({ state, type, detail }) => state === 'untested' && !untested.includes(type) && /time|no answer/.test(detail),
    );
    if (late.length > 0) throw new Error(JSON.stringify(late));
    const faults = report.hops.filter(({ state }) => state === 'failed' || state === 'affected');
    return {
      ...report,
      causes: report.findings.map(({ cause, certainty }) => `${cause} ${certainty}`),
      faults: faults.map(({ type, state }) => `${type} ${state}`),
    };
  });
}

beforeAll(async () => {
  stage = await Stage.create(lab, namespace);
  const backend = { service: { name: 'web', port: { number: 80 } } };
  const ports = [{ containerPort: 8080 }];
  const more = 'httpd -p 127.0.0.1:8081 -h /tmp; httpd -p 8083 -h /tmp';
  const selecting = (name: string, port: number) => service(name, port, { selector: { app: 'web' } });
  await stage.apply(
    pod('client', { run: 'sleep 999' }),
    pod('bare', { container: { image: BARE_IMAGE, command: ['/bin/sleep', '999'] } }),
    pod('lost', { run: 'sleep 999', pod: { dnsPolicy: 'None', dnsConfig: { nameservers: ['127.0.0.1'] } } }),
    ...Object.entries({ web: 8080, 'wrong-port': 9090, loopback: 8081, deaf: 8082, dropped: 8083 }).map((each) =>
      selecting(...each),
    ),
    service('alias', 80, { type: 'ExternalName', externalName: 'gone.trace.svc.cluster.local', selector: undefined }),
    {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'Ingress',
      metadata: { name: 'shop' },
      spec: {
        rules: [{ host: 'shop.example.test', http: { paths: [{ path: '/cart', pathType: 'Prefix', backend }] } }],
      },
    },
  );
  await stage.rollOut(
    deployment('web', {
      run: `${more}; ${SERVE}`,
      container: { readinessProbe: HTTP_PROBE, ports: [...ports, { containerPort: 8082 }] },
    }),
  );
  await stage.kubectl('wait', '--for=condition=Ready', 'pods', '--all', '--timeout=110s');
  await waitFor('kube-proxy', () => stage.kubectl('exec', 'client', '--', 'timeout', '3', 'wget', '-qO-', 'dropped'));
});
afterAll(() => lab.deleteNamespace(namespace));

test.for(WAYS)('a healthy path passes each hop, from the caller’s pod, %s', async (way, context) => {
  const kubeconfig = await kubeconfigBy(stage, context, { way });
  const { hops, causes } = await traced('https://shop.example.test/cart/7', { from, kubeconfig });
  expect(causes).toEqual([]);
  expect(hops.map(({ type, state, testedFrom }) => `${type} ${state} ${testedFrom}`)).toEqual([
    'route untested null',
    'dns ok pod client',
    'service ok pod client',
    'port ok null',
    'endpoints ok null',
    'policies ok null',
    'container ok pod client',
    'readiness ok pod client',
  ]);
});

test.for([
  ['Service/web', [], []],
  ['Service/wrong-port', ['service.port-mismatch confirmed'], ['port failed', 'container affected']],
  ['Service/loopback', ['container.listens-on-loopback confirmed'], ['container failed']],
  ['Service/deaf', ['service.bad-endpoint confirmed'], ['container failed']],
] as const)('%s is told apart, from a pod and from the API server', async ([target, causes, faults]) => {
  expect(await traced(target, {})).toMatchObject({ causes, faults });
  const ofService = faults.length > 0 ? ['service affected'] : [];
  expect(await traced(target, { from })).toMatchObject({ causes, faults: [...ofService, ...faults] });
});

test.for([
  ['http://wbe.trace.svc:80', 'client', 'service.missing confirmed'],
  ['Service/alias', 'client', 'network.dns confirmed'],
  ['web', 'lost', 'network.dns confirmed'],
])('a name that does not resolve fails at DNS: %s from %s', async ([target, name, cause]) => {
  expect(await traced(target, { from: { kind: 'Pod', name } })).toMatchObject({
    causes: [cause],
    faults: ['dns failed'],
  });
});

test('a dropped packet is blamed on a policy only if one denies it, and a policy only if it drops', async ({
  onTestFinished,
}) => {
  // The lab's network plugin enforces no policy, so this rule does what one would.
  const drop = () =>
    nft(
      'add table bridge trace',
      'add chain bridge trace f { type filter hook prerouting priority -300; }',
      'add rule bridge trace f tcp dport 8083 drop',
    );
  onTestFinished(async () => {
    await nft('add table bridge trace', 'delete table bridge trace');
  });
  const spec = { podSelector: { matchLabels: { app: 'web' } }, ingress: [{ ports: [{ port: 8080 }] }] };
  const direct = `${(await stage.get('pods', '-l', 'app=web')).items[0].status.podIP}:8083`;
  await stage.apply({
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { name: 'only-http' },
    spec,
  });
  expect((await traced('Service/dropped', { from })).causes).toEqual([]);
  await drop();
  expect(await traced(direct, { from })).toMatchObject({
    causes: ['network.policy-blocks confirmed'],
    faults: ['policies failed', 'container affected'],
  });
  await stage.kubectl('delete', 'networkpolicy', 'only-http');
  expect(await traced(direct, { from })).toMatchObject({
    causes: ['network.policy-blocks possible'],
    faults: ['container failed'],
  });
});

test('TLS is tested where the URL asks for it', async () => {
  expect(await traced('https://web:80', { from })).toMatchObject({
    causes: ['service.port-mismatch confirmed'],
    faults: ['tls failed'],
  });
  await stage.apply(
    service('api', 0, {
      selector: undefined,
      ports: [{ name: 'https', port: 443, targetPort: Number(new URL(lab.server).port) }],
    }),
  );
  const { endpoints } = await lab.get(['endpointslice', 'kubernetes', '-n', 'default']);
  await stage.apply({
    apiVersion: 'discovery.k8s.io/v1',
    kind: 'EndpointSlice',
    metadata: { name: 'api', labels: { 'kubernetes.io/service-name': 'api' } },
    addressType: 'IPv4',
    endpoints,
    ports: [{ name: 'https', port: Number(new URL(lab.server).port) }],
  });
  const ofTls = async (target: string) => (await traced(target, { from })).hops.find(({ type }) => type === 'tls');
  expect(await ofTls('https://kubernetes.default.svc')).toMatchObject({
    state: 'ok',
    detail: expect.stringMatching(/^TLSv1.3/),
  });
  expect(await ofTls('https://api')).toMatchObject({
    state: 'failed',
    detail: 'has a certificate that is not for api',
  });
});

test('a pod with no tools gets a debug container, which ends with the trace', async () => {
  const { hops, causes } = await traced('Service/web', { from: { kind: 'Pod', name: 'bare' }, image: IMAGE });
  expect([causes, hops.find(({ type }) => type === 'dns')]).toMatchObject([
    [],
    { state: 'ok', testedFrom: 'pod bare' },
  ]);
  const states = async () =>
    (await stage.get('pod', 'bare')).status.ephemeralContainerStatuses.map(({ state }: any) => Object.keys(state)[0]);
  await expect.poll(async () => (await states()).at(-1), { timeout: 60_000, interval: 500 }).toBe('terminated');
});

test('the command line runs nothing without --yes, and says what it could not test', async (context) => {
  const trace = (...args: string[]) => watchglass(['trace', '-n', namespace, ...args]);
  expect(await trace('svc/web', '--from', 'pod/client')).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/^Run the tests inside pod client\?[^]*Give --yes/),
  });
  const { code, stdout } = await trace('svc/wrong-port', '--from', 'pod/client', '--yes', '--json');
  const { findings, hops } = JSON.parse(stdout);
  expect([code, findings[0].fixes[0].title, hops.length]).toEqual([1, 'Set the Service’s targetPort to 8080', 6]);

  const kubeconfig = await kubeconfigBy(stage, context, {
    resources: ['pods', 'services', 'endpointslices'],
    verbs: ['list'],
  });
  expect(await trace('deploy/web', '--kubeconfig', kubeconfig)).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/^No fault was found, but [^]*You may not get pods\/proxy in trace \(not tested\)/),
  });
  expect(await trace('https://user:pw@elsewhere.example.test/?key=k')).toMatchObject({
    code: 2,
    stderr: 'watchglass: No route, Service or pod that could be read is for elsewhere.example.test/\n',
  });
});
