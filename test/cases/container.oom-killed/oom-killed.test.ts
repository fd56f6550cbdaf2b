import { describe, expect, test } from 'vitest';
import { describedContainer, describedPod } from '../../harness/rules/descriptions';
import { fixesFor } from '../../harness/rules/fixes';
import { container, killing } from '../../harness/rules/kills';
import { commandOf } from '../../harness/rules/placement';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const limited = (memory: string) => ({ resources: { limits: { memory } } });
const template = (container: object) => ({ template: { spec: { containers: [{ name: 'main', ...container }] } } });
const OUT_OF_MEMORY = k.crashLooping(k.exited(137, { reason: 'OOMKilled' }));

describe('a memory limit', () => {
  const under = (spec: object) =>
    fixesFor(k.stalling('container.oom-killed'), [
      k.deployment({}, spec),
      k.replicaSet(2, 0),
      k.pod('a', OUT_OF_MEMORY, { container: limited('64Mi') }),
    ]);

  test('is not set below what the template has by now', () => {
    expect(under(template(limited('1Gi')))).toEqual([
      { title: 'Get the newest revision rolled out', detail: 'It has a memory limit of 1Gi already.' },
    ]);
  });

  test('is not set on a container that a webhook adds', () => {
    const [fix] = under(template({ name: 'other' }));
    expect([fix.title, fix.command]).toEqual(['Raise its memory limit where it is set', undefined]);
  });

  test('of a StatefulSet reaches the broken pod, and spares one that is starting', () => {
    const meta = k.ownedBy('StatefulSet', 'db');
    const commandsWith = (spec: object) =>
      fixesFor(
        ['error container.oom-killed StatefulSet/db', '→ error rollout.stalled StatefulSet/db'],
        [
          k.object('StatefulSet', 'db', { replicas: 2, ...template(limited('64Mi')), ...spec }, { replicas: 2 }),
          k.pod('db-0', OUT_OF_MEMORY, { container: limited('64Mi'), meta }),
          k.pod('db-1', { ...k.running(5), ready: false }, { container: limited('64Mi'), meta }),
        ],
      )[0].commands?.map((argv) => argv.slice(5).join(' '));
    expect(commandsWith({})).toEqual(['set resources statefulset/db -c main --limits=memory=128Mi', 'delete pod db-0']);
    expect(commandsWith({ updateStrategy: { rollingUpdate: { partition: 1 } } })).toBeUndefined();
  });
});

const crash = k.stalling('container.crash');

describe('container.oom-killed, without the runtime’s word on the container', () => {
  const atStart =
    'Failed to create pod sandbox: unable to start container process: container init was OOM-killed (memory limit too low?): unknown';
  const container = { resources: { limits: { memory: '1Mi' } } };

  test('a sandbox that dies under a tiny limit, until it starts', () => {
    const pod = k.pod('a', k.waiting('ContainerCreating'), { container });
    const event = k.event(pod, 'FailedCreatePodSandBox', atStart);
    const { outline, first } = k.diagnose([...k.stuck(), pod, event]);
    expect([outline, first.brief]).toEqual([k.stalling('container.oom-killed'), 'out of memory at 1Mi']);
    expect(k.diagnose([...k.settled(), k.pod('a', k.running(), { container }), event]).outline).toEqual([]);
  });

  test('a node’s report counts only at the moment of the exit', () => {
    const outlineAt = (at: number) => {
      const event = k.event(k.node('n1'), 'SystemOOM', 'System OOM encountered, victim process: java, pid: 7', { at });
      const involvedObject = { kind: 'Node', name: 'n1' };
      return k.diagnose([...k.stuck(), k.pod('a', k.crashLooping(k.exited(137))), { ...event, involvedObject }])
        .outline;
    };
    expect([outlineAt(6), outlineAt(600)]).toEqual([k.stalling('container.oom-killed'), crash]);
  });

  test('a kernel’s log', () => {
    const { findings } = explain(
      '[81.1] java invoked oom-killer: gfp_mask=0xcc0',
      '[81.2] Memory cgroup out of memory: Killed process 4121 (java) total-vm:90kB',
    );
    expect(findings.map(({ brief }) => brief)).toEqual(['out of memory: java killed']);
  });
});

const killed = (lastState: object) => k.pod('a', k.crashLooping(lastState), { container });

describe('container.oom-killed', () => {
  test('gives the limit, even if a probe failed too', () => {
    const pod = killed(k.exited(137, { reason: 'OOMKilled', ran: 40 }));
    const { outline, first } = k.diagnose([...k.stuck(), pod, killing(pod)]);
    expect(outline).toEqual(k.stalling('container.oom-killed'));
    expect(first.brief).toBe('out of memory at 1Gi');
    expect(first.fixes[0].command?.at(-1)).toBe('--limits=memory=2Gi');
  });

  test('exit 137 alone is only a crash', () => {
    expect(k.diagnose([...k.stuck(), killed(k.exited(137, { ran: 40 }))]).outline).toEqual(
      k.stalling('container.crash'),
    );
  });

  test('a leak that kills it after each long run is a warning while it is up again', () => {
    const state = {
      ...k.running(60),
      restartCount: 130,
      lastState: k.exited(137, { reason: 'OOMKilled', at: 61, ran: 700 }),
    };
    expect(k.diagnose([...k.settled(), k.pod('a', state)]).outline).toEqual([
      'warning container.oom-killed Deployment/api',
    ]);
  });

  test('a mere restart is not rolled back', () => {
    const restarted: any = k.replicaSet(2, 0);
    restarted.spec.template.metadata = { annotations: { restartedAt: 'now' } };
    const { first } = k.diagnose([
      k.deployment(),
      k.replicaSet(1, 1),
      restarted,
      killed(k.exited(137, { reason: 'OOMKilled' })),
    ]);
    expect(first.fixes.map(({ title }) => title)).toEqual(['Raise the memory limit to 2Gi']);
  });

  test('a kill of last week is history', () => {
    const state = {
      ...k.running(600_000),
      restartCount: 1,
      lastState: k.exited(137, { reason: 'OOMKilled', at: 600_001 }),
    };
    expect(k.diagnose([...k.settled(), k.pod('a', state)]).outline).toEqual([]);
  });
});

describe('a pod’s own resources', () => {
  test.for([
    [undefined, /patch .*"resources":\{"limits":\{"memory":"512Mi"\}\},"containers":\[\{"name":"main"\}/],
    ['200Mi', /patch .*"400Mi".*"400Mi"/],
    ['100Mi', /^set resources .*200Mi$/],
  ] as const)('bound a container whose limit is %s', ([memory, command]) => {
    const options = {
      container: { resources: { limits: memory && { memory } } },
      spec: { resources: { limits: { memory: '256Mi' } } },
    };
    const { first } = k.diagnose([
      ...k.stuck(),
      k.pod('a', k.crashLooping(k.exited(137, { reason: 'OOMKilled' })), options),
    ]);
    expect(first.brief).toBe(`out of memory at ${memory ?? '256Mi'}`);
    expect(commandOf(first)).toMatch(command);
  });
});

describe('a described pod', () => {
  test('may have a memory limit as a whole', () => {
    const killed = ['    State:  Terminated', '      Reason:  OOMKilled', '      Exit Code:  137', '    Ready:  False'];
    const first = (...head: string[]) =>
      explain(...describedPod(...head, 'Containers:', ...describedContainer('main', '80/TCP', killed))).findings[0];
    expect(first('Resources:', '  Limits:', '    memory:  96Mi').summary).toContain('its pod’s memory limit of 96Mi');
    expect(first().fixes[0].detail).not.toContain('node');
  });
});
