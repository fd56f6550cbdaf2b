import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { explainText } from '../../../../src/core/engine/explain';
import { explain } from '../../../harness/rules/text';

const metadata = (name: string) => ({ name, namespace: 'shop', uid: `uid-${name}` });
const pod = (name: string, status: object, ready: boolean) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: metadata(name),
  spec: { containers: [{ name: 'app', image: 'app:1' }] },
  status: {
    conditions: [{ status: ready ? 'True' : 'False', type: 'Ready' }],
    containerStatuses: [{ name: 'app', ready, ...status }],
    phase: 'Running',
  },
});
const well = (name: string) => pod(name, { restartCount: 0, state: { running: {} } }, true);
const KILLED = pod(
  'cart',
  {
    lastState: { terminated: { exitCode: 137, reason: 'OOMKilled' } },
    restartCount: 6,
    state: { waiting: { reason: 'CrashLoopBackOff' } },
  },
  false,
);
const OOM = ['error container.oom-killed Pod/cart'];

const pretty = (value: unknown) => JSON.stringify(value, null, 2);
const compact = (value: unknown) => JSON.stringify(value);
const yaml = (value: unknown) => stringify(value, { indentSeq: false, aliasDuplicateObjects: false });
const watched = (object: object) => ({ type: 'MODIFIED', object });
const list = (items: object[]) => ({ apiVersion: 'v1', items, kind: 'List' });
const page = (marks: object) => ({ ...list([well('a')]), metadata: marks });
const LOG = '2026-05-04T08:00:00Z INFO migrating';
const bare = ({ kind: _kind, apiVersion: _version, ...item }: any) => item;

function verdict(...lines: string[]) {
  const { outline, unread, unreadable } = explain(...lines);
  return { outline, unread: unreadable ?? unread };
}
const CLEAR = { outline: [], unread: undefined };

const SEQUENCES: Record<string, (objects: object[]) => string> = {
  'indented JSON in a row': (all) => all.map(pretty).join('\n'),
  'indented JSON with no break between': (all) => all.map(pretty).join(''),
  'JSON lines': (all) => all.map(compact).join('\n'),
  'JSON in a row on one line': (all) => all.map(compact).join(''),
  'an indented array': pretty,
  'an array indented by tabs': (all) => JSON.stringify(all, null, '\t'),
  'an array with cuddled brackets': (all) => `[${all.map(pretty).join(', ')}]`,
  'an array on one line': compact,
  'an array with an object a line': (all) => `[\n${all.map((each) => `  ${compact(each)}`).join(',\n')}\n]`,
  'indented watch events': (all) => all.map(watched).map(pretty).join('\n'),
  'watch events a line': (all) => all.map(watched).map(compact).join('\n'),
  'watch events in YAML': (all) => all.map(watched).map(yaml).join('---\n'),
  'lists in a row': (all) => all.map((each) => pretty(list([each]))).join('\n'),
  'an array of lists': (all) => pretty(all.map((each) => list([each]))),
  'a list with an item a line': (all) =>
    `{\n  "kind": "List",\n  "items": [\n${all.map((each) => `    ${compact(each)}`).join(',\n')}\n  ]\n}`,
  'a YAML sequence': yaml,
  'YAML documents': (all) => all.map(yaml).join('---\n'),
  'YAML with its kind first and no separators': (all) => all.map((each) => yaml({ kind: 'Pod', ...each })).join(''),
  'YAML lists with no separators': (all) => all.map((each) => yaml(list([each]))).join(''),
  'items without kinds on one line': (all) => compact(all.map(bare)),
};

describe.each(Object.entries(SEQUENCES))('%s', (_, write) => {
  test('has each object read, wherever it stands', () => {
    for (const index of [0, 1, 2]) {
      const { outline, report, world } = explain(write([well('a'), well('b')].toSpliced(index, 0, KILLED)));
      expect([outline, report.gaps, world.pods.length]).toEqual([OOM, [], 3]);
    }
    expect(verdict(write([well('a'), well('b')]))).toEqual(CLEAR);
  });
});

test('the last version of a watched object counts, with the counts that it leaves out', () => {
  const version = (status: object) =>
    pretty({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: metadata('web'), spec: { replicas: 2 }, status });
  const { world } = explain(version({ availableReplicas: 2, replicas: 2 }), version({ replicas: 2 }));
  expect(world.workloads).toMatchObject([{ available: 0 }]);
  expect(verdict(pretty(KILLED), pretty(well('cart')))).toEqual(CLEAR);
});

