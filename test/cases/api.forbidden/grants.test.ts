import { describe, expect, test } from 'vitest';
import { commandsOf } from '../../../src/core/fixes/command';
import { KINDS } from '../../../src/core/kinds/index';
import { crashLooping, diagnose, exited, logOf, NS, pod, stuck } from '../../harness/rules/world';

const ROBOT = { kind: 'ServiceAccount', name: 'robot', namespace: NS };
const READ_PODS = { apiGroups: [''], resources: ['pods'], verbs: ['list'] };
const READ_MAPS = { apiGroups: [''], resources: ['configmaps'], verbs: ['get'] };
const EVERYWHERE = 'at the cluster scope';

function denied(
  verb: string,
  resource: string,
  { group = '', name = '', where = `in the namespace "${NS}"`, account = 'robot' } = {},
) {
  const what = `${resource.replace(/\/.*/, '')}${name && ` "${name}"`}`;
  return `FATAL ${what} is forbidden: User "system:serviceaccount:${NS}:${account}" cannot ${verb} resource "${resource}" in API group "${group}" ${where}`;
}
const placed = (kind: string, name: string, namespace = NS) => ({
  kind,
  metadata: { name, namespace: kind.startsWith('Cluster') ? undefined : namespace },
});
const role = (name: string, rules: object[] = [READ_MAPS], kind = 'Role') => ({ ...placed(kind, name), rules });
const binding = (name: string, subjects: object[] = [ROBOT], kind = 'Role') => ({
  ...placed(`${kind}Binding`, `${name}-${JSON.stringify(subjects).length}`),
  roleRef: { kind, name },
  subjects,
});

const FATAL = [
  'error api.forbidden Deployment/api',
  '→ error container.crash Deployment/api',
  '→ → error rollout.stalled Deployment/api',
];

function offered(lines: string[], objects: object[] = [], more: object = {}, expected = FATAL) {
  const kinds = [...KINDS.map(({ kind }) => kind), 'Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding'];
  const failing = pod('api-a', crashLooping(exited(1)), { spec: { serviceAccountName: 'robot' } });
  const report = diagnose([...stuck(), failing, ...objects], {
    answers: [logOf('api-a', ...lines)],
    coverage: kinds.map((kind) => ({ kind, state: 'complete' })),
    ...more,
  });
  expect(report.outline).toEqual(expected);
  const [fix] = report.findings.find(({ cause }) => cause === 'api.forbidden')!.fixes;
  return { ...report, fix, commands: fix ? commandsOf(fix).map((argv) => argv.slice(3).join(' ')) : [] };
}

const NEW_ROLE = [
  '-n prod create role prod-robot-list-pods --verb=list --resource=pods',
  '-n prod create rolebinding prod-robot-list-pods --role=prod-robot-list-pods --serviceaccount=prod:robot',
];
const NEW_CLUSTER_ROLE = [
  'create clusterrole prod-robot-list-pods --verb=list --resource=pods',
  'create clusterrolebinding prod-robot-list-pods --clusterrole=prod-robot-list-pods --serviceaccount=prod:robot',
];
const ADDED = `--type=json -p ${JSON.stringify([{ op: 'add', path: '/rules/-', value: READ_PODS }])}`;

describe('a denial in a namespace is fixed', () => {
  test.each<[string, object[], string[]]>([
    ['in the account’s own role', [role('own'), binding('own')], [`-n prod patch role/own ${ADDED}`]],
    ['with a new role, if it has none', [], NEW_ROLE],
    [
      'likewise if the binding has a second subject',
      [role('own'), binding('own', [ROBOT, { kind: 'Group', name: 'dev' }])],
      NEW_ROLE,
    ],
    [
      'likewise if the role has a second binding',
      [role('own'), binding('own'), binding('own', [{ kind: 'User', name: 'ann' }])],
      NEW_ROLE,
    ],
    [
      'likewise if the role is another namespace’s robot’s',
      [role('own'), binding('own', [{ ...ROBOT, namespace: 'test' }])],
      NEW_ROLE,
    ],
    [
      'never in a ClusterRole',
      [role('own', [READ_MAPS], 'ClusterRole'), binding('own', [ROBOT], 'ClusterRole')],
      NEW_ROLE,
    ],
    [
      'by creating the role that its binding names',
      [binding('own')],
      ['-n prod create role own --verb=list --resource=pods'],
    ],
    [
      'by binding a role that has just that rule',
      [role('lister', [READ_PODS])],
      ['-n prod create rolebinding prod-robot-list-pods --role=lister --serviceaccount=prod:robot'],
    ],
    ['but not one that has more', [role('lister', [{ ...READ_PODS, verbs: ['list', 'delete'] }])], NEW_ROLE],
    [
      'under a name that nobody else’s binding waits for',
      [binding('prod-robot-list-pods', [{ kind: 'User', name: 'ann' }])],
      NEW_ROLE.map((line) => line.replaceAll('list-pods', 'list-pods-2')),
    ],
  ])('%s', (_, objects, commands) => {
    expect(offered([denied('list', 'pods')], objects).commands).toEqual(commands);
  });
});

