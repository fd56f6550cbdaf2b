import { expect, test } from 'vitest';
import { topicKey } from '../../../src/core/evidence/sources';
import { readyPod } from '../../harness/rules/samples';
import * as k from '../../harness/rules/world';

const POD_RULE = { apiGroups: [''], operations: ['CREATE'], resources: ['pods'] };
const webhook = (name: string, fields: object = {}, createdAgo = 9000) => ({
  kind: 'MutatingWebhookConfiguration',
  metadata: { name, creationTimestamp: k.ago(createdAgo) },
  webhooks: [{ name: `${name}.example.com`, rules: [POD_RULE], ...fields }],
});
const namespace = { kind: 'Namespace', metadata: { name: k.NS, labels: { mesh: 'on' } } };
const listed = { type: 'list', kind: 'MutatingWebhookConfiguration', facts: [] } as const;
const chain = (effect: string) => [
  'error admission.mutated Deployment/api',
  `→ error ${effect} Deployment/api`,
  '→ → error rollout.stalled Deployment/api',
];
const CRASH = k.stalling('container.crash');

function crashing(env: object[], log: string, others: object[] = [webhook('apm')]) {
  const pod = k.pod('a', k.crashLooping(k.exited(1)), { container: { env } });
  return k.diagnose([...k.stuck(), pod, namespace, ...others], { answers: [k.logOf('a', ...log.split('\n')), listed] });
}

test.for([
  ['NODE_OPTIONS', '--require /apm/hook.js', "Error: Cannot find module '/apm/hook.js'"],
  ['POOL_SIZE', 'x', 'FATAL POOL_SIZE must be a number'],
  ['LOG_FORMAT', 'ecs', 'panic: unknown log format "ecs"'],
  ['VAULT_ADDR', 'https://vault.corp', 'FATAL https://vault.corp:8200/v1/login is sealed'],
  ['HTTPS_PROXY', 'http://proxy.corp:3128', 'FATAL proxy.corp sent 407'],
  [
    'JAVA_TOOL_OPTIONS',
    '-javaagent:/apm/agent.jar',
    'Error opening zip file or JAR manifest missing : /apm/agent.jar\nError occurred during initialization of VM',
  ],
])('names the injected %s', ([name, value, log]) => {
  const { outline, first } = crashing(
    [
      { name: 'REGION', value: 'eu-west-1' },
      { name, value },
    ],
    log,
  );
  expect(outline).toEqual(chain('container.crash'));
  expect(first.summary).toContain(`by ${name}, which webhook apm.example.com set`);
});

test.for([
  ['JAVA_TOOL_OPTIONS', '-Xss1m', 'Picked up JAVA_TOOL_OPTIONS: -Xss1m\njava.lang.IllegalStateException: no schema'],
  ['APM_URL', 'http://apm.ops:8200', 'ERROR could not send to apm.ops:8200\npanic: nil map'],
  ['APM_VERSION', 'corp/api:7', 'FATAL corp/api:7 has no schema'],
  ['AWS_REGION', 'eu-west-1', 'FATAL no schema in db.c1.eu-west-1.rds.amazonaws.com'],
  ['AWS_REGION', 'eu-west-1', 'FATAL no queue arn:aws:sqs:eu-west-1:123456789012:orders'],
  ['APM_HOME', '/opt/apm', 'FATAL no schema in /opt/apm-data/schema.sql'],
  ['APM_ENV', 'production', 'FATAL no schema for production'],
  ['JOB_COMPLETION_INDEX', '3', 'FATAL no shard for JOB_COMPLETION_INDEX'],
])('does not blame %s', ([name, value, log]) => {
  expect(crashing([{ name, value }], log).outline).toEqual(CRASH);
});

test('does not blame an injected address for the outage of its Service', () => {
  const service = k.object('Service', 'vault', { selector: { app: 'vault' }, ports: [{ port: 8200 }] }, {});
  const env = [{ name: 'VAULT_ADDR', value: 'http://vault.prod:8200' }];
  const log = 'FATAL dial tcp vault.prod:8200: connect: connection refused';
  const causes = (...others: object[]) =>
    crashing(env, log, [webhook('apm'), ...others]).findings.map(({ cause }) => cause);
  expect(causes()).toContain('admission.mutated');
  expect(causes(service)).not.toContain('admission.mutated');
});

const withWebhooks = (...webhooks: object[]) =>
  crashing([{ name: 'POOL_SIZE', value: 'x' }], 'FATAL bad POOL_SIZE', webhooks).first;

test('lists each webhook that is called for the pod, and no other', () => {
  const { summary, certainty } = withWebhooks(
    webhook('all', { rules: [{ apiGroups: ['*'], operations: ['*'], resources: ['*'] }] }),
    webhook('mesh', { namespaceSelector: { matchLabels: { mesh: 'on' } } }),
    webhook('elsewhere', { namespaceSelector: { matchLabels: { mesh: 'off' } } }),
    webhook('opt-in', { objectSelector: { matchLabels: { inject: 'true' } } }),
    webhook('services', { rules: [{ ...POD_RULE, resources: ['services', 'pods/exec'] }] }),
    webhook('later', {}, 10),
  );
  expect(summary).toContain('which webhook all.example.com or mesh.example.com set');
  expect(certainty).toBe('likely');
});

