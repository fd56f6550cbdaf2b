import { describe, expect, test } from 'vitest';
import { obstaclesIn } from '../../../../src/app/rollout-status/lasting';
import {
  ago,
  crashLooping,
  deployment,
  diagnose,
  event,
  exited,
  logOf,
  NS,
  object,
  ownedBy,
  pod,
  replicaSet,
  running,
  unscheduled,
  waiting,
} from '../../../harness/rules/world';

const NO_COMMAND = crashLooping(
  exited(128, {
    reason: 'StartError',
    message: 'unable to start container process: exec: "till": executable file not found in $PATH',
  }),
);
const BAD_NAME = waiting('InvalidImageName', 'Failed to apply default image tag "corp/api:": invalid reference format');
const AS_ROOT = waiting('CreateContainerConfigError', 'container has runAsNonRoot and image will run as root');
const NO_TAG = waiting('ErrImagePull', 'failed to resolve reference "corp/api:7": corp/api:7: not found');
const ALWAYS = { imagePullPolicy: 'Always' };

const revised = (status: object = {}, meta: object = {}, image = 'corp/api:7') => {
  const api = deployment(status, { template: { spec: { containers: [{ name: 'main', image }] } } });
  const annotations = { 'deployment.kubernetes.io/revision': '2' };
  return { ...api, metadata: { ...api.metadata, annotations, ...meta } };
};
const failing = (state: object, container: object = {}) => [
  revised(),
  replicaSet(2, 0),
  pod('p', state, { container }),
];
const mounting = (mountPath: string, ...command: string[]) => ({ command, volumeMounts: [{ name: 'v', mountPath }] });

/** The first object is the rollout. `found` shows that the diagnosis did see the fault. */
function judge(objects: any[], more?: Parameters<typeof diagnose>[1]) {
  const { diagnosis, findings } = diagnose(objects, more);
  const [first] = objects;
  const { world } = diagnosis;
  const workload = world.workload({ kind: first.kind, namespace: NS, name: first.metadata.name })!;
  const podObjects = objects.filter(({ kind }) => kind === 'Pod');
  const obstacles = obstaclesIn({ world, workload, object: first, podObjects }, findings);
  return {
    found: findings.map(({ cause }) => cause as string),
    obstacles: obstacles.map(({ finding, graceMs }) => `${finding.cause} ${graceMs === 0 ? 'lasts' : 'may pass'}`),
    graces: obstacles.map(({ graceMs }) => graceMs / 1000),
  };
}

function misnamedProbe(kind: string) {
  const container = {
    ports: [{ name: 'http', containerPort: 80 }],
    [`${kind.toLowerCase()}Probe`]: { httpGet: { port: 'web' } },
  };
  const unready = pod('p', { ...running(), ready: false }, { container });
  const said = `${kind} probe errored and resulted in unknown state: strconv.Atoi: parsing "web": invalid syntax`;
  return [revised(), replicaSet(2, 0), unready, event(unready, 'Unhealthy', said, { container: 'main' })];
}

test.each<[string, string, any[]]>([
  ['a name that is no image’s', 'image.not-found', failing(BAD_NAME, ALWAYS)],
  ['a command that the image lacks', 'container.bad-command', failing(NO_COMMAND, mounting('/etc/api', 'till'))],
  ['a path beside a volume', 'container.bad-command', failing(NO_COMMAND, mounting('/app', '/apps/till'))],
  ['the same by digest', 'container.bad-command', failing(NO_COMMAND, { ...ALWAYS, image: 'corp/api@sha256:ab' })],
  ['an image that runs as root', 'container.run-as-root', failing(AS_ROOT)],
  ['user 0, in any image', 'container.run-as-root', failing(AS_ROOT, { ...ALWAYS, securityContext: { runAsUser: 0 } })],
  ['a readiness probe on a port with no such name', 'probe.wrong-port', misnamedProbe('Readiness')],
])('%s lasts', (_, cause, objects) => {
  expect(judge(objects).obstacles).toEqual([`${cause} lasts`]);
});

describe('what something else can mend may pass', () => {
  const absent = (what: string) => failing(waiting('CreateContainerConfigError', `${what} "db" not found`));
  const triggered = { annotations: { 'deployment.kubernetes.io/revision': '2', 'image.openshift.io/triggers': '[]' } };
  const tooBig = unscheduled('p', '0/1 nodes are available: 1 Insufficient cpu.');

  test.each<[string, string, any[]]>([
    ['an image that is still being pushed', 'image.not-found', failing(NO_TAG)],
    ['a Secret that an operator is about to create', 'config.missing-secret', absent('secret')],
    ['a ConfigMap likewise', 'config.missing-configmap', absent('configmap')],
    ['a pod that waits for a node', 'schedule.insufficient-resources', [revised(), replicaSet(2, 0), tooBig]],
    ['a command, under a tag that is pulled again', 'container.bad-command', failing(NO_COMMAND, ALWAYS)],
    ['a root user, under such a tag', 'container.run-as-root', failing(AS_ROOT, ALWAYS)],
    ['a command on a volume', 'container.bad-command', failing(NO_COMMAND, mounting('/app/', '/app/till'))],
    ['a volume that may be on the PATH', 'container.bad-command', failing(NO_COMMAND, mounting('/opt/bin', 'till'))],
    ['a command from a variable', 'container.bad-command', failing(NO_COMMAND, { command: ['$(PROGRAM)'] })],
    ['an image that OpenShift fills in', 'image.not-found', [revised({}, triggered), ...failing(BAD_NAME).slice(1)]],
    ['a fault that a sibling does not have', 'container.bad-command', [...failing(NO_COMMAND), pod('q', running())]],
  ])('%s', (_, cause, objects) => {
    expect(judge(objects).obstacles).toEqual([`${cause} may pass`]);
  });

  test.each([
    ['a crash while a dependency starts', 1, 'FATAL: dial tcp 10.9.0.1:5432: connect: connection refused'],
    ['a program that a script downloads', 127, 'sh: till: not found'],
  ])('%s', (_, code, line) => {
    const { found, obstacles } = judge(failing(crashLooping(exited(code))), { answers: [logOf('p', line)] });
    expect(found[0]).toMatch(/^container\./);
    expect(obstacles.filter((each) => each.endsWith('lasts'))).toEqual([]);
  });

  test('a refusal of the new pods', () => {
    const message = 'pods "p" is forbidden: violates PodSecurity "baseline:latest": privileged (container "main")';
    const conditions = [{ type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message }];
    expect(
      judge([revised({ updatedReplicas: 0 }), replicaSet(2, 0, {}, { replicas: 0, conditions })]).obstacles,
    ).toEqual(['admission.pod-security may pass']);
  });
});

