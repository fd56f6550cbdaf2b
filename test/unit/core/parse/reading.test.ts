import { describe, expect, test } from 'vitest';
import { requestOf } from '../../../../src/core/parse/command';
import { FORMS, LINE_FORMS, LOSSY_FORMS } from '../../../harness/forms';
import { DESCRIBED_OOM, DOCUMENTS, PASTES, POD_YAML, TABLE_AND_LOG } from '../../../harness/pastes';
import { explain } from '../../../harness/rules/text';

const FORBIDDEN =
  'pods is forbidden: User "system:serviceaccount:ci:runner" cannot list resource "pods" in API group "" in the namespace "ci"';

/** What the first finding's proof points at, in the text as it was given. */
function proofIn(text: string) {
  const { line, column, endLine, endColumn } = explain(text).findings[0].evidence[0].origin as any;
  const rows = text.split('\n').slice(line - 1, endLine);
  rows.push(rows.pop()!.slice(0, endColumn - 1));
  return rows.join('\n').slice(column - 1);
}

describe.each(PASTES)('%s', (_, text, outline) => {
  test.each(Object.entries({ 'no change': String, ...FORMS, ...LOSSY_FORMS }))('with %s', (_form, change) => {
    expect(explain(change(text)).outline).toEqual(outline);
  });
});

describe.each(DOCUMENTS)('%s', (_, text, outline) => {
  test.each(Object.entries({ 'no change': String, ...LINE_FORMS }))('with %s', (_form, change) => {
    expect(explain(change(text)).outline).toEqual(outline);
  });
});

test.each([
  ['journald', `Mar  2 09:00:01 pool-1 agent[77]: ${FORBIDDEN}`],
  ['a CRI file', `2026-03-02T09:00:01.000000001Z stderr F ${FORBIDDEN}`],
  ['CI', `2026-03-02T09:00:01.0000001Z ##[error]${FORBIDDEN}\r`],
  ['kubectl’s prefix', `[pod/runner-0/main] ${FORBIDDEN}`],
  ['colour and a quote', `> \x1b[1m\x1b[31m${FORBIDDEN}`],
  ['Vagrant', `==> node1: ${FORBIDDEN}`],
  ['HTML', `<pre>${FORBIDDEN}</pre><br />  `],
  ['a box', `│ ${FORBIDDEN}     │`],
])('evidence leaves out what %s put around a line', (_, line) => {
  expect(proofIn(`first\n${line}\nlast`)).toBe(FORBIDDEN);
});

test('evidence spans the lines of a wrapped message, and of one that the runtime split', () => {
  const wrapped = FORMS['lines cut at 80'](FORBIDDEN).trimEnd();
  expect(proofIn(wrapped)).toBe(wrapped);
  const [head, tail] = [FORBIDDEN.slice(0, 30), FORBIDDEN.slice(30)];
  const split = explain(`2026-03-02T09:00:01Z stderr P ${head}`, `2026-03-02T09:00:01Z stderr F ${tail}`);
  expect(split.findings[0].evidence[0]).toMatchObject({ text: FORBIDDEN, origin: { line: 1, endLine: 2 } });
});

test.each([64, 80, 97, 120])('a line of %i characters does not swallow the next', (length) => {
  const log = ['connecting to the database '.padEnd(length, 'x'), 'FATAL cannot parse "1O"', 'INFO shutting down'];
  const { findings } = explain('web-0   0/1   Error   3   1m', '$ kubectl logs web-0', ...log);
  expect(findings[0].evidence[0].text).toBe(log[1]);
});

test('commands of one length do not swallow the first lines of their output', () => {
  const logs = ['a', 'b', 'c'].map(
    (end) => `$ kubectl logs web-${end} --tail=40 -n a-namespace-with-a-rather-long-name\nstarting web\n`,
  );
  const { findings } = explain('web-c   0/1   Error   3   1m', '', ...logs.slice(0, 2), `${logs[2]}panic: no workers`);
  expect(findings.map(({ subject, evidence }) => [subject?.name, evidence[0].text])).toEqual([
    ['web-c', 'panic: no workers'],
  ]);
});

