// The objects of a large, healthy cluster: Deployments of 20 pods of 5 KB, each behind a Service.
import { startControlPlane } from './lab/routes';
import type { Lab } from './lab/lab';
import { putAll } from './lab/routes/etcd';

export const PODS_EACH = 20;
const PODS_PER_NODE = 100;
const DEPLOYMENTS_PER_NAMESPACE = 25;
const LONG_AGO = '2024-01-01T00:00:00Z';
const HASH = '7d9c5b6f48';
const TIMES = { lastTransitionTime: LONG_AGO };

export interface Shape {
  pods: number;
  /** Pods of the first Deployment, which has this many more and whose every pod crashes. */
  failing?: number;
}

export const placeOf = (index: number) => ({
  namespace: `team-${Math.floor(index / DEPLOYMENTS_PER_NAMESPACE)}`,
  name: `service-${index}`,
});

const uid = (kind: number, index: number) => `0000000${kind}-0000-4000-8000-${`${index}`.padStart(12, '0')}`;
const subnet = (node: number) => `10.${64 + (node >> 8)}.${node & 255}`;
/** On loopback, since the API server dials it for a log. */
const hostIp = (node: number) => `127.1.${node >> 7}.${(node & 127) + 1}`;
const fields = (...names: string[]) => Object.fromEntries(names.map((name) => [`f:${name}`, {}]));

function template(index: number) {
  const { name, namespace } = placeOf(index);
  const probe = { httpGet: { path: '/healthz', port: 8080, scheme: 'HTTP' }, periodSeconds: 10, failureThreshold: 3 };
  const env = [
    { name: 'DB_PASSWORD', value: `plum-Orchard-${1000 + index}` },
    { name: 'NEXT_URL', value: `http://${placeOf(index - (index % 5)).name}.${namespace}.svc:8080/v1` },
    ...Array.from({ length: 10 }, (_, each) => ({ name: `SETTING_${each}`, value: `value ${each} of ${name}` })),
  ];
  const container = {
    name: 'app',
    image: `registry.example/${namespace}/${name}:1.${index}.0`,
    args: ['--listen=:8080', '--log-format=json'],
    ports: [{ name: 'http', containerPort: 8080, protocol: 'TCP' }],
    env,
    resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '256Mi' } },
    livenessProbe: probe,
    readinessProbe: probe,
    volumeMounts: [{ name: 'settings', mountPath: '/etc/app', readOnly: true }],
  };
  return {
    metadata: { labels: { app: name, tier: 'backend' }, annotations: { 'prometheus.io/scrape': 'true' } },
    spec: { containers: [container], volumes: [{ name: 'settings', configMap: { name } }] },
  };
}

function containerStatus(serial: number, isFailing = false) {
  const terminated = {
    exitCode: 1,
    reason: 'Error',
    startedAt: LONG_AGO,
    finishedAt: new Date().toISOString().replace(/\.\d+/, ''),
  };
  return {
    name: 'app',
    image: 'registry.example/app:1',
    imageID: `registry.example/app@sha256:${'ab'.repeat(32)}`,
    containerID: `containerd://${`${serial}`.padStart(64, 'c')}`,
    ready: !isFailing,
    restartCount: isFailing ? 7 : 0,
    state: isFailing ? { waiting: { reason: 'CrashLoopBackOff' } } : { running: { startedAt: LONG_AGO } },
    lastState: isFailing ? { terminated } : {},
  };
}

const podConditions = (isFailing = false) =>
  ['PodReadyToStartContainers', 'Initialized', 'Ready', 'ContainersReady', 'PodScheduled'].map((type) => ({
    type,
    status: isFailing && type.endsWith('Ready') ? 'False' : 'True',
    ...TIMES,
  }));

const podName = (index: number, replica: number) => `${placeOf(index).name}-${HASH}-${`${replica}`.padStart(5, 'x')}`;

function pod(index: number, replica: number, serial: number, nodes: number, isFailing: boolean) {
  const { name, namespace } = placeOf(index);
  const { metadata, spec } = template(index);
  const node = serial % nodes;
  const ip = `${subnet(node)}.${Math.floor(serial / nodes) + 2}`;
  const variables = spec.containers[0].env.map((each) => [`k:{"name":"${each.name}"}`, fields('name', 'value')]);
  const conditions = podConditions().map(({ type }) => [
    `k:{"type":"${type}"}`,
    fields('lastProbeTime', 'lastTransitionTime', 'status', 'type'),
  ]);
  const written = { operation: 'Update', apiVersion: 'v1', time: LONG_AGO, fieldsType: 'FieldsV1' };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      ...metadata,
      name: podName(index, replica),
      namespace,
      uid: uid(1, serial),
      creationTimestamp: LONG_AGO,
      labels: { ...metadata.labels, 'pod-template-hash': HASH },
      ownerReferences: [
        { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: `${name}-${HASH}`, uid: uid(2, index), controller: true },
      ],
      managedFields: [
        {
          ...written,
          manager: 'kube-controller-manager',
          fieldsV1: {
            'f:spec': { 'f:containers': { 'k:{"name":"app"}': { 'f:env': Object.fromEntries(variables) } } },
          },
        },
        {
          ...written,
          manager: 'kubelet',
          subresource: 'status',
          fieldsV1: { 'f:status': { 'f:conditions': Object.fromEntries(conditions) } },
        },
      ],
    },
    spec: { ...spec, nodeName: `node-${node}`, serviceAccountName: 'default' },
    status: {
      phase: 'Running',
      conditions: podConditions(isFailing),
      hostIP: hostIp(node),
      podIP: ip,
      podIPs: [{ ip }],
      startTime: LONG_AGO,
      qosClass: 'Burstable',
      containerStatuses: [containerStatus(serial, isFailing)],
    },
  };
}

