// The request that each action comes to, as its kubectl command would make it.
import type { Action, Grant, PatchType } from '../model/action';
import { InputError } from '../model/input-error';
import { RBAC_GROUP } from '../model/kinds';
import { fullName, type ObjectRef } from '../model/ref';
import { objectOf, objectsOf, type JsonObject } from '../util/json';

export type Write = { ref: ObjectRef } & (
  | { verb: 'patch'; patchType: PatchType; patch: object; subresource?: string }
  | { verb: 'create'; object: JsonObject }
  | { verb: 'delete'; force?: boolean }
);

/** Fetches an object whole and unmasked. Rejects if it is not there. */
export type Read = (ref: ObjectRef) => Promise<JsonObject>;

const NOT_OF_A_REVISION =
  /^(?:kubectl\.kubernetes\.io\/last-applied-configuration|deployment\.kubernetes\.io\/(?:revision(?:-history)?|(?:desired|max)-replicas)|deprecated\.deployment\.rollback\.to)$/;
const HASH_LABELS = ['pod-template-hash', 'rollouts-pod-template-hash'];

/** `ref` is one of the action's targets. */
export async function writeOf(action: Action, ref: ObjectRef, read: Read): Promise<Write> {
  const patch = (body: object, patchType: PatchType = 'merge'): Write => ({
    verb: 'patch',
    ref,
    patchType,
    patch: body,
  });
  switch (action.type) {
    case 'patch':
      return patch(action.patch, action.patchType);
    case 'annotate':
      return patch({ metadata: { annotations: action.annotations } });
    case 'setResources': {
      const resources = { [action.field]: action.amounts };
      return patch(containerPatch(await read(ref), action.container, { resources }), 'strategic');
    }
    case 'setQuota':
      return patch({ spec: { hard: action.amounts } });
    case 'setEnv': {
      const env = [{ name: action.name, value: action.value }];
      return patch(containerPatch(await read(ref), action.container, { env }), 'strategic');
    }
    case 'scale':
      return patch({ spec: { replicas: action.replicas } });
    case 'resume':
      return patch({ spec: { paused: null } });
    case 'restart': {
      const annotations = {
        'kubectl.kubernetes.io/restartedAt': new Date(action.at).toISOString().replace(/\.\d+/, ''),
      };
      return patch({ spec: { template: { metadata: { annotations } } } });
    }
    case 'uncordon':
      return patch({ spec: { unschedulable: null } });
    case 'untaint': {
      const taints = objectsOf(objectOf((await read(ref)).spec).taints).filter(
        (taint) => !action.taints.some(({ key, effect }) => key === taint.key && effect === taint.effect),
      );
      return patch({ spec: { taints: taints.length > 0 ? taints : null } });
    }
    case 'helmRollback':
      throw new Error('Only Helm rolls a release back');
    case 'rollBack': {
      const kept = await read(action.keptIn);
      if (action.keptIn.kind === 'ControllerRevision') return patch(objectOf(kept.data), 'strategic');
      const workload = await read(ref);
      return { ...patch(templateRestored(workload, kept), 'json'), ref: templateHolder(workload, ref) };
    }
    case 'delete':
      return { verb: 'delete', ref, force: action.force };
    case 'createAccount':
      return created(ref, 'v1', {});
    case 'createRole':
      return created(ref, `${RBAC_GROUP}/v1`, { rules: [policyRule(action.grant)] });
    case 'createBinding': {
      const roleRef = { apiGroup: RBAC_GROUP, kind: action.role.kind, name: action.role.name };
      return created(ref, `${RBAC_GROUP}/v1`, { roleRef, subjects: [action.account] });
    }
    case 'expose':
      return serviceFor(await read(ref), ref, action.port, action.targetPort);
  }
}

export function policyRule({ verbs, resource, group, name }: Grant): JsonObject {
  if (resource.startsWith('/')) return { nonResourceURLs: [resource], verbs };
  return { apiGroups: [group], resources: [resource], ...(name ? { resourceNames: [name] } : {}), verbs };
}

function created(ref: ObjectRef, apiVersion: string, fields: JsonObject, labels?: unknown): Write {
  const { kind, namespace, name } = ref;
  return { verb: 'create', ref, object: { apiVersion, kind, metadata: { name, namespace, labels }, ...fields } };
}

/** A strategic patch of a name that is not there would add a container. */
function containerPatch(workload: JsonObject, name: string, fields: JsonObject): JsonObject {
  const spec = objectOf(objectOf(objectOf(workload.spec).template).spec);
  const list = ['containers', 'initContainers'].find((key) => objectsOf(spec[key]).some((each) => each.name === name));
  if (!list) throw new InputError(`The pod template has no container ${name}. A webhook may add it to each pod.`);
  return { spec: { template: { spec: { [list]: [{ name, ...fields }] } } } };
}

/** A Rollout with a `workloadRef` has no template of its own, so Argo's undo patches the object that it names. */
function templateHolder(workload: JsonObject, ref: ObjectRef): ObjectRef {
  const { kind, name } = objectOf(objectOf(workload.spec).workloadRef);
  return typeof kind === 'string' && typeof name === 'string' ? { ...ref, kind, name } : ref;
}

function templateRestored(workload: JsonObject, replicaSet: JsonObject): object[] {
  const { paused } = objectOf(workload.spec);
  if (paused && workload.kind !== 'Rollout') throw new InputError('It is paused. Resume it first.');
  const { metadata, ...template } = objectOf(objectOf(replicaSet.spec).template);
  const labels = Object.entries(objectOf(objectOf(metadata).labels)).filter(([key]) => !HASH_LABELS.includes(key));
  const value = { metadata: { ...objectOf(metadata), labels: Object.fromEntries(labels) }, ...template };
  // Argo's own undo leaves annotations alone.
  const annotations = workload.kind === 'Rollout' ? [] : annotationsRestored(workload, replicaSet);
  return [{ op: 'replace', path: '/spec/template', value }, ...annotations];
}

/** As `kubectl rollout undo` does. Or `rollout history` would give the failed revision's reason for the restored one. */
function annotationsRestored(workload: JsonObject, replicaSet: JsonObject): object[] {
  const [now = {}, then = {}] = [workload, replicaSet].map((each) => objectOf(objectOf(each.metadata).annotations));
  return Object.keys({ ...now, ...then })
    .filter((key) => now[key] !== then[key] && !NOT_OF_A_REVISION.test(key))
    .map((key) => {
      const path = `/metadata/annotations/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
      return then[key] === undefined ? { op: 'remove', path } : { op: 'add', path, value: then[key] };
    });
}

function serviceFor(workload: JsonObject, ref: ObjectRef, port: number, targetPort: number): Write {
  const { matchLabels, matchExpressions } = objectOf(objectOf(workload.spec).selector);
  if (!matchLabels || matchExpressions)
    throw new InputError(`${fullName(ref)} has no selector that a Service could use.`);
  const spec = { selector: matchLabels, ports: [{ port, targetPort, protocol: 'TCP' }] };
  return created({ ...ref, kind: 'Service' }, 'v1', { spec }, objectOf(workload.metadata).labels);
}
