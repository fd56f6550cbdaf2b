import { describe, expect, test } from 'vitest';
import { fatalLine, withoutHeader } from '../../../src/core/analysis/fatal-line';
import { describedContainer, describedPod } from '../../harness/rules/descriptions';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

test.each([
  'F0301 10:00:00.000000       1 main.go:9] no config',
  '{"level":"fatal","ts":1772359200,"msg":"no config"}',
  'time="2026-03-01T10:00:00Z" level=fatal msg="no config"',
  '2026-03-01 10:00:00.000 ERROR 1 --- [main] o.s.boot.SpringApplication : no config',
  '2026/03/01 10:00:00 no config',
])('a brief drops the header of %s', (line) => expect(withoutHeader(line)).toBe('no config'));

test.each(['F0301 10:00:00.000000       1 main.go:9] no config', "ModuleNotFoundError: No module named 'x'"])(
  '%s, pasted alone, is a crash',
  (line) => expect(explain(line).outline).toEqual(['error container.crash']),
);

test('a crash is tied to the new argument that its last line quotes', () => {
  const objects = [
    k.deployment({ replicas: 2 }),
    k.replicaSet(1, 1, { args: ['--workers=4'] }),
    k.replicaSet(2, 0, { args: ['--wokers=4'], image: 'corp/api:8' }),
    k.pod('a', k.crashLooping(k.exited(2))),
  ];
  const { first } = k.diagnose(objects, { answers: [k.logOf('a', 'Error: unknown flag: --wokers')] });
  expect(first.brief).toBe('crashes since args changed');
});

const crashing = (name = 'a') => k.pod(name, k.crashLooping(k.exited(1)));
const env = (values: Record<string, string>) => ({
  env: Object.entries(values).map(([name, value]) => ({ name, value })),
});

describe('container.crash', () => {
  test('holds while the next run is created and not yet started', () => {
    const between = k.pod('a', { ...k.crashLooping(k.exited(1)), state: { waiting: {} } });
    expect(k.diagnose([...k.stuck(), between]).outline).toEqual(k.stalling('container.crash'));
  });

  test('ties the fatal line to the one change of several that it quotes', () => {
    const { outline, first, evidence } = k.diagnose(
      [
        k.deployment({ replicas: 2 }),
        k.replicaSet(1, 1, env({ MODE: 'a', RETRIES: '3' })),
        k.replicaSet(2, 0, env({ MODE: 'b', RETRIES: 'three' })),
        crashing(),
      ],
      { answers: [k.logOf('a', 'starting', "ValueError: invalid literal for int(): 'three'")] },
    );
    expect(outline).toEqual(k.stalling('container.crash'));
    expect(first.brief).toBe('crashes since RETRIES changed');
    expect(evidence).toEqual([
      "ValueError: invalid literal for int(): 'three'",
      'Revision 1 → 2: RETRIES "3" → "three"',
      'Container main exited with code 1 after 2 s; 3 restarts',
    ]);
    expect(first.fixes[0].command?.join(' ')).toBe(
      'kubectl --context ctx -n prod rollout undo deployment/api --to-revision=1',
    );
  });

  test('blames no change from a rollout that finished long ago', () => {
    const conditions = [{ type: 'Progressing', status: 'True', lastUpdateTime: k.ago(86_400) }];
    const { first } = k.diagnose([
      k.deployment({ conditions }),
      k.replicaSet(1, 0),
      k.replicaSet(2, 0, env({ A: 'b' })),
      crashing(),
    ]);
    expect(first.brief).toBe('crashes with exit code 1');
    expect(first.fixes.filter(({ command }) => command)).toEqual([]);
    expect(first.toSettle).toContain('kubectl logs a -c main --previous');
  });

  test('offers no rollback when the old revision crashes too', () => {
    const old = k.pod('old', k.crashLooping(k.exited(1)), { revision: 1 });
    const { first } = k.diagnose([
      k.deployment({ replicas: 2 }),
      k.replicaSet(1, 0),
      k.replicaSet(2, 0, env({ A: 'b' })),
      old,
      crashing(),
    ]);
    expect(first.brief).toBe('crashes with exit code 1');
    expect(first.fixes.filter(({ command }) => command)).toEqual([]);
  });

  test('holds through the moment of a loop in which the container runs', () => {
    const state = { ...k.running(3), restartCount: 4, lastState: k.exited(1, { at: 45 }) };
    expect(k.diagnose([...k.settled(), k.pod('a', state)]).outline).toEqual(['error container.crash Deployment/api']);
  });

  test('one exit is a warning, and does not call the rollout stuck', () => {
    const state = { restartCount: 0, state: k.exited(1) };
    expect(k.diagnose([...k.stuck(), k.pod('a', state)]).outline).toEqual(['warning container.crash Deployment/api']);
  });

  test('a crash of the old revision does not stall the new one', () => {
    const old = k.pod('old', k.crashLooping(k.exited(1)), { revision: 1 });
    const { outline } = k.diagnose([
      ...k.stuck(),
      k.replicaSet(1, 0),
      old,
      k.pod('new', k.waiting('ContainerCreating')),
    ]);
    expect(outline).toEqual(['error container.crash Deployment/api']);
  });

  test('400 pods failing alike are one finding, and cost one log', () => {
    const { outline, first, diagnosis } = k.diagnose([
      ...k.stuck(),
      ...Array.from({ length: 400 }, (_, i) => crashing(`p${i}`)),
    ]);
    expect(outline).toEqual(k.stalling('container.crash'));
    expect(first.pods).toHaveLength(400);
    expect(diagnosis.needs({})).toMatchObject([{ type: 'log', previous: true }]);
  });

  test('finds the Deployment by the pod’s name when it may not list owners', () => {
    const { outline, gaps } = k.diagnose([crashing()], { denied: ['Deployment', 'ReplicaSet'] });
    expect(outline).toEqual(['error container.crash Deployment/api']);
    expect(gaps).toEqual(['Could not list deployments: denied', 'Could not list replicasets: denied']);
  });

  const ofJob = { meta: k.ownedBy('Job', 'run-1'), spec: { restartPolicy: 'Never' }, status: { phase: 'Failed' } };
  const failedJobPod = k.pod('j', { state: k.exited(1) }, ofJob);
  const job = (name: string, type: string, meta = {}) =>
    k.object('Job', name, {}, { conditions: [{ type, status: 'True' }] }, meta);
  const ofCron = (age: number) => ({ ...k.ownedBy('CronJob', 'run'), creationTimestamp: k.ago(age) });

  test.each<[string, object[]]>([
    ['an old restart', [k.pod('a', { ...k.running(9000), restartCount: 5, lastState: k.exited(1, { at: 9001 }) })]],
    [
      'a run that has outlived the loop',
      [k.pod('a', { ...k.running(40), restartCount: 5, lastState: k.exited(1, { at: 60 }) })],
    ],
    [
      'a reboot of the node',
      [k.pod('a', { ...k.running(2), restartCount: 2, lastState: k.exited(255, { reason: 'Unknown' }) })],
    ],
    ['a pod that is shutting down', [k.pod('a', { state: k.exited(143) }, { meta: { deletionTimestamp: k.ago(1) } })]],
    ['an evicted pod', [k.pod('a', { state: k.exited(137) }, { status: { phase: 'Failed', reason: 'Evicted' } })]],
    ['a failed try of a Job that then succeeded', [job('run-1', 'Complete'), failedJobPod]],
    [
      'a failed run of a CronJob before a good one',
      [job('run-1', 'Failed', ofCron(900)), job('run-2', 'Complete', ofCron(60)), failedJobPod],
    ],
  ])('is silent on %s', (_, objects) => {
    expect(k.diagnose([...k.settled(), ...objects]).outline).toEqual([]);
  });
});