describe('a fault that is not the new revision’s is no obstacle', () => {
  const broken = failing(BAD_NAME).slice(1);
  const starting = pod('new', waiting('ContainerCreating'));
  const owned = (kind: string, labels: object) => pod('p', BAD_NAME, { meta: { ...ownedBy(kind, 'api'), labels } });
  const statefulSet = (hash: string) => [
    object('StatefulSet', 'api', { replicas: 1, podManagementPolicy: 'Parallel' }, { updateRevision: 'api-2' }),
    owned('StatefulSet', { 'controller-revision-hash': hash }),
  ];
  const daemonSet = (generation: string) => [
    object(
      'DaemonSet',
      'api',
      {},
      { desiredNumberScheduled: 1 },
      { annotations: { 'deprecated.daemonset.template.generation': '2' } },
    ),
    owned('DaemonSet', { 'pod-template-generation': generation }),
  ];

  test.each<[string, any[]]>([
    [
      'the old revision’s',
      [revised(), replicaSet(2, 0), replicaSet(1, 0), starting, pod('old', BAD_NAME, { revision: 1 })],
    ],
    [
      'another workload’s',
      [revised(), replicaSet(2, 0), starting, pod('p', BAD_NAME, { meta: ownedBy('Job', 'other') })],
    ],
    ['before the controller has seen the change', [revised({}, { generation: 2 }), ...broken]],
    ['before it has made a ReplicaSet of the change', [revised({}, {}, 'corp/api:8'), ...broken]],
    ['the same, after a change of the template’s metadata alone', [revised({ updatedReplicas: 0 }), ...broken]],
    ['a StatefulSet’s old pod', statefulSet('api-1')],
    ['a DaemonSet’s old pod', daemonSet('1')],
  ])('%s', (_, objects) => {
    expect(judge(objects)).toEqual({ found: expect.arrayContaining(['image.not-found']), obstacles: [], graces: [] });
  });

  test('their new pods’ fault is', () => {
    for (const objects of [statefulSet('api-2'), daemonSet('2')])
      expect(judge(objects).obstacles).toEqual(['image.not-found lasts']);
  });
});

describe('a fault that takes a person gets the time of a race', () => {
  const noSecret = failing(waiting('CreateContainerConfigError', 'secret "db" not found'));
  const crashing = failing(crashLooping(exited(1)));
  const saying = (line: string) => ({ answers: [logOf('p', line)] });
  const migration = object('Job', 'migrate', {}, { active: 1 });
  const database = object('StatefulSet', 'db', { replicas: 1 }, { replicas: 1, readyReplicas: 0 });
  const custom = (seconds: number) => ({
    ...object('Postgres', 'db', {}, {}, { creationTimestamp: ago(seconds) }),
    apiVersion: 'operator.example/v1',
  });

  test.each<[string, number, any[], string?]>([
    ['a tag that the registry lacks', 15, failing(NO_TAG)],
    ['the same, beside a Ready pod of its revision', Infinity, [...failing(NO_TAG), pod('q', running())]],
    ['a missing Secret', 30, noSecret],
    ['the same, beside a running Job', Infinity, [...noSecret, migration]],
    ['the same, beside an operator’s new object', Infinity, [...noSecret, custom(20)]],
    ['the same, beside an old one', 30, [...noSecret, custom(4000)]],
    ['a crash', 60, crashing, 'FATAL bad number of workers'],
    ['a crash while another workload starts', Infinity, [...crashing, database], 'FATAL no database'],
    [
      'a crash beside another that crashes',
      60,
      [...crashing, database, pod('db-0', crashLooping(exited(1)), { meta: ownedBy('StatefulSet', 'db') })],
      'FATAL no database',
    ],
    ['a crash while a Job runs', Infinity, [...crashing, migration], 'FATAL no such table'],
  ])('%s: %d s', (_, seconds, objects, line) => {
    expect(judge(objects, line ? saying(line) : undefined).graces).toEqual([seconds]);
  });

  test('a dependency that refuses, and a pod with no node, get all the time', () => {
    const refused = judge(crashing, saying('FATAL: dial tcp 10.9.0.1:5432: connect: connection refused'));
    const waits = judge([
      revised(),
      replicaSet(2, 0),
      unscheduled('p', '0/1 nodes are available: 1 Insufficient cpu.'),
    ]);
    for (const { graces } of [refused, waits]) expect([...new Set(graces)]).toEqual([Infinity]);
  });
});
