import type {
  V1Container,
  V1ContainerState,
  V1ContainerStateTerminated,
  V1ContainerStatus,
  V1Pod,
  V1PodSpec,
  V1Probe,
} from '@kubernetes/client-node';
import type { ContainerFacts, ContainerState, Message, PodFacts, Probe, Termination } from '../model/facts';
import type { FieldPath } from '../model/origin';
import type { ObjectRef } from '../model/ref';
import { fieldsOf, itemsOf, type AnyObject, type Wire } from '../model/wire';
import { isObject, numberOf, scalarOf, scalarsOf, stringOf, stringsOf, timeOf } from '../util/json';
import type { KindDefinition } from './definition';
import { conditionMessage, conditionsOf, labelsOf, namedRef, type Identity } from './shared/metadata';
import { envReferences, volumeReferences } from './shared/references';
import { describedPod } from './text/describe-pod';

const CONTAINER_LISTS = [
  ['initContainers', 'initContainerStatuses'],
  ['containers', 'containerStatuses'],
] as const;

const HASH_LABELS = ['pod-template-hash', 'controller-revision-hash', 'rollouts-pod-template-hash'];

/** Its rows tell themselves without a header, and are read in parse/shapes/pod-row.ts. */
export const PODS: KindDefinition = {
  kind: 'Pod',
  group: '',
  plural: 'pods',
  shortName: 'po',
  namespaced: true,
  load: 'watched',
  summarize: (raw: Wire<V1Pod>, identity) =>
    summarizePod(raw, { ...identity, owner: identity.owner ?? deployedBy(raw, identity.ref) }),
  description: {
    // A workload's description holds its pod template.
    priority: -2,
    tells: /^(?:Node|Start Time|Container ID|Restart Count|Last State|State|QoS Class|Node-Selectors|Tolerations)$/,
    fields: describedPod,
  },
};

/** OpenShift runs each rollout from a pod that has no controller, and that stays behind when it has ended. */
function deployedBy({ metadata }: AnyObject, { namespace }: ObjectRef): ObjectRef | undefined {
  const revision = fieldsOf(fieldsOf(metadata).labels)['openshift.io/deployer-pod-for.name'];
  return namedRef('ReplicationController', revision, namespace);
}

