import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { watchglass } from '../harness/cli';
import { scratchFolder } from '../harness/kubeconfigs';
import { attachLab } from '../harness/lab/lab';
import { checkout } from '../harness/lab/system/paths';
import { run } from '../harness/lab/system/run';
import { kubectlPath } from '../harness/logins';
import { deployment, service, statefulSet } from '../harness/manifests';
import { probeStage } from '../harness/probing';
import { stallingNginx } from '../harness/routes';
import { FAULTY_ROUTES, waitingRollout, whileWaiting } from '../harness/waiting-rollout';
import { startControlPlane, type ControlPlane } from '../harness/lab/routes';

const NS = 'status';
let plane: ControlPlane;
let stage: Awaited<ReturnType<typeof probeStage>>;
const status = (name: string, kubeconfig = stage.direct) => [
  'rollout',
  'status',
  `deploy/${name}`,
  '--kubeconfig',
  kubeconfig,
];
const asProgram = (args: string[]) => [process.execPath, 'dist/cli.js', ...args];
const waiting = (name: string) =>
  `Waiting for deployment "${name}" rollout to finish: 0 of 1 updated replicas are available...\n`;

beforeAll(async () => {
  plane = await startControlPlane(attachLab(), { servers: 1 });
  stage = await probeStage(plane.lab, NS, ['*'], ['get', 'list', 'watch']);
});
afterAll(async () => {
  await stage?.stop();
  await plane?.stop();
});

describe('it prints kubectl’s lines, and ends with the rollout', () => {
  test.concurrent.for(Object.entries(FAULTY_ROUTES).map(([name, start], index) => [name, start, `r${index}`] as const))(
    'behind %s',
    async ([, start, name], { expect }) => {
      const kubeconfig = stage.kubeconfigFor(await start(plane.lab));
      const { finish } = await waitingRollout(plane.lab, NS, name);
      const { code, stdout } = await whileWaiting(asProgram(status(name, kubeconfig)), 3000, finish);
      expect([code, stdout]).toEqual([0, `${waiting(name)}deployment "${name}" successfully rolled out\n`]);
    },
  );
});

test('its output and exit code are kubectl’s', async () => {
  await waitingRollout(plane.lab, NS, 'slow');
  await (await waitingRollout(plane.lab, NS, 'done')).finish();
  const { setStatus } = await waitingRollout(plane.lab, NS, 'late');
  await setStatus({ conditions: [{ type: 'Progressing', status: 'False', reason: 'ProgressDeadlineExceeded' }] });
  const cases = [
    ['slow', '--watch=false'],
    ['slow', '--timeout=2s'],
    ['done'],
    ['done', '--revision=3'],
    ['done', '--revision=2'],
    ['late'],
    ['absent'],
  ];
  const brief = ({ code, stdout, stderr }: any) => [
    code,
    stdout,
    stderr.split('\n')[0].replace('Error from server (NotFound)', 'error'),
  ];
  for (const [name, ...flags] of cases) {
    const args = [...status(name), ...flags];
    const [ours, theirs] = await Promise.all([watchglass(args), plane.lab.kubectl(args, { check: false })]);
    expect([name, ...brief(ours)]).toEqual([name, ...brief(theirs)]);
  }
});

