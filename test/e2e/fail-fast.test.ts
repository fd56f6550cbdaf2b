import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll, test } from 'vitest';
import { outline, watchglass } from '../harness/cli';
import { attachLab } from '../harness/lab/lab';
import { waitFor } from '../harness/lab/wait';
import { daemonSet, deployment, HTTP_PROBE, SERVE, service, statefulSet } from '../harness/manifests';
import { Stage } from '../harness/scenarios/support/stage';

const NS = 'fail-fast';
const lab = attachLab();
const status = (...args: string[]) => ['rollout', 'status', '-n', NS, '--timeout=100s', '--fail-fast', ...args];
const NO_COMMAND = { container: { command: ['till'] } };
const BAD_NAME = { container: { image: 'lab.local/app:' } };
let stage: Stage;

beforeAll(async () => {
  stage = await Stage.create(lab, NS);
});
afterAll(() => lab.deleteNamespace(NS));

test.concurrent.for([
  ['container.bad-command', deployment('command', NO_COMMAND)],
  ['image.not-found', statefulSet('name', BAD_NAME)],
  ['container.run-as-root', daemonSet('root', { container: { securityContext: { runAsNonRoot: true } } })],
  [
    'probe.wrong-port',
    deployment('port', { container: { readinessProbe: { ...HTTP_PROBE, httpGet: { port: 'web' } } } }),
  ],
] as const)('it ends on %s, with the diagnosis', async ([cause, workload], { expect }) => {
  await stage.apply(workload);
  const target = `${workload.kind}/${workload.metadata.name}`;
  const { code, stdout, stderr } = await watchglass(status(target, '--json'));
  expect([code, stderr]).toEqual([1, expect.stringMatching(`error: .* will not roll out: .* \\[${cause}]`)]);
  expect(outline(JSON.parse(stdout).findings)[0]).toBe(`error ${cause} ${target}`);
});

test.concurrent('it ends on a later rollout’s fault, and on a missing tag after its grace', async ({ expect }) => {
  const unpushed = deployment('unpushed', { container: { image: `${lab.registry}/app:9` } });
  await stage.apply(unpushed, deployment('later', BAD_NAME));
  const later = await watchglass(status('deploy', 'unpushed', 'later'));
  expect([later.code, later.stderr]).toEqual([1, expect.stringMatching(/error: \w+\/later will not roll out/)]);
  const ends = await Promise.all(
    [[], ['--fail-after=2s']].map((flags) => watchglass(status('deploy/unpushed', ...flags))),
  );
  expect(ends.map(({ code, stderr }) => [code, stderr])).toEqual(
    [15, 2].map((seconds) => [
      1,
      expect.stringMatching(`may yet pass[^]*still failing after ${seconds} s: image not found`),
    ]),
  );
});

test.concurrent('it waits for a Secret and then a dependency, beside its old revision’s fault', async ({ expect }) => {
  await stage.apply(deployment('mended', BAD_NAME));
  const shows = (text: string) =>
    waitFor(text, async () => JSON.stringify(await stage.get('pods', '-l', 'app=mended')).includes(text));
  await shows('InvalidImageName');
  const run = `timeout 2 wget -q -O- http://$DB:8080 || { echo "FATAL: no database"; exit 1; }; ${SERVE}`;
  const container = { envFrom: [{ secretRef: { name: 'late' } }], readinessProbe: HTTP_PROBE };
  await stage.apply(deployment('mended', { run, container }));

  const child = spawn(process.execPath, ['dist/cli.js', ...status('deploy/mended', '--fail-after=90s')]);
  const ended = once(child, 'close');
  let stderr = '';
  child.stderr.on('data', (data) => (stderr += data));
  const hasSaid = (words: RegExp) => expect.poll(() => stderr, { timeout: 60_000 }).toMatch(words);
  await hasSaid(/\[config\.missing-secret]\. That may yet pass/);
  await stage.kubectl('create', 'secret', 'generic', 'late', '--from-literal=DB=db');
  await hasSaid(/\[container\.[\w-]+]\. That may yet pass/);
  await stage.apply(deployment('db'), service('db', 8080, { ports: [{ port: 8080 }] }));
  expect([(await ended)[0], stderr]).toEqual([0, expect.not.stringMatching(/error:|image\.not-found/)]);
});
