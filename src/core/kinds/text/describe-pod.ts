import type { FieldPath } from '../../model/origin';
import type { JsonObject } from '../../util/json';
import type { Description, Entry } from './description';
import { ipOrNothing, isoTime, items, labelsIn, portOf, secondsOf } from './values';

const AFTER_CONTAINERS =
  /^(?:Containers|Ephemeral Containers|Readiness Gates|Conditions|Volumes|QoS (?:Class|Tier)|Node-Selectors|Tolerations|Events|Volume Claims|OldReplicaSets)$/;
const AFTER_VOLUMES =
  /^(?:QoS (?:Class|Tier)|Node-Selectors|Tolerations|Topology Spread Constraints|Priority Class Name|Conditions|Events|Volume Claims)$/;
const AFTER_STATE = /^(?:Last State|Ready|Restart Count|Limits|Requests|Liveness|Readiness|Environment)$/;
const CONTAINER_FIELD = /^(?:Container ID|Image|Image ID|Ports?|Host Ports?|State|Command|Args)$/;
const PROBE =
  /^(http-get|tcp-socket|grpc|exec) (.*?)\s+delay=(\d+)s timeout=(\d+)s period=(\d+)s #success=\d+ #failure=(\d+)/;
const PROBE_URL = /^(https?):\/\/[^/]*:([\w-]+)(\/.*)?$/;
const KEY_REFERENCE = /^<set to the key '([^']*)' (?:in|of) (secret|config map) '([^']*)'>\s*(?:Optional: (\w+))?/;
const SOURCE_ROW = /^(\S+)\s+(Secret|ConfigMap)\b.*Optional: (\w+)/;
const GATE_ROW = /^(\S+)\s+(?:True|False|Unknown|<none>)$/;
const TOLERATION = /^([^\s=:]*)(?:=([^\s:]*))?(?::(\w+))?(?: ?op=(Exists))?/;

export function describedPod(description: Description): JsonObject {
  const head = description.until(/^(?:Init )?Containers$|^(?:State|Last State|Container ID)$/);
  const [nodeName, hostIP] = (head.value('Node', ['spec', 'nodeName']) ?? '').split('/');
  const [phase] = items(head.value('Status', ['status']));
  const { spec, statuses } = describedSpec(description, ['spec']);
  return {
    metadata: {
      isTerminating: phase === 'Terminating' || undefined,
      overdueSeconds: secondsOf(
        /\(lasts (\w+)\)/.exec(description.value('Status', ['metadata', 'deletionTimestamp']) ?? '')?.[1],
      ),
      creationTimestamp: isoTime(head.value('Start Time')),
    },
    spec: {
      ...spec,
      nodeName: nodeName || undefined,
      resources: resourcesOf(head, ['spec']),
      readinessGates: description
        .under('Readiness Gates', /^[A-Z]/)
        .entries.flatMap(({ value }) => GATE_ROW.exec(value)?.[1] ?? [])
        .map((conditionType) => ({ conditionType })),
    },
    status: {
      ...statuses,
      phase: phase === 'Terminating' ? undefined : phase,
      reason: head.value('Reason'),
      message: head.value('Message', ['status', 'message']),
      podIP: ipOrNothing(head.value('IP', ['status', 'podIP'])),
      hostIP: ipOrNothing(hostIP),
      nominatedNodeName: head.value('NominatedNodeName'),
      conditions: description.conditions(),
    },
  };
}

/** Of a pod, or of a workload's template. */
export function describedSpec(description: Description, path: FieldPath): { spec: JsonObject; statuses: JsonObject } {
  const listOf = (heading: string): Description[] =>
    description.under(heading, AFTER_CONTAINERS).parts(startsContainer);
  const initial = listOf('Init Containers');
  const named = description.entry('Containers')
    ? listOf('Containers')
    : initial.length > 0
      ? []
      : description.until(AFTER_CONTAINERS).parts(startsContainer);
  // A fragment may start in the middle of a container.
  const isFragment =
    named.length + initial.length === 0 && (description.entry('State') || description.entry('Last State'));
  const main = isFragment ? [description] : named;
  const specs = (parts: Description[], list: string): JsonObject[] =>
    parts.map((part, index) => containerSpec(part, [...path, list, index]));
  const statuses = (parts: Description[], list: string): JsonObject[] =>
    parts.map((part, index) => containerStatus(part, ['status', list, index]));
  return {
    spec: {
      serviceAccountName: description.value('Service Account', [...path, 'serviceAccountName']),
      initContainers: specs(initial, 'initContainers'),
      containers: specs(main, 'containers'),
      volumes: description
        .under('Volumes', AFTER_VOLUMES)
        .parts((_, next) => next?.key === 'Type')
        .map((part, index) => volumeOf(part, [...path, 'volumes', index])),
      nodeSelector:
        description.entry('Node-Selectors') && labelsIn(description.list('Node-Selectors', [...path, 'nodeSelector'])),
      tolerations:
        description.entry('Tolerations') && description.list('Tolerations', [...path, 'tolerations']).map(tolerationOf),
    },
    statuses: {
      initContainerStatuses: statuses(initial, 'initContainerStatuses'),
      containerStatuses: statuses(main, 'containerStatuses'),
    },
  };
}

function startsContainer({ key = '', value }: Entry, next: Entry | undefined): boolean {
  return /^[a-z\d][a-z\d-]*$/.test(key) && value === '' && CONTAINER_FIELD.test(next?.key ?? '');
}

function nameOf({ entries: [first, second] }: Description): string {
  return first && startsContainer(first, second) ? (first.key ?? '') : '';
}

function containerSpec(part: Description, path: FieldPath): JsonObject {
  part.place(path, part.entries[0]);
  const own = part.until(/^Environment/);
  const hostPorts = items(own.value('Host Port') ?? own.value('Host Ports'));
  const ports = (own.value('Port', [...path, 'ports']) ?? own.value('Ports', [...path, 'ports']) ?? '').split(', ');
  const probe = (key: string, field: string): JsonObject | undefined => probeOf(own.value(key, [...path, field]));
  return {
    name: nameOf(part),
    image: own.value('Image', [...path, 'image']),
    command: own.list('Command', [...path, 'command']),
    args: own.list('Args', [...path, 'args']),
    ports: ports.flatMap((port, index) => {
      const [, number, protocol, name] = /^(\d+)\/(\w+)(?: \((.+)\))?/.exec(port) ?? [];
      return number
        ? {
            containerPort: Number(number),
            protocol,
            name,
            hostPort: parseInt(hostPorts.filter((each) => each.includes('/'))[index] ?? '') || undefined,
          }
        : [];
    }),
    resources: resourcesOf(own, path),
    livenessProbe: probe('Liveness', 'livenessProbe'),
    readinessProbe: probe('Readiness', 'readinessProbe'),
    startupProbe: probe('Startup', 'startupProbe'),
    envFrom: part.list('Environment Variables from', [...path, 'envFrom']).flatMap((row): JsonObject[] => {
      const [, name, kind, optional] = SOURCE_ROW.exec(row) ?? [];
      return name
        ? [{ [kind === 'Secret' ? 'secretRef' : 'configMapRef']: { name, optional: optional === 'true' } }]
        : [];
    }),
    env: part
      .under('Environment', /^Mounts$/)
      .entries.filter(({ key }) => key)
      .map((entry, index) => {
        part.place([...path, 'env', index], entry);
        return variableOf(entry);
      }),
    volumeMounts: part.list('Mounts', [...path, 'volumeMounts']).flatMap((row) => {
      const [, mountPath, name, mode] = /^(\S+) from (\S+) \((r[ow])/.exec(row) ?? [];
      return name ? { mountPath, name, readOnly: mode === 'ro' } : [];
    }),
  };
}

function resourcesOf(part: Description, path: FieldPath): JsonObject {
  return {
    limits: part.quantities('Limits', [...path, 'resources', 'limits']),
    requests: part.quantities('Requests', [...path, 'resources', 'requests']),
  };
}

function variableOf({ key: name, value }: Entry): JsonObject {
  const [, key, kind, source, optional] = KEY_REFERENCE.exec(value) ?? [];
  if (!source) return { name, value };
  return {
    name,
    valueFrom: {
      [kind === 'secret' ? 'secretKeyRef' : 'configMapKeyRef']: { name: source, key, optional: optional === 'true' },
    },
  };
}

function probeOf(text = ''): JsonObject | undefined {
  const [, type, target = '', delay, timeout, period, failures] = PROBE.exec(text.slice(0, 1000)) ?? [];
  if (!type) return undefined;
  const [, scheme = 'http', httpPort = '', path] = PROBE_URL.exec(target) ?? [];
  const port = portOf(/:([\w-]+)/.exec(target)?.[1] ?? '');
  const handlers: Partial<Record<string, JsonObject>> = {
    'http-get': { httpGet: { scheme: scheme.toUpperCase(), port: portOf(httpPort), path } },
    'tcp-socket': { tcpSocket: { port } },
    grpc: { grpc: { port } },
    exec: { exec: { command: [target.replace(/^\[|\]$/g, '')] } },
  };
  return {
    ...handlers[type],
    initialDelaySeconds: Number(delay),
    timeoutSeconds: Number(timeout),
    periodSeconds: Number(period),
    failureThreshold: Number(failures),
  };
}

function containerStatus(part: Description, path: FieldPath): JsonObject {
  const ready = part.value('Ready', [...path, 'ready']);
  return {
    name: nameOf(part),
    state: stateOf(part, 'State', [...path, 'state']),
    lastState: stateOf(part, 'Last State', [...path, 'lastState']),
    ready: ready === undefined ? undefined : ready === 'True',
    restartCount: Number(part.value('Restart Count') ?? 0),
  };
}

function stateOf(part: Description, key: string, path: FieldPath): JsonObject | undefined {
  const state = part.value(key)?.toLowerCase();
  if (state !== 'running' && state !== 'waiting' && state !== 'terminated') return undefined;
  const details = part.under(key, AFTER_STATE);
  const reason = details.value('Reason');
  const deciding =
    (state === 'waiting' && details.entry('Message')) ||
    (reason === 'Error' && details.entry('Exit Code')) ||
    details.entry('Reason');
  part.place([...path, state], deciding || part.entry(key));
  const message = details
    .under('Message', /^(?:Exit Code|Started|Signal)$/)
    .entries.map(({ line }) => line.text.trim());
  const exitCode = details.value('Exit Code');
  return {
    [state]: {
      reason,
      message: [details.value('Message', [...path, state, 'message']) ?? '', ...message].join('\n').trim(),
      exitCode: exitCode === undefined ? undefined : Number(exitCode),
      startedAt: isoTime(details.value('Started')),
      finishedAt: isoTime(details.value('Finished')),
    },
  };
}

function volumeOf(part: Description, path: FieldPath): JsonObject {
  part.place(path, part.entry('ClaimName') ?? part.entry('SecretName') ?? part.entry('Name') ?? part.entries[0]);
  const optional = part.value('Optional') === 'true';
  const sources: Partial<Record<string, JsonObject>> = {
    Secret: { secret: { secretName: part.value('SecretName'), optional } },
    ConfigMap: { configMap: { name: part.value('Name'), optional } },
    PersistentVolumeClaim: { persistentVolumeClaim: { claimName: part.value('ClaimName') } },
    HostPath: { hostPath: { path: part.value('Path') } },
    EmptyDir: { emptyDir: {} },
  };
  return { name: part.entries[0]?.key, ...sources[items(part.value('Type'))[0] ?? ''] };
}

function tolerationOf(text: string): JsonObject {
  const [, key, value, effect, operator] = TOLERATION.exec(text.replace(/^op=/, ' op=')) ?? [];
  // Before 1.19 the operator was left out.
  return { key: key || undefined, value, effect, operator: operator ?? (value === undefined ? 'Exists' : 'Equal') };
}