describe('items take their kind from their list', () => {
  const node = { metadata: { name: 'n1' }, status: { conditions: [{ status: 'Unknown', type: 'Ready' }] } };
  const sorted = (kind: string, items: object[]) => ({ apiVersion: 'v1', items, kind, metadata: {} });
  const lists = [sorted('NodeList', [node]), sorted('ServiceList', []), sorted('PodList', [bare(KILLED)])];
  const kindFirst = lists.map(({ kind, apiVersion, items }) => ({ kind, apiVersion, metadata: {}, items }));

  test.each([
    ['YAML', lists.map(yaml).join('---\n')],
    ['JSON with the kind last', lists.map(pretty).join('\n')],
    ['JSON with the kind first', kindFirst.map(pretty).join('\n')],
    ['JSON on one line', kindFirst.map(compact).join('\n')],
  ])('in %s', (_, text) => {
    const { world, report } = explain(text);
    expect([world.nodes.length, world.pods.length, report.gaps]).toEqual([1, 1, []]);
  });

  test('and its group', () => {
    const jobs = { ...sorted('JobList', [node]), apiVersion: 'batch.example.org/v1' };
    expect(verdict(yaml(jobs)).outline).toEqual(['info object.unhealthy Job.batch.example.org/n1']);
  });
});

describe('a text that was not read in full says so', () => {
  const before = (text: string, mark: string) => text.slice(0, text.lastIndexOf(mark));
  const flat = (text: string) => text.replace(/^ +/gm, '');
  const both = [well('a'), well('b')];

  test.each<[string, string, RegExp]>([
    ['nothing', '', /is empty/],
    ['blank lines', ' \n\t\r\n', /is empty/],
    ['JSON cut in an object', before(pretty(well('a')), '"status": {'), /cut off/],
    ['JSON cut in a list', before(pretty(list(both)), '"apiVersion"'), /cut off/],
    ['an array cut after a comma', before(pretty(both), '  {\n    "apiVersion"'), /cut off/],
    ['a cut line of JSON', before(compact(list(both)), '"phase"'), /cut off/],
    ['cut JSON before whole JSON', `${before(pretty(well('a')), '"phase"')}\n${pretty(well('b'))}`, /cut off/],
    ['YAML cut before a status', before(yaml(well('a')), 'status:\n'), /cut off/],
    ['YAML cut between items', before(yaml(list(both)), '- apiVersion'), /cut off/],
    ['YAML without indentation', flat(yaml(well('a'))), /lost its indentation/],
    ['JSON without indentation', flat(pretty(well('a'))), /lost its indentation/],
    ['a page of a list on one line', compact(page({ continue: 'abc' })), /one page/],
    ['a page of a list in JSON', pretty(page({ remainingItemCount: 40 })), /one page/],
    ['a page of a list in YAML', yaml(page({ continue: 'abc' })), /one page/],
    ['too few ready, with no command', 'NAME    READY   AGE\nqueue   0/3     9h', /not understood/],
    ['too few ready, in a script’s log', `${LOG}\nNAME    READY\nqueue   0/3`, /not understood/],
    ['a count in chosen columns', 'NAME   WANTED   HAVE\nweb    3        1', /not understood/],
    ['an object of no kind', 'metadata:\n  name: web\nstatus:\n  replicas: 2', /shows no kind/],
    ['titles of no known wording', 'APP   HAVE\nweb   <none>', /not understood/],
    ['a failed pod with no header', 'web-5d9c7b6f48-q7v2k   Failed', /may be failing/],
    ['columns of no known kind', 'NAME   WANTED   HAVE\nweb    3        <none>', /not understood/],
    [
      'a Deployment’s titles over other values',
      'NAME  READY   UP-TO-DATE  AVAILABLE\nweb   <none>  3           <none>',
      /not understood/,
    ],
    [
      'a Deployment’s custom columns',
      '$ kubectl get deploy -o custom-columns=N:.metadata.name,R:.status.readyReplicas\nN     R\nweb   <none>',
      /No rule judges Deployment web/,
    ],
    [
      'rows of no header',
      '$ kubectl get ds --no-headers\nagent   3   3   0   3   0   <none>   5d',
      /No rule judges DaemonSet agent/,
    ],
    [
      'too many logs',
      Array.from({ length: 501 }, (_, index) => `$ kubectl logs web-${index}\nup`).join('\n'),
      /more logs/,
    ],
  ])('%s', (_, text, why) => {
    expect(verdict(text)).toEqual({ outline: [], unread: expect.stringMatching(why) });
  });

  test.each([
    ['a manifest', yaml({ apiVersion: 'example.org/v1', kind: 'Widget', metadata: { name: 'a' }, spec: { size: 1 } })],
    ['a list’s only page', yaml(page({ continue: '' }))],
    ['a log with a table', `${LOG}\nSteps:\nID   NAME        STATE     ROWS\n7    add-index   Pending   0`],
    ['a pod’s log with a table', '$ kubectl logs web\nNAME    ROWS\nusers   0'],
    ['accounts with no SECRETS column', '$ kubectl get sa\nNAME      AGE\nbuilder   9h'],
    ['namespaces with no command', 'NAME   STATUS   AGE\nshop   Active   9h'],
    ['StatefulSets with no command', 'NAME    READY   AGE\nqueue   2/2     9h'],
    ['usage with no command', 'NAME   CPU(cores)   CPU%   MEMORY(bytes)\nn1     90m          4%     700Mi'],
    ['CronJobs with no command', 'NAME   SCHEDULE   SUSPEND   ACTIVE   AGE\nsync   @daily     False     0        9h'],
    ['an empty list', yaml(list([]))],
    ['a log that quotes part of an object', `I0302 09:00:00.1 1 a.go:1] Body: ${compact(well('a')).slice(0, 150)}`],
    [
      'a sentence under a table',
      'NAME  READY  STATUS   RESTARTS  AGE\nweb   1/1    Running  0         5d\nand then it was fine',
    ],
    ['the time that a command took', '$ time kubectl get pods\nweb   1/1   Running   0   5d\nreal\t0m1s'],
    ['another program’s table', 'PID   USER   COMMAND\n1     root   nginx'],
    [
      'an autoscaler in `get all`',
      'NAME                                      REFERENCE        AGE\nhorizontalpodautoscaler.autoscaling/web   Deployment/web   5d',
    ],
  ])('but %s is whole', (_, text) => expect(verdict(text)).toEqual(CLEAR));
});