describe('a denial at the cluster scope is fixed', () => {
  const [own, bound] = [role('own', [READ_MAPS], 'ClusterRole'), binding('own', [ROBOT], 'ClusterRole')];
  const gathering = {
    ...role('view', [], 'ClusterRole'),
    aggregationRule: { clusterRoleSelectors: [{ matchLabels: { view: 'y' } }] },
  };
  test.each<[string, object[], string[]]>([
    ['in the account’s own ClusterRole', [own, bound], [`patch clusterrole/own ${ADDED}`]],
    [
      'not if some namespace binds that too',
      [
        own,
        bound,
        { ...binding('own', [{ kind: 'User', name: 'ann' }], 'ClusterRole'), ...placed('RoleBinding', 'b', 'far') },
      ],
      NEW_CLUSTER_ROLE,
    ],
    [
      'not if it is gathered into another',
      [{ ...own, metadata: { name: 'own', labels: { view: 'y' } } }, bound, gathering],
      NEW_CLUSTER_ROLE,
    ],
  ])('%s', (_, objects, commands) => {
    expect(offered([denied('list', 'pods', { where: EVERYWHERE })], objects).commands).toEqual(commands);
  });
});

test('a grant keeps to the group, the subresource and the object', () => {
  expect(offered([denied('patch', 'deployments/scale', { group: 'apps', name: 'web' })]).commands[0]).toBe(
    '-n prod create role prod-robot-patch-deployments-scale --verb=patch --resource=deployments.apps/scale --resource-name=web',
  );
});

test('a resource that was denied in the wrong group is not granted in the right one', () => {
  expect(offered([denied('list', 'deployments')]).commands).toEqual([]);
});

test('two rules do not get each other’s verbs', () => {
  const { commands } = offered([denied('list', 'pods'), denied('delete', 'services')]);
  expect(commands.filter((line) => line.includes('--verb')).map((line) => line.replace(/.*--verb/, '--verb'))).toEqual([
    '--verb=list --resource=pods',
    '--verb=delete --resource=services',
  ]);
});

test.each([
  ['another account', denied('list', 'pods', { account: 'admin' })],
  ['every resource', denied('list', '*')],
  ['every group', denied('list', 'pods', { group: '*' })],
  ['several resources in one', denied('list', 'pods,secrets')],
  ['several objects in one', denied('get', 'pods', { name: 'a,b' })],
])('a log that asks for %s gets no change', (what, line) => {
  const { fix, commands } = offered([line], [role('own'), binding('own')]);
  expect([fix.actions, commands, !!fix.settings]).toEqual([undefined, [], what === 'another account']);
});

test.each([
  [denied('list', 'secrets'), /Secrets hold/],
  [denied('create', 'pods/exec', { name: 'db-0' }), /reaches into other containers/],
  [denied('impersonate', 'users', { where: EVERYWHERE }), /act as someone else/],
  [denied('bind', 'roles', { group: 'rbac.authorization.k8s.io' }), /further permissions/],
  [denied('escalate', 'roles', { group: 'rbac.authorization.k8s.io' }), /further permissions/],
  [denied('create', 'rolebindings', { group: 'rbac.authorization.k8s.io' }), /further permissions/],
])('warns of %s', (line, warning) => {
  expect(offered([line]).fix.detail).toMatch(warning);
  expect(offered([denied('list', 'pods')]).fix.detail).not.toContain('Take care');
});

test('no change is offered before the roles are read, and a new role if they cannot be', () => {
  const coverage = KINDS.map(({ kind }) => ({ kind, state: 'complete' }));
  expect(offered([denied('list', 'pods')], [], { coverage }).commands).toEqual([]);
  const unanswered = [{ topic: 'list/RoleBinding/prod', why: 'forbidden' }];
  expect(offered([denied('list', 'pods')], [], { coverage, unanswered }).commands).toEqual(NEW_ROLE);
});

test('a denial that a role now allows is history', () => {
  const history = [
    'error container.crash Deployment/api',
    '→ error rollout.stalled Deployment/api',
    'info api.forbidden Deployment/api',
  ];
  expect(
    offered([denied('list', 'pods')], [role('own', [READ_PODS]), binding('own')], {}, history).findings.at(-1)
      ?.severity,
  ).toBe('info');
});
