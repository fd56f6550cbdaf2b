import { describe, expect, test } from 'vitest';
import { withoutEchoes } from '../../../../src/core/engine/check/refusals';
import {
  cronJob,
  daemonSet,
  deployment,
  job,
  pod,
  quota,
  secret,
  service,
  statefulSet,
} from '../../../harness/manifests';
import { check, namespace, node, object, withPods, type Options } from '../../../harness/rules/forecast';
import { ingress } from '../../../harness/scenarios/support/routes';

const fromKey = (source: string, name: string, key: string, optional?: boolean) => ({
  name: key,
  valueFrom: { [source]: { name, key, optional } },
});
const reading = (...env: object[]) => deployment('web', { container: { env } });
const settings = (data: object) => object('ConfigMap', 'settings', { data });
const asking = (cpu: string, more: object = {}, name = 'web') =>
  deployment(name, { container: { resources: { requests: { cpu } } }, ...more });
const limited = (hard: Record<string, string>, used: object, spec = {}) => ({
  ...quota('team', hard),
  spec: { hard, ...spec },
  status: { hard, used },
});
const server = (name = 'web') => deployment(name, { container: { ports: [{ containerPort: 8080, name: 'http' }] } });
const mounting = (claimName: string) =>
  deployment('web', { pod: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] } });
const claim = (spec: object) => object('PersistentVolumeClaim', 'orders', { spec });
const apart = {
  pod: {
    affinity: {
      podAntiAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: [
          { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app: 'web' } } },
        ],
      },
    },
  },
};
const NO_SURGE = { spec: { strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } } } };

describe('what a pod names', () => {
  test('each missing thing is on its line, and a near name is an edit of every use', () => {
    const env = [
      fromKey('secretKeyRef', 'db-logn', 'user'),
      fromKey('secretKeyRef', 'db-logn', 'word'),
      fromKey('configMapKeyRef', 'settings', 'LOG_LEVEL'),
    ];
    const { said, edits } = check(
      [
        settings({ 'log-level': 'info' }),
        deployment('web', { container: { env }, pod: { serviceAccountName: 'runer' } }),
      ],
      {
        live: [object('Secret', 'db-login'), object('ServiceAccount', 'runner')],
      },
    );
    expect(said.toSorted()).toEqual([
      'error admission.missing-service-account Deployment/web @ serviceAccountName: runer',
      'error config.missing-key Deployment/web @ key: LOG_LEVEL',
      'error config.missing-secret Deployment/web @ name: db-logn',
    ]);
    expect(edits.toSorted()).toEqual([
      'key: log-level',
      'name: db-login',
      'name: db-login',
      'serviceAccountName: runner',
    ]);
  });

  const needsDb = reading(fromKey('secretKeyRef', 'db-app', 'word'));
  test.for<[string, object[], number?]>([
    ['the input', [secret('db-app', { word: 'x' }), needsDb]],
    ['a controller that fills it in', [object('Secret', 'db-app'), needsDb]],
    ['a Certificate', [object('Certificate', 'c', { spec: { secretName: 'db-app' } }, 'cert-manager.io/v1'), needsDb]],
    ['an ExternalSecret', [object('ExternalSecret', 'db-app', { spec: {} }, 'external-secrets.io/v1'), needsDb]],
    ['an operator', [object('Cluster', 'db', { spec: {} }, 'postgres.example.org/v1'), needsDb], 1],
    ['a Job', [job('keys', { container: { args: ['--secret-name=db-app'] } }), needsDb], 1],
    ['a template', [secret('${NAME}', {}), needsDb], 1],
    ['no one, as it is optional', [reading(fromKey('secretKeyRef', 'db-app', 'word', true))]],
    [
      'no one, as nothing mounts it',
      [deployment('web', { pod: { volumes: [{ name: 'v', secret: { secretName: 'db-app' } }] } })],
    ],
    ['no one, as there are no pods', [{ ...needsDb, spec: { ...needsDb.spec, replicas: 0 } }], 1],
  ])('a Secret is no fault if it comes from %s', ([, objects, gaps = 0]) => {
    const result = check(objects);
    expect([result.said, result.gaps.length]).toEqual([[], gaps]);
  });

  test('a Secret is not missing where Secrets cannot be listed, nor made by a ServiceMonitor', () => {
    expect(check([needsDb], { denied: ['Secret'] }).said).toEqual([]);
    expect(check([object('ServiceMonitor', 'db', {}, 'monitoring.coreos.com/v1'), needsDb]).said).toHaveLength(1);
  });

  test('a key that a running workload needs may not be removed, but its other faults are not the input’s', () => {
    const live = [
      settings({ a: '', b: '' }),
      reading(fromKey('configMapKeyRef', 'settings', 'a'), fromKey('secretKeyRef', 'gone', 'k')),
    ];
    expect(check([settings({ b: '1' })], { live }).said).toEqual(['error config.missing-key Deployment/web @ data:']);
    expect(check([settings({ a: '1' })], { live }).said).toEqual([]);
  });

  test('a claim must exist, and be able to get a volume', () => {
    const fast = object('StorageClass', 'fast', { provisioner: 'disks' }, 'storage.k8s.io/v1');
    const byHand = object('PersistentVolume', 'v', { spec: { storageClassName: 'manual' } });
    const withClass = (storageClassName: string) =>
      check([claim({ storageClassName }), mounting('orders')], { live: [fast, byHand] });
    expect(check([claim({}), mounting('order')]).edits).toEqual(['claimName: orders']);
    expect(withClass('fastt').said).toEqual(['error volume.unbound-claim Deployment/web @ storageClassName: fastt']);
    expect(withClass('fastt').edits).toEqual(['storageClassName: fast']);
    expect([...withClass('fast').said, ...withClass('manual').said]).toEqual([]);
    const db = (storageClassName: string) =>
      statefulSet('db', {
        spec: { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: { storageClassName } }] },
      });
    expect(check([db('slow')], { live: [fast] }).said).toEqual([
      'error volume.unbound-claim StatefulSet/db @ storageClassName: slow',
    ]);
    expect(check([db('fast')], { live: [fast] }).said).toEqual([]);
  });

  test('a container cannot be probed on a name that it lacks, or be root and not root', () => {
    const container = { ports: [{ containerPort: 80, name: 'web' }], readinessProbe: { httpGet: { port: 'http' } } };
    expect(check([deployment('web', { container })]).said).toEqual([
      'error probe.wrong-port Deployment/web @ port: http',
    ]);
    const as = (runAsUser?: number) =>
      check([pod('one', { container: { securityContext: { runAsNonRoot: true, runAsUser } } })]).said;
    expect([as(0), as(7), as()]).toEqual([['error container.run-as-root Pod/one @ runAsUser: 0'], [], []]);
  });
});