export function summarizePod(raw: Wire<V1Pod>, identity: Identity): PodFacts {
  const spec = fieldsOf(raw.spec);
  const status = fieldsOf(raw.status);
  const labels = fieldsOf(fieldsOf(raw.metadata).labels);
  const { nodeSelector, tolerations, affinity, topologySpreadConstraints, schedulerName, schedulingGates } = spec;
  const { requests, limits } = fieldsOf(spec.resources);
  const conditions = conditionsOf(raw);
  const { PodScheduled: scheduled, Ready: ready } = conditions;
  const statusMessages = scheduled?.holds === false ? [conditionMessage(identity, scheduled)] : [];
  const { DisruptionTarget: disruption } = conditions;
  if (disruption?.holds && disruption.reason?.startsWith('Preemption'))
    statusMessages.push(conditionMessage(identity, disruption));
  const reason = stringOf(status.reason);
  // The kubelet refused or evicted it.
  if (reason && status.phase === 'Failed') {
    statusMessages.push(
      conditionMessage(identity, {
        holds: true,
        reason,
        message: stringOf(status.message),
        path: ['status', 'message'],
      }),
    );
  }
  const containers: ContainerFacts[] = [];
  const references = volumeReferences(spec);

  for (const [specList, statusList] of CONTAINER_LISTS) {
    const statuses = itemsOf(status[statusList]);
    itemsOf(spec[specList]).forEach((containerSpec, index) => {
      const statusIndex = statuses.findIndex(({ name }) => name === containerSpec.name);
      const containerStatus = fieldsOf(statuses[statusIndex]);
      const container = summarizeContainer(containerSpec, containerStatus, spec, {
        specPath: ['spec', specList, index],
        statusPath: ['status', statusList, statusIndex],
      });
      containers.push(container);
      statusMessages.push(...waitingMessage(identity, container, containerStatus));
      references.push(...envReferences(containerSpec, container.specPath));
    });
  }

  const ips = stringsOf(itemsOf(status.podIPs).map(({ ip }) => ip));
  return {
    type: 'pod',
    ...identity,
    statusMessages,
    phase: stringOf(status.phase),
    reason,
    node: stringOf(spec.nodeName),
    nominatedNode: stringOf(status.nominatedNodeName),
    ips: ips.length > 0 ? ips : stringsOf([status.podIP]),
    hostIp: stringOf(status.hostIP),
    hostNetwork: spec.hostNetwork === true,
    restartPolicy: stringOf(spec.restartPolicy),
    labels: labelsOf(raw),
    revisionHash: HASH_LABELS.map((label) => stringOf(labels[label])).find(Boolean),
    limitRanger: stringOf(fieldsOf(fieldsOf(raw.metadata).annotations)['kubernetes.io/limit-ranger']),
    ready: ready?.holds ?? false,
    readyChangedAt: ready?.updatedAt,
    unmetGates: stringsOf(itemsOf(spec.readinessGates).map(({ conditionType }) => conditionType)).filter(
      (type) => !conditions[type]?.holds,
    ),
    containers,
    ephemeralContainers: spec.ephemeralContainers && ephemeralContainersOf(raw),
    resources: { requests: scalarsOf(requests), limits: scalarsOf(limits), overhead: scalarsOf(spec.overhead) },
    references,
    serviceAccount: stringOf(spec.serviceAccountName),
    pullSecrets: stringsOf(itemsOf(spec.imagePullSecrets).map(({ name }) => name)),
    volumes: Object.fromEntries(
      itemsOf(spec.volumes).map(({ name, ...source }) => [stringOf(name) ?? '', Object.keys(source)[0] ?? '']),
    ),
    emptyDirs: emptyDirsOf(spec),
    placement: {
      nodeSelector,
      tolerations,
      affinity,
      topologySpreadConstraints,
      schedulerName,
      schedulingGates,
      priority: numberOf(spec.priority),
    },
    conditions,
  };
}

function ephemeralContainersOf({ spec, status }: Wire<V1Pod>): ContainerFacts[] {
  const statuses = itemsOf(fieldsOf(status).ephemeralContainerStatuses);
  return itemsOf(fieldsOf(spec).ephemeralContainers).map((container, index) => {
    const statusIndex = statuses.findIndex(({ name }) => name === container.name);
    return summarizeContainer(container, fieldsOf(statuses[statusIndex]), fieldsOf(spec), {
      specPath: ['spec', 'ephemeralContainers', index],
      statusPath: ['status', 'ephemeralContainerStatuses', statusIndex],
    });
  });
}

function emptyDirsOf({ volumes }: Wire<V1PodSpec>): PodFacts['emptyDirs'] {
  const emptyDirs = itemsOf(volumes).flatMap(({ name, emptyDir }) => {
    const { sizeLimit, medium } = fieldsOf(emptyDir);
    return emptyDir
      ? { name: stringOf(name) ?? '', sizeLimit: scalarOf(sizeLimit), isInMemory: medium === 'Memory' }
      : [];
  });
  return emptyDirs.length > 0 ? emptyDirs : undefined;
}

