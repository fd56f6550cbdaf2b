import type { ContainerFacts, ContainerState, Message, PodFacts, Probe, Termination } from '../model/facts';
import type { FieldPath } from '../model/origin';
import {
  isObject,
  numberOf,
  objectOf,
  objectsOf,
  scalarOf,
  scalarsOf,
  stringOf,
  stringsOf,
  timeOf,
  type JsonObject,
} from '../util/json';
import { conditionMessage, conditionsOf, labelsOf, type Identity } from './metadata';
import { envReferences, volumeReferences } from './references';

const CONTAINER_LISTS = [
  ['initContainers', 'initContainerStatuses'],
  ['containers', 'containerStatuses'],
] as const;

const HASH_LABELS = ['pod-template-hash', 'controller-revision-hash', 'rollouts-pod-template-hash'];

export function summarizePod(raw: JsonObject, identity: Identity): PodFacts {
  const spec = objectOf(raw.spec);
  const status = objectOf(raw.status);
  const labels = objectOf(objectOf(raw.metadata).labels);
  const { nodeSelector, tolerations, affinity, topologySpreadConstraints, schedulerName } = spec;
  const { requests, limits } = objectOf(spec.resources);
  const conditions = conditionsOf(raw);
  const { PodScheduled: scheduled, Ready: ready } = conditions;
  const statusMessages = scheduled?.holds === false ? [conditionMessage(identity, scheduled)] : [];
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
    const statuses = objectsOf(status[statusList]);
    objectsOf(spec[specList]).forEach((containerSpec, index) => {
      const statusIndex = statuses.findIndex(({ name }) => name === containerSpec.name);
      const containerStatus = objectOf(statuses[statusIndex]);
      const container = summarizeContainer(containerSpec, containerStatus, spec, {
        specPath: ['spec', specList, index],
        statusPath: ['status', statusList, statusIndex],
      });
      containers.push(container);
      statusMessages.push(...waitingMessage(identity, container, containerStatus));
      references.push(...envReferences(containerSpec, container.specPath));
    });
  }

  const ips = stringsOf(objectsOf(status.podIPs).map(({ ip }) => ip));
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
    ready: ready?.holds ?? false,
    readyChangedAt: ready?.updatedAt,
    unmetGates: stringsOf(objectsOf(spec.readinessGates).map(({ conditionType }) => conditionType)).filter(
      (type) => !conditions[type]?.holds,
    ),
    containers,
    resources: { requests: scalarsOf(requests), limits: scalarsOf(limits), overhead: scalarsOf(spec.overhead) },
    references,
    serviceAccount: stringOf(spec.serviceAccountName),
    pullSecrets: stringsOf(objectsOf(spec.imagePullSecrets).map(({ name }) => name)),
    volumes: Object.fromEntries(
      objectsOf(spec.volumes).map(({ name, ...source }) => [stringOf(name) ?? '', Object.keys(source)[0] ?? '']),
    ),
    placement: { nodeSelector, tolerations, affinity, topologySpreadConstraints, schedulerName },
    conditions,
  };
}

function summarizeContainer(
  spec: JsonObject,
  status: JsonObject,
  podSpec: JsonObject,
  paths: { specPath: FieldPath; statusPath: FieldPath },
): ContainerFacts {
  const resources = objectOf(spec.resources);
  const initRole = spec.restartPolicy === 'Always' ? 'sidecar' : 'init';
  const last = objectOf(status.lastState).terminated;
  return {
    name: stringOf(spec.name) ?? '',
    role: paths.specPath[1] === 'containers' ? 'app' : initRole,
    ...paths,
    image: stringOf(spec.image),
    commandLine: [...stringsOf(spec.command), ...stringsOf(spec.args)],
    ports: objectsOf(spec.ports).map(({ name, containerPort, protocol, hostPort }) => ({
      name: stringOf(name),
      port: numberOf(containerPort) ?? 0,
      protocol: stringOf(protocol) ?? 'TCP',
      hostPort: numberOf(hostPort),
    })),
    env: objectsOf(spec.env).map(({ name, value }) => ({ name: stringOf(name) ?? '', value: scalarOf(value) })),
    mounts: objectsOf(spec.volumeMounts).map(({ mountPath, name, readOnly }) => ({
      path: stringOf(mountPath) ?? '',
      volume: stringOf(name) ?? '',
      readOnly: readOnly === true,
    })),
    security: { ...objectOf(podSpec.securityContext), ...objectOf(spec.securityContext) },
    requests: scalarsOf(resources.requests),
    limits: scalarsOf(resources.limits),
    restartPolicy: stringOf(spec.restartPolicy),
    probes: {
      liveness: probeOf(spec.livenessProbe),
      readiness: probeOf(spec.readinessProbe),
      startup: probeOf(spec.startupProbe),
    },
    state: stateOf(objectOf(status.state)),
    lastTermination: isObject(last) ? terminationOf(last) : undefined,
    ready: status.ready === true,
    restarts: numberOf(status.restartCount) ?? 0,
  };
}

function stateOf({ waiting, running, terminated }: JsonObject): ContainerState | undefined {
  if (isObject(waiting)) return { type: 'waiting', reason: stringOf(waiting.reason) };
  if (isObject(running)) return { type: 'running', startedAt: timeOf(running.startedAt) };
  return isObject(terminated) ? { type: 'terminated', ...terminationOf(terminated) } : undefined;
}

function terminationOf(raw: JsonObject): Termination {
  return {
    exitCode: numberOf(raw.exitCode),
    reason: stringOf(raw.reason),
    message: stringOf(raw.message),
    startedAt: timeOf(raw.startedAt),
    finishedAt: timeOf(raw.finishedAt),
  };
}

function probeOf(raw: unknown): Probe | undefined {
  if (!isObject(raw)) return undefined;
  return {
    action: probeAction(raw),
    type: probeType(raw),
    port: scalarOf(objectOf(raw.httpGet ?? raw.tcpSocket ?? raw.grpc).port),
    path: stringOf(objectOf(raw.httpGet).path),
    initialDelaySeconds: numberOf(raw.initialDelaySeconds) ?? 0,
    periodSeconds: numberOf(raw.periodSeconds) ?? 10,
    failureThreshold: numberOf(raw.failureThreshold) ?? 3,
  };
}

function probeType({ httpGet, tcpSocket, grpc }: JsonObject): Probe['type'] {
  if (httpGet) return objectOf(httpGet).scheme === 'HTTPS' ? 'https' : 'http';
  if (tcpSocket) return 'tcp';
  return grpc ? 'grpc' : 'exec';
}

function probeAction({ httpGet, tcpSocket, grpc, exec }: JsonObject): string {
  const port = (handler: JsonObject): string => `:${scalarOf(handler.port) ?? '?'}`;
  if (isObject(httpGet))
    return `${stringOf(httpGet.scheme) ?? 'HTTP'} ${port(httpGet)}${stringOf(httpGet.path) ?? '/'}`;
  if (isObject(tcpSocket)) return `TCP ${port(tcpSocket)}`;
  if (isObject(grpc)) return `gRPC ${port(grpc)}`;
  return `exec ${stringsOf(objectOf(exec).command).join(' ')}`;
}

function waitingMessage({ ref, uid }: Identity, container: ContainerFacts, status: JsonObject): Message[] {
  const waiting = objectOf(objectOf(status.state).waiting);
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