describe('room', () => {
  const two = asking('500m', { replicas: 2 });
  const next = (more: object = {}) => asking('500m', { replicas: 2, env: { V: '2' }, ...more });
  const full = [...withPods(two, 'n1', 'n1'), limited({ 'requests.cpu': '1' }, { 'requests.cpu': '1' })];

  test('a quota must hold the surge', () => {
    const { said, findings } = check([next()], { live: full });
    expect(said).toEqual(['error admission.quota Deployment/web @ resources:']);
    expect(findings[0].evidence.at(-1)?.text).toMatch(/keeps its 2 pods until a new one is ready/);
  });

  test.for<[string, object[]]>([
    ['nothing changes', [two]],
    ['there is no surge', [next(NO_SURGE)]],
    ['all are replaced at once', [next({ spec: { strategy: { type: 'Recreate' } } })]],
    ['it shrinks', [next({ replicas: 1 })]],
    ['the input raises the quota', [next(), quota('team', { 'requests.cpu': '2' })]],
    ['a later workload makes room', [asking('500m', {}, 'new'), asking('500m')]],
    ['it runs later', [cronJob('nightly', '0 0 * * *', { container: { resources: { requests: { cpu: '1' } } } })]],
  ])('a full quota is no fault if %s', ([, objects]) => {
    expect(check(objects, { live: full }).said).toEqual([]);
  });

  test('a quota counts all of the input, and only what is in its scope', () => {
    const both = [asking('600m'), asking('600m', {}, 'worker')];
    expect(check(both, { live: [limited({ cpu: '1' }, { cpu: '0' })] }).said).toEqual([
      'error admission.quota Deployment/worker @ resources:',
    ]);
    expect(check(both, { live: [limited({ cpu: '1' }, { cpu: '0' }, { scopes: ['Terminating'] })] }).said).toEqual([]);
    expect(check([service('a'), service('b')], { live: [limited({ services: '1' }, { services: '0' })] }).said).toEqual(
      ['error admission.quota Service/b @ name: b'],
    );
    expect(check([quota('team', { cpu: '1' }), deployment('web')]).findings[0].summary).toMatch(/do not set cpu/);
  });

  const hostPort = { container: { ports: [{ containerPort: 80, hostPort: 80 }] } };
  const tainted = [node('n1', { taints: [{ key: 'gpu', effect: 'NoSchedule' }] })];
  const spread = { pod: { topologySpreadConstraints: [{ topologyKey: 'rack', whenUnsatisfiable: 'DoNotSchedule' }] } };
  test.for<[string, object, Options?]>([
    ['insufficient-resources Deployment/web @ requests:', asking('500')],
    ['insufficient-resources Deployment/web @ requests:', asking('1', { replicas: 3 })],
    [
      'insufficient-resources DaemonSet/web @ requests:',
      daemonSet('web', { container: { resources: { requests: { cpu: '3' } } } }),
    ],
    [
      'no-device Deployment/web @ limits:',
      deployment('web', { container: { resources: { limits: { 'example.org/gpu': 1 } } } }),
    ],
    ['affinity Deployment/web @ nodeSelector:', deployment('web', { pod: { nodeSelector: { disk: 'sdd' } } })],
    ['taint Deployment/web @ name: web', deployment('web'), { nodes: tainted }],
    ['anti-affinity Deployment/web @ podAntiAffinity:', deployment('web', { ...apart, replicas: 2 })],
    [
      'anti-affinity Deployment/web @ podAntiAffinity:',
      deployment('web', { ...apart, env: { V: '2' } }),
      { live: withPods(deployment('web', apart), 'n1') },
    ],
    ['anti-affinity Deployment/web @ topologySpreadConstraints:', deployment('web', spread)],
    [
      'host-port Deployment/web @ hostPort: 80',
      deployment('web', hostPort),
      { live: withPods(daemonSet('edge', hostPort), 'n1') },
    ],
  ])('no node fits: %s', ([expected, workload, options]) => {
    expect(check([workload], options).said).toEqual([`error schedule.${expected}`]);
  });

  test.for<[string, object, Options, number?]>([
    ['two nodes share the pods', asking('1', { replicas: 4 }), { nodes: [node('n1'), node('n2')] }],
    [
      'it tolerates the taint',
      deployment('web', { pod: { tolerations: [{ operator: 'Exists' }] } }),
      { nodes: tainted },
    ],
    [
      'the old pod goes first',
      deployment('web', { ...apart, ...NO_SURGE, env: { V: '2' } }),
      { live: withPods(deployment('web', apart), 'n1') },
    ],
    [
      'a DaemonSet replaces its own pod',
      daemonSet('edge', { ...hostPort, env: { V: '2' } }),
      { live: withPods(daemonSet('edge', hostPort), 'n1') },
    ],
    ['a DaemonSet is for other nodes', daemonSet('edge', { pod: { nodeSelector: { gpu: 'yes' } } }), {}],
    ['nodes cannot be listed', asking('500'), { denied: ['Node'] }],
    ['an autoscaler may add one', asking('8'), { autoscaler: 'Karpenter' }, 1],
    ['another scheduler decides', asking('8', { pod: { schedulerName: 'batch' } }), {}, 1],
    ['there are no nodes', asking('8'), { nodes: [] }, 1],
  ])('the nodes are no fault if %s', ([, workload, options, gaps = 0]) => {
    const result = check([workload], options);
    expect([result.said, result.gaps.length]).toEqual([[], gaps]);
  });

  test('a rollout that is stuck stays so if it is applied again', () => {
    const [stuck, ...old] = withPods(two, 'n1', 'n1');
    const live = [{ ...stuck, status: {} }, ...old, full.at(-1)];
    expect(check([two], { live }).said).toEqual(['error admission.quota Deployment/web @ resources:']);
    expect(check([asking('500')], { live: withPods(asking('500'), '') }).said).toHaveLength(1);
  });

  test('a slip of the unit is an edit', () => {
    expect(check([asking('500')]).edits).toEqual(['cpu: "500m"']);
  });
});