test('evidence points into an Ansible result, and at the field of an object', () => {
  expect(proofIn(FORMS['an Ansible result'](`listing\n${FORBIDDEN}\ndone`))).toBe(
    JSON.stringify(FORBIDDEN).slice(1, -1),
  );
  expect(proofIn(DESCRIBED_OOM)).toBe('Reason:       OOMKilled');
  expect(proofIn(POD_YAML)).toBe('waiting:');
});

test('Docker’s JSON and a JSON logger’s escapes are undone', () => {
  const logged = JSON.stringify({ level: 'error', msg: FORBIDDEN });
  const record = JSON.stringify({ log: `${logged}\n`, stream: 'stderr', time: '2026-03-02T09:00:01Z' });
  expect(explain(record).findings[0].summary).toContain('system:serviceaccount:ci:runner');
});

test('a prompt says whose log follows, and its fatal line is quoted', () => {
  const { findings, folds } = explain(TABLE_AND_LOG);
  expect(findings[0]).toMatchObject({
    brief: 'crashes: panic: currency table is empty',
    subject: { namespace: 'pay' },
  });
  expect(findings[0].evidence[0].origin).toMatchObject({ line: 7 });
  expect(folds).toEqual([{ line: 9, endLine: 13 }]);
});

test.each<[string, object]>([
  [
    'kubectl logs -f web-0 -c app -n shop',
    { verb: 'logs', container: 'app', target: { kind: 'Pod', namespace: 'shop', name: 'web-0' } },
  ],
  ['sudo k3s kubectl --namespace=shop logs ds/agent --tail 5', { target: { kind: 'DaemonSet', name: 'agent' } }],
  ['oc describe po web-0', { verb: 'describe', target: { kind: 'Pod', name: 'web-0' } }],
  ['kubectl logs $POD', { target: undefined }],
  ['kubectl get svc -A | grep web', { kind: 'Service', allNamespaces: true, isUnfiltered: false }],
])('understands %s', (command, request) => {
  expect(requestOf(command)).toMatchObject(request);
});

test('marks tell the root from its symptom, count repeats, and call history harmless', () => {
  const refused = (second: number) => `E0302 09:00:0${second}.000001       1 reflector.go:150] ${FORBIDDEN}`;
  const { marks } = explain(
    '  Warning  FailedMount  2m  kubelet  MountVolume.SetUp failed for volume "tls" : secret "tls" not found',
    '  Normal   Started      1m  kubelet  Started container main',
    'runner-0   0/1   CrashLoopBackOff   4   3m',
    '$ kubectl logs runner-0',
    'W0302 09:00:00.000001       1 client_config.go:659] Neither --kubeconfig nor --master was specified.',
    ...[1, 2, 3].map(refused),
  );
  expect(marks.map(({ range, role, count }) => [range.line, role, count])).toEqual([
    [1, 'harmless', 1],
    [3, 'symptom', 1],
    [5, 'harmless', 1],
    [6, 'cause', 3],
  ]);
});

test('a text that shows nothing says what would help', () => {
  const { outline, advice } = explain('$ kubectl get pods -n web', 'site-0   0/1   Pending   0   5s');
  expect(outline).toEqual([]);
  expect(advice).toEqual(['kubectl -n web describe pod site-0']);
  expect(explain('hello').advice).toContain('kubectl get pods -A -o wide');
});

test('secrets reach no finding, also where a log repeats the value of a variable', () => {
  const text = DESCRIBED_OOM.replace('OOMKilled', 'Error');
  const log = [
    '$ kubectl logs indexer-5d9c7b6f48-q7v2k',
    'fatal: tr0ub4dor-and-3 was refused by postgres://app:s3cret-pw@db/x',
  ];
  const { report, marks } = explain(text, ...log);
  expect(report.findings[0].summary).toContain('was refused by');
  expect(JSON.stringify([report, marks])).not.toMatch(/tr0ub4dor|s3cret-pw/);
});