describe('the fatal line', () => {
  test.each([
    [
      'Go',
      [
        'error: retrying',
        '>panic: assignment to entry in nil map',
        '',
        'goroutine 1 [running]:',
        'main.main()',
        '\t/app/main.go:9 +0x2c',
      ],
    ],
    [
      'Python',
      ['Traceback (most recent call last):', '  File "a.py", line 1', '    raise_error()', ">KeyError: 'HOST'"],
    ],
    [
      'Java',
      [
        'Exception in thread "main" x.BeanException: no',
        '\tat a.B.c(B.java:1)',
        '>Caused by: java.net.UnknownHostException: db',
        '\t... 4 more',
      ],
    ],
    ['Node', ['  throw err;', ">Error: Cannot find module 'x'", '    at load (node:1:1)', 'Node.js v20.1.0']],
    [
      'klog',
      [
        'W0101 00:00:00.0 1 a.go:1] unable to get owner',
        '>F0101 00:00:01.0 1 a.go:2] no config',
        'I0101 00:00:02.0 1 a.go:3] no error',
      ],
    ],
    ['logfmt', ['>level=error msg="bind: address in use"', 'level=info msg="error reporting stopped"']],
    ['a shell', ['starting', '>/run.sh: line 3: serve: not found']],
  ])('of %s', (_, marked) => {
    const lines = marked.map((line) => line.replace(/^>/, ''));
    expect(fatalLine(lines)).toEqual({ index: marked.findIndex((line) => line.startsWith('>')), readsAsError: true });
  });

  test('is not an error that the program survived', () => {
    const lines = ['ERROR cache is cold', ...Array.from({ length: 30 }, (_, i) => `served ${i}`)];
    expect(fatalLine(lines)).toEqual({ index: 30, readsAsError: false });
  });
});

test('a pod’s fatal line is not taken for kubectl’s', () => {
  const log = ['$ kubectl logs till-0', 'F0301 10:00:00.000000 1 helpers.go:114] error: no rates'];
  expect(explain(...log).outline).toEqual(['error container.crash Pod/till-0']);
});

test('a container’s own restartPolicy overrides its pod’s', () => {
  const outline = (exitCode: number, restartPolicy?: string) => {
    const pod = k.pod('a', k.running());
    pod.spec.containers.push({ name: 'warm', restartPolicy });
    pod.status.containerStatuses.push({ name: 'warm', restartCount: 0, state: k.exited(exitCode) });
    pod.status.conditions[0].status = 'False';
    return k.diagnose([...k.stuck(), pod]).outline;
  };
  expect(outline(0, 'Never')).toEqual(['info rollout.stalled Deployment/api']);
  expect(outline(3, 'Never')).toEqual(k.stalling('container.crash'));
  expect(outline(0)).toEqual(['warning container.crash Deployment/api']);
});

describe('a described pod', () => {
  test('may have a container that was meant to end', () => {
    const ended = ['    State:  Terminated', '      Reason:  Completed', '      Exit Code:  0', '    Ready:  False'];
    const text = describedPod(
      'Containers:',
      ...describedContainer('main', '80/TCP'),
      ...describedContainer('warm', '<none>', ended),
    );
    expect(explain(...text).outline).toEqual([]);
  });
});