test('a namespace that is stuck is found with no command', () => {
  expect(explain('NAME   STATUS        AGE', 'old    Terminating   9h').outline).toEqual([
    'warning rollout.stuck-terminating Namespace/old',
  ]);
});

describe('past the limit on rows', () => {
  const rows = Array.from({ length: 10_002 }, (_, index) => `web-${index}   1/1   Running   0   5d`).join('\n');

  test('a failing row is still judged, and a pod that recovers is well', () => {
    const late = [
      'db   0/1   CrashLoopBackOff   1   9s',
      'cart   0/1   OOMKilled   9   1h',
      'db   1/1   Running   2   1m',
    ];
    expect(verdict(rows, ...late)).toEqual({ outline: OOM, unread: '2 more objects and events were not kept' });
  });

  test('a list that lost rows is not whole', () => {
    const deployments = ['$ kubectl get deploy -n shop', 'NAME   READY   UP-TO-DATE   AVAILABLE   AGE'];
    const { world } = explainText([rows, ...deployments, 'web    1/1     1            1           5d'].join('\n'));
    expect(world.covers('Deployment', 'shop')).toBe(false);
  });
});

describe('custom columns', () => {
  const STUCK = ['error rollout.stalled Pod/cart'];

  test.each([
    ['NAME   PHASE     WHY', 'web    Running   <none>', 'cart   Pending   ImagePullBackOff'],
    ['WHY                NS     POD', 'ImagePullBackOff   shop   cart'],
    ['namespace   pod    waiting', 'shop        cart   <none>,ImagePullBackOff'],
    ['NAME PHASE WHY', 'cart Pending ImagePullBackOff'],
    ['| Name | Node | Why |', '|---|---|---|', '| cart | | ImagePullBackOff |'],
    ['NAME   READY   WHY', 'cart   true    ImagePullBackOff'],
    ['NAME   INIT_READY   WHY', 'cart   true         ImagePullBackOff'],
    ['cart   Pending   ImagePullBackOff'],
    ['cart\tImagePullBackOff'],
    [
      '$ kubectl get po -o custom-columns=A:.spec.nodeName,B:.metadata.name,C:..reason',
      'A   B   C',
      'n-1   cart   ImagePullBackOff',
    ],
    ['$ kubectl get po --no-headers -o custom-columns=:.metadata.name,:..reason', 'cart ImagePullBackOff'],
  ])('a failure is read under %s', (...lines) => expect(explain(...lines).outline).toEqual(STUCK));

  test('a crash loop is an error, with no count of restarts made up', () => {
    const { outline, findings } = explain('NAME   REASON', 'cart   CrashLoopBackOff');
    expect([outline, findings[0].evidence[0].text]).toEqual([['error container.crash Pod/cart'], 'A container exited']);
  });

  test('what they omit is unknown', () => {
    const { outline, world, report, unread } = explain('NAME   PHASE', 'web    Running');
    expect([outline, unread, world.pods[0].ready]).toEqual([[], undefined, undefined]);
    expect(report.gaps).toEqual(['The table at line 1 does not show whether a pod is ready']);
  });

  test('a ready pod is well, whatever ended its last run', () => {
    expect(explain('POD   READY       LAST', 'web   true,true   OOMKilled').report).toEqual({ findings: [], gaps: [] });
  });

  test.each([
    ['POD   PHASE', 'web   Pending'],
    ['POD   READY', 'web   true,false'],
    ['POD   READY   PHASE', 'web   true    Pending'],
    ['POD   READY   ENDED', 'web   true    <none>,OOMKilled'],
    ['POD   PHASE     RESTARTS', 'web   Running   31'],
    ['POD   PHASE     EXIT', 'web   Running   137'],
    ['POD   PHASE     LAST', 'web   Running   OOMKilled'],
  ])('%s over %s is no all-clear', (...lines) => {
    expect(verdict(...lines)).toEqual({ outline: [], unread: expect.stringContaining('may be failing') });
  });
});

