import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { attachLab } from '../harness/lab/lab';
import { startNginx } from '../harness/lab/routes';
import { waitFor } from '../harness/lab/wait';
import { BARE_IMAGE, deployment, HTTP_PROBE, pod } from '../harness/manifests';
import { openPods, WAYS } from '../harness/pods';
import { soundNginx, UNBUFFERED } from '../harness/routes';
import { Stage } from '../harness/scenarios/support/stage';

const lab = attachLab();
const soon = { timeout: 60_000, interval: 500 };
const PASSWORD = 'quince-Harbour-4417';
let stage: Stage;

const RESTRICTED = {
  runAsNonRoot: true,
  runAsUser: 1200,
  allowPrivilegeEscalation: false,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};
const bare = (name: string, command: string[]) =>
  pod(name, { container: { image: BARE_IMAGE, command, securityContext: RESTRICTED } });
const copiesOf = async (name: string) =>
  (await stage.get('pods')).items.filter(({ metadata }: any) => new RegExp(`^${name}.*-debug-`).test(metadata.name));

beforeAll(async () => {
  stage = await Stage.create(lab, 'shells');
  const crashing = { run: 'exit 1', env: { DB_PASSWORD: PASSWORD }, container: { livenessProbe: HTTP_PROBE } };
  await stage.apply(
    pod('web'),
    bare('bare', ['/bin/sleep', '7654']),
    bare('bare-crash', ['/bin/false']),
    deployment('crash', crashing),
  );
  await stage.kubectl('wait', '--for=condition=Ready', 'pod/web', 'pod/bare', '--timeout=110s');
  const restarted = async () =>
    (await stage.get('pods')).items.filter(({ status }: any) => status.containerStatuses?.[0].restartCount > 0);
  await waitFor('the crashes', async () => (await restarted()).length === 2, { intervalMs: 1000 });
});
afterAll(() => lab.deleteNamespace('shells'));