describe('traffic', () => {
  const running = [...withPods(server(), 'n1'), service('web'), ingress('front', 'web', 80)];

  test('a selector, a port and a backend that miss are edits', () => {
    const selector = check([server('ledger'), service('ledger', 8080, { selector: { app: 'legder' } })]);
    expect([selector.said, selector.edits]).toEqual([
      ['error service.selector-mismatch Deployment/ledger @ selector:'],
      ['app: ledger'],
    ]);
    expect(check([server(), service('web', 'htp')]).edits).toEqual(['targetPort: 8080']);
    const route = check([server(), service('web'), ingress('front', 'webb', 80)]);
    expect([route.said, route.edits]).toEqual([['error route.bad-backend Ingress/front @ name: webb'], ['name: web']]);
  });

  test('the input can break what is not in it', () => {
    expect(check([service('web', 8080, { ports: [{ port: 81, targetPort: 8080 }] })], { live: running }).said).toEqual([
      'error route.bad-backend Ingress/front @ ports:',
    ]);
    const relabelled = server();
    relabelled.spec.template.metadata.labels = { app: 'shopfront' };
    expect(check([relabelled], { live: running }).said[0]).toBe(
      'error service.selector-mismatch Deployment/web @ labels:',
    );
  });

  test('what works, what was broken before, and what cannot be read are no findings', () => {
    expect(check([server(), service('web'), ingress('front', 'web', 80)]).said).toEqual([]);
    expect(check([server(), service('web')], { live: [...running, ingress('old', 'webb', 80)] }).said).toEqual([]);
    expect(check([service('web'), ingress('front', 'web', 80)], { denied: ['Pod'] }).said).toEqual([]);
    const secured: any = ingress('front', 'web', 80, { tls: [{ secretName: 'front-tls' }] });
    expect(check([secured], { live: running }).said).toEqual([
      'error route.missing-tls Ingress/front @ - secretName: front-tls',
    ]);
    secured.metadata.annotations = { 'cert-manager.io/issuer': 'acme' };
    expect(check([secured], { live: running }).said).toEqual([]);
  });
});