describe('for several rollouts, its stdout and its success are kubectl’s', () => {
  const MANY = 'status-many';
  const { folder, write } = scratchFolder();
  const yaml = (...objects: unknown[]) =>
    objects.map((each) => (typeof each === 'string' ? each : JSON.stringify(each))).join('\n---\n');
  const [a, b, z, slow] = ['a', 'b', 'z', 'slow'].map((name) => deployment(name));
  const placed = (object: any, namespace: string) => ({ ...object, metadata: { ...object.metadata, namespace } });
  const both = (line: string, input?: string) => {
    const args = ['--kubeconfig', plane.lab.kubeconfig, '-n', MANY, 'rollout', 'status', ...line.split(' ')];
    const options = { cwd: folder, input, check: false };
    return Promise.all([
      run(process.execPath, [join(checkout, 'dist/cli.js'), ...args], options),
      run(kubectlPath(), [...args, `--cache-dir=${join(folder, '.cache')}`], options),
    ]);
  };

  beforeAll(async () => {
    await plane.lab.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: MANY } });
    for (const name of ['z', 'a', 'b']) await (await waitingRollout(plane.lab, MANY, name)).finish();
    await waitingRollout(plane.lab, MANY, 'slow');
    await plane.lab.apply(placed(service('a'), MANY), placed(statefulSet('a'), MANY));
    await plane.lab.kubectl(['-n', MANY, 'label', 'deploy', 'a', 'z', 'tier=front']);
    const files = {
      'dir/a.yaml': yaml(a),
      'dir/Z.json': yaml({ apiVersion: 'v1', kind: 'List', items: [z] }),
      'dir/notes.txt': yaml(slow),
      'dir/0/b.yml': yaml('# A comment', b),
      'base/all.yaml': yaml(z, service('a'), a),
      'base/kustomization.yaml': 'resources: [all.yaml]',
      'absent.yaml': yaml(deployment('absent')),
      'elsewhere.yaml': yaml(placed(deployment('done'), NS), a),
      'stray.yaml': yaml(a, 'replicas: 3', b),
      'broken.yaml': yaml(a, 'kind: [', b),
      'none/README': '',
    };
    for (const [name, text] of Object.entries(files)) write(text, name);
  });

  // The names are of those that are reported on, in order.
  test.for<[line: string, names: string, succeeds: boolean, input?: string]>([
    ['deploy -w=false', 'a b slow z', true],
    ['deploy,ds -l tier=front --v=6', 'a z', true],
    ['deploy -l tier=none', '', true],
    ['deploy z absent a', 'z a', false],
    ['deploy,sts a b --watch=false', 'a b', false],
    ['deploy/slow deploy/b --timeout=2s', 'slow b', false],
    ['deploy/a -l tier=front', '', false],
    ['deploy/a --selector= --filename= --context= --request-timeout=20', 'a', true],
    ['deploy --request-timeout=1ms', '', false],
    ['deploy --as=nobody', '', false],
    ['-f dir', 'z a', true],
    ['-Rf dir', 'b z a', true],
    ['-f absent.yaml,dir/0 -f=dir/a.yaml', 'b a', false],
    ['-f dir -f missing.yaml', '', false],
    ['-f none', '', false],
    ['-f base/all.yaml', 'z a', false],
    ['-f base/all.yaml -f dir/0 -l tier', 'z a', true],
    ['-k base', 'a z', false],
    ['-k base -l tier=front', 'a z', true],
    ['-k none', '', false],
    ['-f elsewhere.yaml', 'a', false],
    ['-f elsewhere.yaml --namespace= -l !tier', 'done', false],
    ['-f stray.yaml -f broken.yaml', 'a b a', false],
    ['-f -', 'b a', true, yaml(b, a)],
    ['-f -', '', true, ''],
    ['-f -', '', false, 'deployment.apps/a configured\n'],
  ])('%s', async ([line, names, succeeds, input]) => {
    const [ours, theirs] = await both(line, input);
    expect([ours.stdout, ours.code === 0]).toEqual([theirs.stdout, theirs.code === 0]);
    expect([ours.stdout.match(/(?<=")\w+(?=")/g)?.join(' ') ?? '', ours.code === 0]).toEqual([names, succeeds]);
  });

  test('--json has the causes of all that failed, and the other errors as gaps', async () => {
    for (const name of ['late-1', 'late-2']) {
      const { setStatus } = await waitingRollout(plane.lab, MANY, name);
      await setStatus({ conditions: [{ type: 'Progressing', status: 'False', reason: 'ProgressDeadlineExceeded' }] });
    }
    const [{ code, stdout }] = await both('deploy late-1 a absent late-2 --json');
    const { findings, gaps } = JSON.parse(stdout);
    expect([code, findings.map(({ subject }: any) => subject.name)]).toEqual([1, ['late-1', 'late-2']]);
    expect(gaps).toContain('deployments.apps "absent" not found');
  });
});

test('on failure it prints the diagnosis', async () => {
  const { code, stderr } = await watchglass(status('late'));
  expect([code, stderr]).toEqual([1, expect.stringContaining('[rollout.stalled, confirmed]')]);
  expect(JSON.parse((await watchglass([...status('late'), '--json'])).stdout).findings).toMatchObject([
    { cause: 'rollout.stalled' },
  ]);
});

test('a rollout that is deleted meanwhile fails', async () => {
  await waitingRollout(plane.lab, NS, 'gone');
  const remove = () => plane.lab.kubectl(['-n', NS, 'delete', 'deploy', 'gone']);
  expect(await whileWaiting(asProgram(status('gone')), 0, remove)).toMatchObject({
    code: 1,
    stderr: 'error: object has been deleted\n',
  });
});

test('diagnose says that a finished rollout is fine, and that only the view of it is stuck', async () => {
  const kubeconfig = stage.kubeconfigFor(await stallingNginx(plane.lab));
  const { stdout } = await watchglass(['diagnose', 'deploy/done', '--kubeconfig', kubeconfig]);
  expect(stdout).toMatch(
    /^deployment "done" successfully rolled out[^]*stream\.http2-stall[^]*In nginx[^]*Only the view of it/,
  );
});
