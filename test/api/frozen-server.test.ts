// Each case waits out one request's timeout, so they all run at once, each behind a proxy of its own.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test, vi, type TestContext } from 'vitest';
import { isProblem, type Finding } from '../../src/core/model/finding';
import { diagnoseJson, watchglass } from '../harness/cli';
import { startTap } from '../harness/faults/tap';
import { configOf, scratchFolder } from '../harness/kubeconfigs';
import { attachLab } from '../harness/lab/lab';
import { send } from '../harness/lab/requests';
import { accountOf, labCluster } from '../harness/logins';
import { startControlPlane, type ControlPlane } from '../harness/lab/routes';
import { turns } from '../harness/turns';

// A test's time includes the wait for its turn to connect.
vi.setConfig({ testTimeout: 300_000 });

const CRASHING = 60;
const NEVER = new Promise(() => {});
const { write } = scratchFolder();
const takeTurn = turns();
let plane: ControlPlane;
let token: string;

const kubeconfigFor = (server: string) => write(configOf({ ...labCluster(plane.lab), server }, { token }));

beforeAll(async () => {
  plane = await startControlPlane(attachLab(), { servers: 1 });
  ({ token } = await accountOf(plane.lab, 'default', 'default'));
  const binding = ['clusterrolebinding', 'all', '--clusterrole=cluster-admin', '--serviceaccount=default:default'];
  await plane.lab.kubectl(['create', ...binding]);
  await plane.lab.kubectl(['create', 'deployment', 'idle', '-n', 'kube-public', '--image=app', '--replicas=0']);
  const observed = ['--subresource=status', '--type=merge', '-p', '{"status":{"observedGeneration":1}}'];
  await plane.lab.kubectl(['patch', 'deployment', 'idle', '-n', 'kube-public', ...observed]);
  const pods = '/api/v1/namespaces/default/pods';
  const crashed = {
    name: 'app',
    restartCount: 5,
    state: { waiting: { reason: 'CrashLoopBackOff' } },
    lastState: { terminated: { exitCode: 1, reason: 'Error', finishedAt: new Date().toISOString() } },
  };
  for (let index = 0; index < CRASHING; index++) {
    const name = `app-${index}`;
    await send(plane.lab, 'POST', pods, { metadata: { name }, spec: { containers: [{ name: 'app', image: name }] } });
    await send(plane.lab, 'PATCH', `${pods}/${name}/status`, {
      status: { phase: 'Running', containerStatuses: [crashed] },
    });
  }
});
afterAll(() => plane?.stop());

type HoldBack = (path: string) => Promise<unknown> | undefined;

async function tapFor(context: TestContext, holdBack: HoldBack) {
  const endTurn = await takeTurn();
  context.onTestFinished(endTurn);
  const tap = await startTap(plane.lab, (path) => {
    const held = holdBack(path);
    // Events are listed last.
    if (held || path.includes('/events?')) endTurn();
    return held;
  });
  context.onTestFinished(tap.stop);
  return tap;
}

async function diagnoseBehind(context: TestContext, holdBack: HoldBack, ...args: string[]) {
  const tap = await tapFor(context, holdBack);
  const { code, findings, gaps } = await diagnoseJson('--kubeconfig', kubeconfigFor(tap.url), ...args);
  const problems = (findings as Finding[]).filter(isProblem);
  const causes = [...new Set(problems.map(({ cause }) => cause))];
  return { code, causes, gaps, logs: tap.requests.filter(({ path }) => path.includes('/log?')).length };
}

/** Answers nothing from the first such request on. */
function freezingAt(stage: RegExp) {
  let isFrozen = false;
  return (path: string) => {
    isFrozen ||= stage.test(path);
    return isFrozen ? NEVER : undefined;
  };
}

test.concurrent(
  'a server that freezes after the lists comes first, and is not asked for every log',
  async (context) => {
    const { code, causes, logs } = await diagnoseBehind(context, freezingAt(/\/log\?/), '-A');
    expect([code, causes]).toEqual([1, ['api.unreachable', 'container.crash']]);
    expect(logs).toBeLessThan(CRASHING);
  },
);

test.concurrent.for([
  ['the lists', /\/pods\?/, []],
  ['the events', /\/events\?/, []],
  ['the test of watches', /watch=/, ['deploy/idle']],
] as const)(
  'a server that freezes at %s is the finding where nothing else fails',
  async ([, stage, target], context) => {
    const { code, causes } = await diagnoseBehind(context, freezingAt(stage), '-n', 'kube-public', ...target);
    expect([code, causes]).toEqual([1, ['api.unreachable']]);
  },
);

test.concurrent.for(['events', 'deployments'])(
  'a list of %s that alone hangs is no all-clear, and the server is not blamed',
  async (plural, context) => {
    const holdBack = (path: string) => (path.includes(`/${plural}?`) ? NEVER : undefined);
    expect(await diagnoseBehind(context, holdBack, '-n', 'kube-public')).toMatchObject({
      code: 2,
      causes: [],
      gaps: [`Could not list ${plural} in kube-public: no answer within 15 s`],
    });
  },
);

test.concurrent('logs that hang behind a server that answers are given up, and it is not blamed', async (context) => {
  const { causes, gaps, logs } = await diagnoseBehind(
    context,
    (path) => (path.includes('/log?') ? NEVER : undefined),
    '-A',
  );
  expect(causes).toEqual(['container.crash']);
  expect(gaps).toContain('Some logs and details were not read, because requests for them got no answer');
  expect(logs).toBeLessThan(CRASHING);
});

test.concurrent('a slow server is read to the end, also past logs that hang', async (context) => {
  let logsSeen = 0;
  const holdBack = (path: string) => (path.includes('/log?') && logsSeen++ < 6 ? NEVER : sleep(1000));
  const { causes, gaps, logs } = await diagnoseBehind(context, holdBack, '-A');
  expect([causes, logs]).toEqual([['container.crash'], CRASHING]);
  expect(gaps.filter((gap: string) => gap.includes('no answer'))).toHaveLength(6);
});

test.concurrent('a probe of a server that freezes blames no idle timeout, and not etcd', async (context) => {
  // A probe sends its first watches and the lists that test etcd together.
  const tap = await tapFor(context, freezingAt(/watch=|limit=1/));
  const { code, stdout } = await watchglass([
    'probe',
    '--duration=5s',
    '--json',
    '--kubeconfig',
    kubeconfigFor(tap.url),
  ]);
  expect([code, JSON.parse(stdout).findings]).toMatchObject([
    1,
    // It says more if its shortest silence is lost before it ends.
    [{ summary: expect.stringMatching(/^(?:Traffic|Watches) stopped/) }],
  ]);
});