describe.concurrent('a shell', () => {
  test.for(WAYS)('has its size, Ctrl-C, UTF-8 and its exit code, %s', async (way, context) => {
    const { plan, open, terminals, logged } = await openPods(stage, context, { way });
    const planned = await plan('Pod/web');
    const shell = open(planned);
    await shell.type('stty size\n');
    await shell.shows(/^30 100/m);
    terminals.resizeTerminal(shell.id, { columns: 132, rows: 43 });
    await shell.type(
      `until stty size | grep 132; do sleep 0.2; done; printf '\\303'; sleep 0.3; printf '\\251 %s\\n' 雪\n`,
    );
    await shell.shows(/^43 132[^]*^é 雪/m);
    await shell.type('sh -c "echo asleep; exec sleep 600"\n');
    await shell.shows(/^asleep/m);
    await shell.type('\x03');
    await shell.shows(/\^C[^]*# /);
    await shell.type('exit 7\n');
    context.expect([planned.consent, await shell.ended()]).toEqual([undefined, { code: 7 }]);
    context
      .expect(logged)
      .toEqual([
        'opened a shell in container app of Pod shells/web',
        'the shell in container app of Pod shells/web exited with code 7',
      ]);
  });

  test('waits for a terminal that does not draw, and loses nothing', async (context) => {
    const { plan, open, state, terminals } = await openPods(stage, context);
    const shell = open(await plan('Pod/web'));
    state.isDrawing = false;
    await shell.type('seq 200000; exit 0\n');
    await waitFor('output that waits', () => shell.screen.waits);
    await sleep(1500);
    context.expect(shell.screen.text.length).toBeLessThan(300_000);
    state.isDrawing = true;
    terminals.resumeTerminal(shell.id);
    context.expect(await shell.ended()).toEqual({ code: 0 });
    const numbers = shell.screen.text.match(/^\d+(?=\r)/gm)!;
    context
      .expect([numbers.length, numbers.findIndex((each, index) => Number(each) !== index + 1)])
      .toEqual([200_000, -1]);
  });

  test('names a proxy that strips Upgrade, with its remedy', async (context) => {
    const { plan, open } = await openPods(stage, context, { route: await startNginx(lab, { location: UNBUFFERED }) });
    const shell = open(await plan('Pod/web'));
    await shell.ended();
    context.expect(shell.screen.text).toMatch(/\[stream.upgrade-refused\][^]*In nginx: [^]*proxy_set_header Upgrade/);
    const debugging = open(await plan('Pod/bare', 'debug'));
    await debugging.ended();
    context.expect(debugging.screen.text).toContain('[stream.upgrade-refused]');
    context.expect((await stage.get('pod', 'bare')).spec.ephemeralContainers).toBeUndefined();
  });

  test('names a proxy that cuts it when it is idle, and the next one outlives that', async (context) => {
    const route = await soundNginx(lab, { location: 'proxy_read_timeout 8s;' });
    const { plan, open } = await openPods(stage, context, { route });
    const first = open(await plan('Pod/web'));
    await first.ended();
    context.expect(first.screen.text).toMatch(/of quiet.*\[stream.idle-timeout\][^]*proxy_read_timeout 1h/);
    const second = open(await plan('Pod/web'));
    await second.type('sleep 10; exit 3\n');
    context.expect(await second.ended()).toEqual({ code: 3 });
  });

  test('is refused to a user who may only read, and in a read-only context', async (context) => {
    const { plan, logged } = await openPods(stage, context, { verbs: ['get', 'list', 'watch'] });
    await context.expect(plan('Pod/web')).rejects.toThrow('You may not create pods/exec in shells.');
    await context.expect(plan('Deployment/crash')).rejects.toThrow(/may not create pods in shells, delete pods/);
    await context.expect(plan('Pod/web', 'shell', ['l*'])).rejects.toThrow('The context lab is read-only');
    context.expect(logged).toEqual([]);
  });

  test('outlasts a new choice of namespaces, and ends when its context becomes read-only', async (context) => {
    const { plan, open, explorer, spec } = await openPods(stage, context);
    const shell = open(await plan('Pod/web'));
    await shell.shows(/# /);
    await explorer.open({ ...spec, namespaces: ['shells', 'default'] });
    await shell.type('echo $((6*7))\n');
    await shell.shows(/^42/m);
    explorer.pods.leavePodsIfReadOnly(['lab']);
    context.expect(await shell.ended()).toEqual({});
  });
});

describe('a debug container', () => {
  const added = async () => (await stage.get('pod', 'bare')).status.ephemeralContainerStatuses ?? [];

  test.for(WAYS)(
    'sees the processes of an image with no shell, is reused, and ends with the window, %s',
    async (way, context) => {
      const { expect } = context;
      const { plan, open, explorer } = await openPods(stage, context, { way });
      expect(await open(await plan('Pod/bare')).ended()).toEqual({ next: 'debug' });
      const before = (await added()).length;
      const planned = await plan('Pod/bare', 'debug');
      expect(planned.consent?.lines.join()).toMatch(/namespace shells.*It runs lab.local\/app:1/);
      expect(await added()).toHaveLength(before);
      const shell = open(planned);
      await shell.type('ps; ls /proc/1/root/bin/busybox; exit\n');
      await shell.shows(/1200 .*sleep 7654[^]*^\S*\/proc\/1\/root\/bin\/busybox/m);
      await shell.ended();

      const again = await plan('Pod/bare', 'debug');
      await open(again).shows(/\$ /);
      expect([again.consent, (await added()).length]).toEqual([undefined, before + 1]);
      explorer.close();
      await expect.poll(async () => (await added()).filter(({ state }: any) => !state.terminated), soon).toEqual([]);
    },
  );
});

describe.concurrent('a container that dies at once', () => {
  test('is entered in a copy that sleeps, draws no traffic and goes with its terminal', async (context) => {
    const { expect } = context;
    const { plan, open, terminals, logged } = await openPods(stage, context, { way: 'through nginx' });
    const planned = await plan('Deployment/crash');
    expect(planned.consent?.question).toMatch(/^Start a copy of pod crash-/);
    expect(await copiesOf('crash')).toEqual([]);
    const shell = open(planned);
    await shell.type('echo "is $DB_PASSWORD"\n');
    await shell.shows(new RegExp(`is ${PASSWORD}`));
    const [{ metadata, spec }] = await copiesOf('crash');
    expect([metadata.labels, metadata.ownerReferences]).toEqual([{ 'watchglass/debug-copy': 'true' }, undefined]);
    expect([spec.containers[0].livenessProbe, spec.activeDeadlineSeconds]).toEqual([undefined, 7800]);
    terminals.closeTerminal(shell.id);
    await expect.poll(() => copiesOf('crash'), soon).toEqual([]);
    expect(logged.map((line) => line.split(' ')[0])).toEqual(['created', 'opened', 'the', 'deleted']);
    expect(JSON.stringify([logged, planned])).not.toContain(PASSWORD);
  });

  test('is entered in the debug image if its own cannot even sleep', async (context) => {
    const { plan, open, explorer } = await openPods(stage, context);
    context.expect(await open(await plan('Pod/bare-crash', 'debug')).ended()).toEqual({ next: 'copy-in-image' });
    await open(await plan('Pod/bare-crash', 'copy-in-image')).shows(/\$ /);
    await explorer.pods.leavePods();
    context
      .expect((await copiesOf('bare-crash')).filter(({ metadata }: any) => !metadata.deletionTimestamp))
      .toEqual([]);
  });

  test('says so if the debug image cannot be pulled', { tags: 'slow' }, async (context) => {
    const { plan, open } = await openPods(stage, context);
    const shell = open(await plan('Pod/web', 'debug', [], `${lab.registry}/absent:1`));
    await shell.ended();
    context.expect(shell.screen.text).toMatch(/did not start: (?:ErrImagePull|ImagePullBackOff)/);
  });
});
