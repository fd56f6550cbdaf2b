// Incidents around ConfigMaps and Secrets, read through the real evidence source from a stand-in server.
import { Diagnosis } from '../../../src/core/engine/diagnose';
import { config } from '../../../src/core/evidence/config';
import type { ConfigHistory } from '../../../src/core/evidence/config-history';
import type { ApiReader } from '../../../src/core/evidence/source';
import { Redactor } from '../../../src/core/redact/redactor';
import { SecondPass } from '../../../src/core/redact/second-pass';
import { World } from '../../../src/core/world/world';
import { outline } from '../cli';
import { expectNextSteps } from './next-steps';
import { ago, crashLooping, exited, logOf, NS, object, observe, pod, replicaSet, running } from './world';

export const DAY = 86_400;
export const API = { kind: 'Deployment', namespace: NS, name: 'api' };
export const ENV_FROM = { envFrom: [{ configMapRef: { name: 'settings' } }] };
export const PASSWORD = { env: [{ name: 'DB_PASS', valueFrom: { secretKeyRef: { name: 'db', key: 'password' } } }] };

const fieldsOf = (keys: string[]) => Object.fromEntries(keys.map((key) => [`f:${key}`, {}]));

/** An entry of managedFields. */
export const write = (manager: string, secondsAgo: number, keys: string[], labels: string[] = []) => ({
  manager,
  time: ago(secondsAgo),
  fieldsV1: { 'f:data': fieldsOf(keys), 'f:metadata': { 'f:labels': fieldsOf(labels) } },
});

/** Created two days ago unless told, with the keys that no later write owns. */
export function stored(kind: string, name: string, data: Record<string, string>, writes: any[], created = 2 * DAY) {
  const rest = Object.keys(data).filter((key) => !writes.some(({ fieldsV1 }) => `f:${key}` in fieldsV1['f:data']));
  const managedFields = [write('kubectl-create', created, rest), ...writes];
  return { kind, metadata: { name, namespace: NS, creationTimestamp: ago(created), managedFields }, data };
}

/** With one key patched 100 s ago. */
export const patched = (key: string, value: string, at = 100) =>
  stored('ConfigMap', 'settings', { LOG_LEVEL: 'info', REGION: 'eu', [key]: value }, [
    write('kubectl-patch', at, [key]),
  ]);

export const born = (seconds: number) => ({ creationTimestamp: ago(seconds) });
export const aged = (each: any, seconds: number) => ({ ...each, metadata: { ...each.metadata, ...born(seconds) } });

/** A pod that has served for a day. */
export const oldPod = (container: object, more: object = {}) =>
  pod('old', running(DAY), { container, revision: 1, meta: born(DAY), ...more });

/** Deployment `api`, restarted 60 s ago. Its old pod serves, and its new one crashes. */
export function restarted(container: object, { changed = {}, state = crashLooping(exited(1)), spec = {} }: any = {}) {
  return [
    object(
      'Deployment',
      'api',
      { replicas: 1 },
      { replicas: 2, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 },
      born(DAY),
    ),
    aged(replicaSet(1, 1, container), DAY),
    aged(replicaSet(2, 0, { ...container, ...changed }), 60),
    oldPod(container, { spec }),
    pod('new', state, { container: { ...container, ...changed }, spec, meta: born(60), status: notReadyFor(60) }),
  ];
}

export const notReadyFor = (seconds: number) => ({
  conditions: [{ type: 'Ready', status: 'False', lastTransitionTime: ago(seconds) }],
});

export function serverOf(objects: any[], configHistory?: ConfigHistory): ApiReader {
  const json: ApiReader['json'] = async ({ kind, query, accept }) => {
    const items = objects.filter(
      (each) =>
        `${each.kind.toLowerCase()}s` === kind.plural && query?.fieldSelector === `metadata.name=${each.metadata.name}`,
    );
    if (!accept?.includes('PartialObjectMetadataList')) return { items };
    return { kind: 'PartialObjectMetadataList', items: items.map(({ metadata }) => ({ metadata })) };
  };
  return { json, configHistory } as ApiReader;
}

/** `log` is of the pod `new`, unless told. */
export async function diagnoseConfig(
  objects: any[],
  configs: any[],
  log: string,
  { target = API, writer = 'new', history, denied, answers = [] }: any = {},
) {
  const logs = log ? [logOf(writer, ...log.split('\n'))] : [];
  const needs = new Diagnosis(new World(observe(objects, { answers: logs, denied }))).needs({ target });
  const redactor = new Redactor();
  const read = await Promise.all(
    needs.flatMap((need) => (need.type === 'config' ? config.fetch(need, serverOf(configs, history), redactor) : [])),
  );
  const observations = observe(objects, { answers: [...logs, ...read, ...answers], denied });
  const world = new World(new SecondPass(redactor).observations(observations));
  const { findings } = new Diagnosis(world).report({});
  expectNextSteps(findings);
  const [first] = findings;
  return {
    world,
    read,
    findings,
    first,
    outline: outline(findings),
    evidence: first?.evidence.map(({ text }) => text),
  };
}