test('offers a new pod once the webhook is gone', () => {
  expect(withWebhooks().fixes[0].command).toEqual(expect.arrayContaining(['delete', 'a']));
});

test('names no webhook, and has a gap, if they cannot be read', () => {
  const pod = k.pod('a', k.crashLooping(k.exited(1)), { container: { env: [{ name: 'POOL_SIZE', value: 'x' }] } });
  const unanswered = [{ topic: topicKey(listed), why: 'forbidden' }];
  const { first, gaps } = k.diagnose([...k.stuck(), pod], {
    answers: [k.logOf('a', 'FATAL bad POOL_SIZE')],
    unanswered,
  });
  expect([first.summary, gaps]).toEqual([expect.stringContaining('which a webhook set'), ['forbidden']]);
});

const oomKilled = k.crashLooping(k.exited(137, { reason: 'OOMKilled' }));
const limited = { resources: { limits: { memory: '100Mi' } } };
const markedFor = (what: string) => ({
  annotations: { 'kubernetes.io/limit-ranger': `LimitRanger plugin set: ${what}` },
});
const range = (max?: string) =>
  k.object(
    'LimitRange',
    'defaults',
    { limits: [{ type: 'Container', default: { memory: '100Mi' }, max: { memory: max } }] },
    {},
  );

test.for([
  [undefined, 'Give it a memory limit of its own, 200Mi'],
  ['150Mi', 'Give it a memory limit of its own, 150Mi'],
  ['100Mi', 'Raise the default and the maximum of LimitRange defaults'],
])('stays within the LimitRange’s maximum of %s', ([max, title]) => {
  const pod = k.pod('a', oomKilled, { container: limited, meta: markedFor('cpu, memory limit for container main') });
  const { outline, first } = k.diagnose([...k.stuck(), pod, range(max)]);
  expect([outline, first.fixes[0].title]).toEqual([chain('container.oom-killed'), title]);
});

test('does not blame a LimitRange for the template’s own limit', () => {
  const meta = markedFor('memory request for container main; cpu limit for container main');
  const objects = [
    k.deployment(),
    k.replicaSet(2, 0, limited),
    k.pod('a', oomKilled, { container: limited, meta }),
    range(),
  ];
  expect(k.diagnose(objects).outline).toEqual(k.stalling('container.oom-killed'));
});

test.for([
  [600, k.stalling('admission.mutated')],
  [60, []],
] as const)('an injected init container that has run for %d s', ([seconds, outline]) => {
  const pod = k.pod('a', k.waiting('PodInitializing'), {
    spec: { initContainers: [{ name: 'wait', image: 'mesh/wait:1' }] },
    status: { initContainerStatuses: [{ name: 'wait', ...k.running(seconds), ready: false }] },
  });
  expect(k.diagnose([...k.stuck(), pod, webhook('mesh')]).outline).toEqual(outline);
});

test('offers no patch for a container that the template lacks', () => {
  const pod = k.pod('a', k.running(), {
    spec: { initContainers: [{ name: 'proxy', image: 'mesh/proxy:1', restartPolicy: 'Always', ...limited }] },
    status: { conditions: [], initContainerStatuses: [{ name: 'proxy', ...oomKilled }] },
  });
  const { outline, findings } = k.diagnose([...k.stuck(), pod, webhook('mesh')]);
  expect(outline).toEqual(chain('container.oom-killed'));
  expect(findings.flatMap(({ fixes }) => fixes.flatMap(({ actions }) => actions ?? []))).toEqual([]);
});

test('does not blame a mirror that serves the revision before for a new tag', () => {
  const state = k.waiting('ErrImagePull', 'failed to pull and unpack image "mirror.corp/corp/api:7": not found');
  const objects = [
    ...k.stuck(),
    k.pod('a', state, { container: { image: 'mirror.corp/corp/api:7' } }),
    webhook('mirror'),
  ];
  const old = [
    k.replicaSet(1, 1, { image: 'corp/api:6' }),
    readyPod('b', 9000, { revision: 1, container: { image: 'mirror.corp/corp/api:6' } }),
  ];
  expect(k.diagnose(objects).outline).toEqual(chain('image.not-found'));
  expect(k.diagnose([...objects, ...old]).outline).toEqual(k.stalling('image.not-found'));
});

test('does not compare a StatefulSet’s old pod with its new template', () => {
  const template = { spec: { containers: [{ name: 'renamed', image: 'corp/api:8' }] } };
  const set = k.object(
    'StatefulSet',
    'db',
    { replicas: 1, template },
    { observedGeneration: 2, replicas: 1, updateRevision: 'db-2' },
    { generation: 2 },
  );
  const meta = { ...k.ownedBy('StatefulSet', 'db'), labels: { 'controller-revision-hash': 'db-1' } };
  const { findings } = k.diagnose([set, k.pod('db-0', k.crashLooping(k.exited(1)), { meta })]);
  expect(findings.map(({ cause }) => cause)).toContain('container.crash');
  expect(findings.map(({ cause }) => cause)).not.toContain('admission.mutated');
});