test('a flood of one error cannot crowd out another', () => {
  const flood = Array.from(
    { length: 1000 },
    (_, index) => `E0302 09:00:00.0 1 x.go:1] ${FORBIDDEN.replace('runner', `r${index.toString(36)}x`)}`,
  );
  const { report } = explain(...flood, 'E0302 09:00:00.0 1 x.go:1] etcdserver: mvcc: database space exceeded');
  expect(report.findings.map(({ cause }) => cause)).toContain('api.etcd-full');
  expect(report.gaps).toEqual([expect.stringMatching(/^\d+ more lines/), expect.stringMatching(/^\d+ more causes/)]);
});

const OOM_ROW = 'web-0   0/1   OOMKilled   12 (2m ago)   40m';
const REFUSED = 'The connection to the server 192.0.2.1:6443 was refused - did you specify the right host or port?';

test.each<[string, string[], string[]]>([
  [
    'a command that worked at the next try is history',
    ['+ kubectl get nodes', REFUSED, '+ sleep 5', '+ kubectl get nodes', 'n1   Ready   <none>   20s   v1.30.0'],
    ['info api.unreachable'],
  ],
  [
    'a refusal on the way comes after the fault that was then seen',
    ['$ kubectl get pods -A', `Error from server (Forbidden): ${FORBIDDEN}`, '$ kubectl get pods', OOM_ROW],
    ['error container.oom-killed Pod/web-0', 'error api.forbidden'],
  ],
  [
    'a refusal to show a log is not the pod’s',
    ['$ kubectl logs web-0', `Error from server (Forbidden): ${FORBIDDEN.replace('list', 'get')}`],
    ['error api.forbidden'],
  ],
  [
    'a refusal of something else is what the pod’s own kubectl met',
    ['$ kubectl logs web-0', `Error from server (Forbidden): ${FORBIDDEN.replaceAll('pods', 'secrets')}`],
    ['error api.forbidden Pod/web-0'],
  ],
  [
    'the next step’s output is not the pod’s',
    ['+ kubectl logs web-0', 'ready', '+ ./smoke-test.sh', 'panic: test failed'],
    ['error container.crash'],
  ],
  [
    'a watched pod that came up is well',
    ['$ kubectl get pods -w', 'web-0   0/1   CrashLoopBackOff   1   9s', 'web-0   1/1   Running   2   30s'],
    [],
  ],
  [
    'a back-off shows a crash without the exit',
    [
      'Containers:',
      '  web:',
      '    Image:  web:1',
      '    State:  Waiting',
      '      Reason:  CrashLoopBackOff',
      '    Restart Count:  12',
    ],
    ['error container.crash'],
  ],
  [
    'an alert’s text is no complaint',
    [
      'kind: PrometheusRule',
      'metadata:',
      '  name: etcd',
      'spec:',
      '  message: "etcdserver: mvcc: database space exceeded"',
    ],
    [],
  ],
  [
    'another product’s /api/v1 is not the API server',
    ['ERROR Get "https://billing.example/api/v1/events?since=1": dial tcp 203.0.113.9:443: i/o timeout'],
    ['warning container.dependency-unreachable'],
  ],
  ['a kind named after a built-in property is unknown', ['$ kubectl get constructor', 'NAME   AGE', 'a   1m'], []],
])('%s', (_, lines, outline) => {
  expect(explain(...lines).outline).toEqual(outline);
});