function summarizeContainer(
  spec: Wire<V1Container>,
  status: Wire<V1ContainerStatus>,
  podSpec: Wire<V1PodSpec>,
  paths: { specPath: FieldPath; statusPath: FieldPath },
): ContainerFacts {
  const resources = fieldsOf(spec.resources);
  const initRole = spec.restartPolicy === 'Always' ? 'sidecar' : 'init';
  const last = fieldsOf(status.lastState).terminated;
  return {
    name: stringOf(spec.name) ?? '',
    role: paths.specPath[1] === 'initContainers' ? initRole : 'app',
    ...paths,
    image: stringOf(spec.image),
    commandLine: [...stringsOf(spec.command), ...stringsOf(spec.args)],
    ports: itemsOf(spec.ports).map(({ name, containerPort, protocol, hostPort }) => ({
      name: stringOf(name),
      port: numberOf(containerPort) ?? 0,
      protocol: stringOf(protocol) ?? 'TCP',
      hostPort: numberOf(hostPort),
    })),
    env: itemsOf(spec.env).map(({ name, value }) => ({ name: stringOf(name) ?? '', value: scalarOf(value) })),
    mounts: itemsOf(spec.volumeMounts).map(({ mountPath, name, readOnly, subPath, subPathExpr }) => ({
      path: stringOf(mountPath) ?? '',
      volume: stringOf(name) ?? '',
      readOnly: readOnly === true,
      subPath: stringOf(subPath ?? subPathExpr),
    })),
    security: { ...fieldsOf(podSpec.securityContext), ...fieldsOf(spec.securityContext) },
    requests: scalarsOf(resources.requests),
    limits: scalarsOf(resources.limits),
    restartPolicy: stringOf(spec.restartPolicy),
    probes: {
      liveness: probeOf(spec.livenessProbe),
      readiness: probeOf(spec.readinessProbe),
      startup: probeOf(spec.startupProbe),
    },
    state: stateOf(fieldsOf(status.state)),
    lastTermination: isObject(last) ? terminationOf(last) : undefined,
    ready: status.ready === true,
    restarts: numberOf(status.restartCount) ?? 0,
  };
}

function stateOf({ waiting, running, terminated }: Wire<V1ContainerState>): ContainerState | undefined {
  if (isObject(waiting)) return { type: 'waiting', reason: stringOf(waiting.reason) };
  if (isObject(running)) return { type: 'running', startedAt: timeOf(running.startedAt) };
  return isObject(terminated) ? { type: 'terminated', ...terminationOf(terminated) } : undefined;
}

function terminationOf(raw: Wire<V1ContainerStateTerminated>): Termination {
  return {
    exitCode: numberOf(raw.exitCode),
    reason: stringOf(raw.reason),
    message: stringOf(raw.message),
    startedAt: timeOf(raw.startedAt),
    finishedAt: timeOf(raw.finishedAt),
  };
}

function probeOf(raw: Wire<V1Probe> | undefined): Probe | undefined {
  if (!isObject(raw)) return undefined;
  return {
    action: probeAction(raw),
    type: probeType(raw),
    port: scalarOf(fieldsOf(raw.httpGet ?? raw.tcpSocket ?? raw.grpc).port),
    path: stringOf(fieldsOf(raw.httpGet).path),
    initialDelaySeconds: numberOf(raw.initialDelaySeconds) ?? 0,
    periodSeconds: numberOf(raw.periodSeconds) ?? 10,
    timeoutSeconds: numberOf(raw.timeoutSeconds) ?? 1,
    failureThreshold: numberOf(raw.failureThreshold) ?? 3,
  };
}

function probeType({ httpGet, tcpSocket, grpc }: Wire<V1Probe>): Probe['type'] {
  if (httpGet) return fieldsOf(httpGet).scheme === 'HTTPS' ? 'https' : 'http';
  if (tcpSocket) return 'tcp';
  return grpc ? 'grpc' : 'exec';
}

function probeAction({ httpGet, tcpSocket, grpc, exec }: Wire<V1Probe>): string {
  const port = (handler: { port?: unknown }): string => `:${scalarOf(handler.port) ?? '?'}`;
  if (isObject(httpGet))
    return `${stringOf(httpGet.scheme) ?? 'HTTP'} ${port(httpGet)}${stringOf(httpGet.path) ?? '/'}`;
  if (isObject(tcpSocket)) return `TCP ${port(tcpSocket)}`;
  if (isObject(grpc)) return `gRPC ${port(grpc)}`;
  return `exec ${stringsOf(fieldsOf(exec).command).join(' ')}`;
}

function waitingMessage({ ref, uid }: Identity, container: ContainerFacts, status: Wire<V1ContainerStatus>): Message[] {
  const waiting = fieldsOf(fieldsOf(status.state).waiting);
  const text = stringOf(waiting.message);
  if (!text) return [];
  return [
    {
      source: 'status',
      subject: ref,
      subjectUid: uid,
      container: container.name,
      reason: stringOf(waiting.reason),
      text,
      origin: { type: 'field', object: ref, path: [...container.statusPath, 'state', 'waiting'] },
    },
  ];
}