export function* largeCluster({ pods, failing = 0 }: Shape): Generator<any> {
  const nodes = Math.ceil((pods + failing) / PODS_PER_NODE);
  const named = (kind: number, index: number, place: object) => ({
    ...place,
    uid: uid(kind, index),
    creationTimestamp: LONG_AGO,
  });
  for (let node = 0; node < nodes; node++) {
    const allocatable = { cpu: '64', memory: '256Gi', pods: '110' };
    yield {
      apiVersion: 'v1',
      kind: 'Node',
      metadata: named(4, node, { name: `node-${node}` }),
      spec: { podCIDR: `${subnet(node)}.0/24`, podCIDRs: [`${subnet(node)}.0/24`] },
      status: {
        allocatable,
        conditions: [{ type: 'Ready', status: 'True', ...TIMES }],
        addresses: [{ type: 'InternalIP', address: hostIp(node) }],
      },
    };
  }
  let serial = 0;
  for (let index = 0; index < pods / PODS_EACH; index++) {
    const { name, namespace } = placeOf(index);
    if (index % DEPLOYMENTS_PER_NAMESPACE === 0)
      yield {
        apiVersion: 'v1',
        kind: 'Namespace',
        metadata: named(5, index, { name: namespace }),
        status: { phase: 'Active' },
      };
    const isFailing = index === 0 && failing > 0;
    const replicas = PODS_EACH + (isFailing ? failing : 0);
    const ready = isFailing ? 0 : replicas;
    const members = Array.from({ length: replicas }, (_, replica) => pod(index, replica, serial++, nodes, isFailing));
    const spec = { replicas, selector: { matchLabels: { app: name } }, template: template(index) };
    const status = { observedGeneration: 1, replicas, readyReplicas: ready, availableReplicas: ready };
    const first = { namespace, generation: 1, annotations: { 'deployment.kubernetes.io/revision': '1' } };
    const ownerReferences = [{ apiVersion: 'apps/v1', kind: 'Deployment', name, uid: uid(3, index), controller: true }];
    const labels = { app: name, 'pod-template-hash': HASH };
    yield {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: named(3, index, { ...first, name }),
      spec,
      status: { ...status, updatedReplicas: replicas },
    };
    yield {
      apiVersion: 'apps/v1',
      kind: 'ReplicaSet',
      metadata: named(2, index, { ...first, name: `${name}-${HASH}`, labels, ownerReferences }),
      spec,
      status,
    };
    const clusterIP = `10.43.${1 + (index >> 7)}.${(index & 127) + 1}`;
    const ports = [{ port: 8080, targetPort: 8080, protocol: 'TCP' }];
    yield {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: named(6, index, { name, namespace }),
      spec: { selector: { app: name }, clusterIP, clusterIPs: [clusterIP], ipFamilies: ['IPv4'], ports },
    };
    yield {
      apiVersion: 'discovery.k8s.io/v1',
      kind: 'EndpointSlice',
      metadata: named(7, index, { name, namespace, labels: { 'kubernetes.io/service-name': name } }),
      addressType: 'IPv4',
      ports: [{ port: 8080, protocol: 'TCP' }],
      endpoints: members.slice(0, 1000).map(({ metadata, status: { podIP } }) => ({
        addresses: [podIP],
        conditions: { ready: !isFailing },
        targetRef: { kind: 'Pod', namespace, name: metadata.name },
      })),
    };
    yield* members;
  }
}

const FOLDERS: Record<string, string> = { Node: 'minions', Service: 'services/specs' };

function* entriesOf(objects: Iterable<any>) {
  const base64 = (text: string) => Buffer.from(text).toString('base64');
  for (const object of objects) {
    const { kind, metadata } = object;
    const path = [FOLDERS[kind] ?? `${kind.toLowerCase()}s`, metadata.namespace, metadata.name].filter(Boolean);
    yield { key: base64(`/registry/${path.join('/')}`), value: base64(JSON.stringify(object)) };
  }
}

export type LargeCluster = Awaited<ReturnType<typeof startLargeCluster>>;

/**
 * A real API server that holds them. They go straight into its etcd, as changes do: through the API it would take
 * minutes, and two cores would not manage 200 changes a second.
 */
export async function startLargeCluster(lab: Lab, shape: Shape) {
  let etcd = '';
  const seed = (url: string) => putAll((etcd = url), entriesOf(largeCluster(shape)));
  const plane = await startControlPlane(lab, { servers: 1, seed });
  return {
    ...plane,
    setRestarts(index: number, replica: number, restarts: number) {
      const changed = pod(index, replica, index * PODS_EACH + replica, Math.ceil(shape.pods / PODS_PER_NODE), false);
      changed.status.containerStatuses[0].restartCount = restarts;
      return putAll(etcd, entriesOf([changed]));
    },
  };
}
