// The pods that an object of the input would create.
import { summarizePod } from '../../kinds/pod';
import type { PodFacts } from '../../model/facts';
import type { FieldPath } from '../../model/origin';
import type { ObjectRef } from '../../model/ref';
import { isObject, numberOf, objectOf, objectsOf, stringOf, type JsonObject } from '../../util/json';
import { fieldAt, type Planned } from './planned';

const TEMPLATE = ['spec', 'template'];
const TEMPLATE_PATHS = new Map<string, FieldPath>([
  ['Pod', []],
  ['CronJob', ['spec', 'jobTemplate', ...TEMPLATE]],
  ...['Deployment', 'StatefulSet', 'DaemonSet', 'Job', 'ReplicaSet', 'ReplicationController', 'Rollout'].map(
    (kind): [string, FieldPath] => [kind, TEMPLATE],
  ),
]);
const NO_UID = '00000000-0000-0000-0000-000000000000';
const NEW_REVISION = 'new';

export function templatePathOf({ kind }: ObjectRef): FieldPath | undefined {
  return TEMPLATE_PATHS.get(kind);
}

export function templateIn(object: JsonObject, ref: ObjectRef): JsonObject | undefined {
  const path = templatePathOf(ref);
  const template = path && fieldAt(object, path);
  return isObject(template) && isObject(template.spec) ? template : undefined;
}

/** Its pods end, and give their room back. */
export function runsToCompletion({ kind }: ObjectRef): boolean {
  return kind === 'Job' || kind === 'CronJob';
}

export function replicasOf(object: JsonObject): number {
  return numberOf(objectOf(object.spec).replicas) ?? 1;
}

export function claimTemplatesOf(object: JsonObject, { name }: ObjectRef): { volume: string; claimName: string }[] {
  const { volumeClaimTemplates, ordinals } = objectOf(object.spec);
  return objectsOf(volumeClaimTemplates).map(({ metadata }) => {
    const volume = stringOf(objectOf(metadata).name) ?? '';
    return { volume, claimName: `${volume}-${name}-${numberOf(objectOf(ordinals).start) ?? 0}` };
  });
}

/** As its controller would send it. Undefined if it wants none. */
export function podOf(object: JsonObject, ref: ObjectRef): JsonObject | undefined {
  const template = templateIn(object, ref);
  if (!template || replicasOf(object) === 0) return undefined;
  const spec = objectOf(template.spec);
  const { labels, annotations } = objectOf(template.metadata);
  const claimed = claimTemplatesOf(object, ref).map(({ volume, claimName }) => ({
    name: volume,
    persistentVolumeClaim: { claimName },
  }));
  const own = objectsOf(spec.volumes);
  const volumes = [
    ...own.map((volume) => claimed.find(({ name }) => name === volume.name) ?? volume),
    ...claimed.filter(({ name }) => !own.some((volume) => volume.name === name)),
  ];
  const generateName = `${ref.name.replace(/-?\*$/, '')}-`;
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      generateName,
      namespace: ref.namespace,
      labels: labels ?? {},
      annotations,
      ownerReferences: ownersOf(ref),
    },
    spec: { ...spec, volumes },
  };
}

/** Some policies refuse a pod that has no controller. */
function ownersOf({ kind, name }: ObjectRef): JsonObject[] | undefined {
  const owner = { Deployment: 'ReplicaSet', Rollout: 'ReplicaSet', CronJob: 'Job' }[kind] ?? kind;
  const apiVersion = { Job: 'batch/v1', ReplicationController: 'v1' }[owner] ?? 'apps/v1';
  return kind === 'Pod' ? undefined : [{ apiVersion, kind: owner, name, uid: NO_UID, controller: true }];
}

/** Not yet placed. Its fields have the indexes of the template's, and the resources and placement that admission gave it. */
export function futurePod({ ref, after, pod: admitted }: Planned): PodFacts | undefined {
  const pod = podOf(after, ref);
  if (!pod) return undefined;
  const [own, given] = [objectOf(pod.spec), objectOf((admitted ?? pod).spec)];
  const merged = (list: string): JsonObject[] => {
    const [written, all] = [objectsOf(own[list]), objectsOf(given[list])];
    const injected = all.filter(({ name }) => !written.some((each) => each.name === name));
    return [
      ...written.map((each) => {
        const { resources = each.resources, ports = each.ports } = all.find(({ name }) => name === each.name) ?? {};
        return { ...each, resources, ports };
      }),
      ...injected.map(({ name, resources, ports, restartPolicy }) => ({ name, resources, ports, restartPolicy })),
    ];
  };
  const spec = {
    ...given,
    volumes: own.volumes,
    containers: merged('containers'),
    initContainers: merged('initContainers'),
  };
  const raw: JsonObject = { ...pod, spec, status: { phase: 'Pending' } };
  const identity = ref.kind === 'Pod' ? { ref } : { ref: { ...ref, kind: 'Pod', name: `${ref.name}-*` }, owner: ref };
  return { ...summarizePod(raw, identity), revisionHash: NEW_REVISION };
}

export function asRunning(pod: PodFacts, node?: string): PodFacts {
  return { ...pod, phase: 'Running', ready: true, node, unmetGates: [] };
}
