// Live objects as far as their summaries show them, so that looking at a file asks nothing of the cluster.
import type { Facts, PodFacts } from '../model/facts';
import type { FieldPath } from '../model/origin';
import type { LiveObject } from '../model/workspace';
import { objectOf, type JsonObject } from '../util/json';

export function liveObjectOf(facts: Facts): LiveObject {
  const live = { ref: facts.ref, isManaged: facts.managerWarning !== undefined };
  if (facts.type !== 'workload') return { ...live, fields: fieldsIn(facts) };
  const { kind, desired, paused, schedule, concurrencyPolicy, helmRelease } = facts;
  const template: unknown = JSON.parse(facts.template);
  const templatePath: FieldPath =
    kind === 'CronJob' ? ['spec', 'jobTemplate', 'spec', 'template'] : ['spec', 'template'];
  const spec = {
    ...(kind === 'CronJob' ? { schedule, concurrencyPolicy, jobTemplate: { spec: { template } } } : { template }),
    ...(!/^(?:DaemonSet|Job|CronJob)$/.test(kind) && { replicas: desired }),
    ...(paused && { [kind.endsWith('Job') ? 'suspend' : 'paused']: true }),
  };
  return { ...live, fields: { spec }, templatePath, release: helmRelease?.name };
}

export function fieldsIn(facts: Facts): JsonObject {
  switch (facts.type) {
    case 'pod':
      return { spec: podSpecOf(facts) };
    case 'revision':
    case 'workload':
      return { spec: { template: JSON.parse(facts.template) as unknown } };
    case 'service': {
      const ports = facts.ports.map(({ name, port, protocol, targetPort }) => ({
        name,
        port,
        protocol,
        targetPort: Number(targetPort) || targetPort,
      }));
      return { spec: { selector: facts.selector, ports } };
    }
    case 'quota':
      return { spec: { hard: facts.hard } };
    case 'other':
      return { spec: objectOf(facts.fields).spec };
    default:
      return {};
  }
}

function podSpecOf({ containers, volumes }: PodFacts): JsonObject {
  const list = (key: string): JsonObject[] =>
    containers
      .filter(({ specPath }) => specPath[1] === key)
      .map(({ name, image, env, limits, requests }) => ({ name, image, env, resources: { limits, requests } }));
  return {
    containers: list('containers'),
    initContainers: list('initContainers'),
    volumes: Object.keys(volumes).map((name) => ({ name })),
  };
}