test.each([
  ['after an elision', ['NAME   DESIRED   CURRENT   READY   AGE', '...', 'web    2         2         0       5d']],
  ['with an empty cell', ['NAME   ENDPOINTS   AGE', 'web                5d']],
  ['of a Deployment with no header', ['web   0/2   2   0   5d']],
  ['with many labels', [`web   1/1   Running   0   5d   ${'a=b,'.repeat(1500)}`]],
  [
    'in Markdown, with an empty cell',
    ['| NAME | STATUS | VOLUME | STORAGECLASS | AGE |', '|-|-|-|-|-|', '| web | Pending | | fast | 5d |'],
  ],
  [
    'of a command that was not pasted',
    ['$ kubectl get hpa', 'NAME   TARGETS', 'cpu    5%', '', 'NAME   ENDPOINTS   AGE', 'web    <none>      5d'],
  ],
])('a row %s is read', (_, lines) => {
  const { world, unread } = explain(...lines);
  expect([world.observations.facts.map(({ ref }) => ref.name), unread]).toEqual([['web'], undefined]);
});

test.each([
  ['an object', `cannot store ${compact(well('a'))}:`],
  ['a harmless error, far along the line', `Neither --kubeconfig nor --master was specified. ${'word '.repeat(2000)}`],
])('an error after %s is read', (_, start) => {
  expect(explain(`${start} etcdserver: mvcc: database space exceeded`).outline).toEqual(['error api.etcd-full']);
});

describe('a reason in a format of the user’s own', () => {
  const picked = { pod: 'cart', status: 'CrashLoopBackOff' };

  test.each([
    'cart CrashLoopBackOff',
    'shop/cart-0: app=ImagePullBackOff',
    'web-0 cart-0 CrashLoopBackOff',
    '"cart-0","CrashLoopBackOff",4',
    'cart-0 {"waiting":{"reason":"CrashLoopBackOff"}}',
    '$ kubectl get pods -o go-template-file=why.tmpl\nPod cart is in CrashLoopBackOff',
    compact(picked),
    pretty(picked),
    pretty([{ name: 'cart', reasons: ['ErrImagePull'] }]),
  ])('is no all-clear: %s', (text) => expect(verdict(text).unread).toMatch(/in a format that is not understood/));

  test.each([
    'Last week cart-0 went into CrashLoopBackOff.',
    'cart-0 was in CrashLoopBackOff',
    'debugging CrashLoopBackOff pods',
    'We alert on "CrashLoopBackOff" only.',
    `${LOG} rule CrashLoopBackOff`,
    compact({ level: 'info', msg: 'rule loaded', reason: 'CrashLoopBackOff' }),
    '$ kubectl logs alerts-0\nCrashLoopBackOff',
  ])('is only mentioned in: %s', (text) => expect(verdict(text)).toEqual(CLEAR));
});

test.each([
  ['argocd.argoproj.io/tracking-id: store:apps/Deployment:shop/web', 'Argo CD application store'],
  ['argocd.argoproj.io/tracking-id:\n                store:apps/Deployment:shop/web', 'Argo CD application store'],
  ['deployment.kubernetes.io/revision: 2\n              meta.helm.sh/release-name: store', 'Helm release store'],
  ['<none>', undefined],
])('a description with the annotations %s names its manager', (annotations, manager) => {
  const { world } = explain(
    'Name:         web',
    `Annotations:  ${annotations}`,
    'Replicas:     2 desired | 2 updated | 2 total | 2 available | 0 unavailable',
    'StrategyType: RollingUpdate',
  );
  expect(world.workloads.map((each) => each.managerWarning?.split(' owns')[0])).toEqual([manager]);
});

test('a gap quotes no value of a custom format', () => {
  const { report } = explain('$ kubectl get secret db -o go-template={{.data}}', 'tr0ub4dor   admin');
  expect(report.gaps).toEqual(['The row at line 2 is not understood']);
});
