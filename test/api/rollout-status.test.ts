import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { watchglass } from '../harness/cli';
import { attachLab } from '../harness/lab/lab';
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