describe('a refusal', () => {
  const refused = (status: number, text: string, ...others: object[]) =>
    check([deployment('web'), ...others], { refusals: { web: [{ status, text, isOfPod: true }] } });
  const INSECURE = 'pods "web-x" is forbidden: violates PodSecurity "baseline:latest": privileged (container "app")';

  test('is a finding in any words', () => {
    expect(refused(403, INSECURE).said).toEqual(['error admission.pod-security Deployment/web @ containers:']);
    expect(refused(403, 'not on a Friday').said).toEqual(['error apply.invalid-manifest Deployment/web @ name: web']);
  });

  test.for<[number, string, ...object[]]>([
    [403, 'pods is forbidden: User "jane" cannot create resource "pods" in API group ""'],
    [400, 'admission webhook "a.example.org" does not support dry run'],
    [503, 'the server is busy'],
    [403, INSECURE, object('Namespace', namespace)],
    [
      404,
      'roles.rbac.authorization.k8s.io "reader" not found',
      object('Role', 'reader', {}, 'rbac.authorization.k8s.io/v1'),
    ],
  ])('is a gap if it says nothing of the real apply: %s %s', (args) => {
    const { said, gaps } = refused(...args);
    expect([said, gaps.length]).toEqual([[], 1]);
  });

  test('does not repeat the object', () => {
    expect(
      withoutEchoes(
        'Job "a" is invalid: spec.template: Invalid value: {"env":"a: \\"}hunter2"}: field is immutable',
        'Job',
      ),
    ).toBe('Job "a" is invalid: spec.template: Invalid value: …: field is immutable');
    expect(
      withoutEchoes(' "" is invalid: patch: Invalid value: "{\\"a\\":\\"hunter2\\"}": strict decoding error', 'Job'),
    ).toBe('The manifest cannot be handled as a Job: strict decoding error');
  });
});