describe('a described pod whose events are cut off, late or expired', () => {
  const ENDINGS = [[], ['Events:  <none>'], ['Events:', '  Normal  Scheduled  20s  default-scheduler  Assigned']];
  const described = (reason: string, list: string, events: string[]) => [
    '$ kubectl describe pod web',
    'Name:  web',
    'Status:  Pending',
    `${list}:`,
    '  app:',
    '    Image:  web:1',
    '    State:  Waiting',
    `      Reason:  ${reason}`,
    '    Ready:  False',
    ...events,
  ];
  const each = (reason: string) =>
    ['Containers', 'Init Containers'].flatMap((list) => ENDINGS.map((events) => described(reason, list, events)));

  test.each(['ImagePullBackOff', 'ErrImagePull', 'CreateContainerConfigError', 'CreateContainerError'])(
    'cannot start if it shows %s, with or without its row',
    (reason) => {
      for (const lines of each(reason)) {
        expect(explain(...lines).outline).toEqual(['error rollout.stalled Pod/web']);
        expect(proofIn(lines.join('\n'))).toBe(`Reason:  ${reason}`);
        expect(explain(`web   0/1   ${reason}   0   20s`, ...lines).outline).toEqual(['error rollout.stalled Pod/web']);
      }
    },
  );

  test.each([
    ['CrashLoopBackOff', 'ImagePullBackOff'],
    ['ImagePullBackOff', 'CrashLoopBackOff'],
  ])('cannot start if its containers show %s and %s', (...reasons) => {
    const containers = reasons.flatMap((reason, index) => [
      `  c${index}:`,
      '    Image:  web:1',
      '    State:  Waiting',
      `      Reason:  ${reason}`,
      ...(reason === 'CrashLoopBackOff' ? ['      Message:  back-off 10s restarting failed container'] : []),
      '    Ready:  False',
    ]);
    const { findings } = explain(
      '$ kubectl describe pod web',
      'Name:  web',
      'Status:  Pending',
      'Containers:',
      ...containers,
    );
    expect(findings.map(({ cause }) => cause)).toContain('rollout.stalled');
  });

  test.each(['ContainerCreating', 'PodInitializing'])('is not stuck for showing %s', (reason) => {
    for (const lines of each(reason)) expect(explain(...lines).outline).toEqual([]);
  });
});

test.each(['45s', '3m45s', '9m45s', '3h'])(
  'a described pod’s wait for a node is not uptime, at an age of %s',
  (age) => {
    const at = (seconds: number) => `Mon, 02 Mar 2026 09:00:${seconds} +0000`;
    const { outline } = explain(
      `web   0/1   Running   2 (4s ago)   ${age}`,
      '$ kubectl describe pod web',
      'Name:  web',
      `Start Time:  ${at(10)}`,
      'Status:  Running',
      'Containers:',
      '  app:',
      '    Image:  web:1',
      '    State:  Running',
      `      Started:  ${at(51)}`,
      '    Last State:  Terminated',
      '      Exit Code:  1',
      `      Started:  ${at(30)}`,
      `      Finished:  ${at(35)}`,
      '    Ready:  False',
      '    Restart Count:  2',
      'Events:',
      '  Normal  Scheduled  45s  default-scheduler  Successfully assigned shop/web to pool-1',
    );
    expect(outline).toEqual(['error container.crash Pod/web']);
  },
);

test('an error that the program outlived by days does not explain its panic', () => {
  const { findings } = explain(
    '$ kubectl logs op-0',
    `E0301 10:00:00.1 1 a.go:1] ${FORBIDDEN}`,
    'I0320 10:00:05.0 1 a.go:2] reconciled',
    'panic: assignment to entry in nil map',
  );
  expect(findings.map(({ cause, severity, causedBy }) => [cause, severity, causedBy])).toEqual([
    ['container.crash', 'error', null],
    ['api.forbidden', 'warning', null],
  ]);
});

test('a described StatefulSet has no more ready pods than its pods show, and waits for a broken old one', () => {
  const { outline, world } = explain(
    [
      [
        '$ kubectl describe statefulset db',
        'Name:  db',
        'Replicas:  2 desired | 2 total',
        'Update Strategy:  RollingUpdate',
      ],
      ['Pod Template:', '  Containers:', '   db:', '    Image:  db:3'],
      ['$ kubectl describe pod db-1', 'Name:  db-1', 'Status:  Pending', 'Controlled By:  StatefulSet/db'],
      [
        'Containers:',
        '  db:',
        '    Image:  db:2',
        '    State:  Waiting',
        '      Reason:  ErrImagePull',
        '    Ready:  False',
      ],
    ]
      .flat()
      .join('\n'),
  );
  expect(outline[0]).toBe('error rollout.statefulset-stuck StatefulSet/db');
  expect(world.workloads[0]).toMatchObject({ desired: 2, ready: 1 });
});
