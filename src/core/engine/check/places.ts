// Moves a finding from objects that do not exist yet to the lines of their manifests, and its fixes to edits of those.
import type { Action } from '../../model/action';
import type { CauseId } from '../../model/cause';
import type { Evidence, Finding, Fix, TextEdit } from '../../model/finding';
import type { FieldPath } from '../../model/origin';
import type { ObjectRef } from '../../model/ref';
import { isObject, objectOf, objectsOf, stringOf } from '../../util/json';
import type { World } from '../../world/world';
import type { Cluster } from './cluster';
import { fieldAt, pathsIn, type Planned, type Prediction } from './planned';
import { templatePathOf } from './pods';

/** The fields of a pod that bring a cause about, the likeliest first. */
const FIELDS: Partial<Record<CauseId, readonly string[]>> = {
  'admission.missing-service-account': ['serviceAccountName', 'serviceAccount'],
  'admission.pod-security': ['securityContext', 'containers'],
  'admission.quota': ['resources', 'containers'],
  'container.run-as-root': ['runAsUser'],
  'schedule.affinity': ['nodeSelector', 'nodeAffinity'],
  'schedule.anti-affinity': ['podAntiAffinity', 'topologySpreadConstraints'],
  'schedule.host-port': ['hostPort', 'hostNetwork'],
  'schedule.insufficient-resources': ['requests', 'limits'],
  'schedule.no-device': ['limits'],
  'schedule.taint': ['tolerations', 'nodeSelector'],
};
const PRIVILEGES = [
  'privileged',
  'hostNetwork',
  'hostPID',
  'hostIPC',
  'hostPath',
  'hostPort',
  'capabilities',
  'runAsUser',
];
/** YAML would read others as a number or a boolean, or not at all. */
const PLAIN_STRING = /^(?!(?:y|n|yes|no|on|off|true|false|null)$)(?:[a-z][\w./:,-]*\w|[a-z]|\d+(?:m|[KMG]i))$/i;

type Assignment = [path: FieldPath, value: unknown];

export function fieldsAtFault({ about, paths, text }: Prediction, cause: CauseId): readonly FieldPath[] {
  if (paths) return paths;
  const root = templatePathOf(about.ref);
  const all = root ? pathsIn(fieldAt(about.manifest.value, root), root) : [];
  const named = cause === 'admission.pod-security' ? PRIVILEGES.filter((field) => text.includes(field)) : [];
  const fields = [
    ...named,
    ...(/PriorityClass/.test(text) ? ['priorityClassName'] : []),
    ...(/RuntimeClass/.test(text) ? ['runtimeClassName'] : []),
    ...(FIELDS[cause] ?? []),
  ];
  return [fields.map((field) => all.find((path) => path.at(-1) === field)).find(Boolean) ?? ['metadata', 'name']];
}

/** Where the line is not the field's own, the words say which field of which template it is. */
export function evidenceAt({ manifest }: Planned, path: FieldPath, text: string): Evidence {
  const where = manifest.template ? ` (${manifest.template})` : '';
  return { text: text + where, origin: manifest.placeOf(path).origin };
}

export function placed(
  cluster: Cluster,
  world: World,
  finding: Finding,
  fault?: { about: Planned; paths: readonly FieldPath[] },
): Finding {
  const evidence = finding.evidence.map((each): Evidence => {
    if (each.origin?.type !== 'field') return each;
    const { object, path } = each.origin;
    const pod = world.pod(object);
    const isFuture = pod && !pod.uid;
    const about = cluster.inInput(isFuture ? world.rolloutOfPod(pod) : object);
    if (!about) return isFuture ? { text: each.text } : each;
    return evidenceAt(about, isFuture ? [...(templatePathOf(about.ref) ?? []), ...path] : path, each.text);
  });
  const fixes = finding.fixes.map((fix): Fix => {
    const { title, detail, rename, actions = [], command, commands, settings } = fix;
    const renamed =
      rename && fault ? fault.paths.filter((path) => fieldAt(fault.about.manifest.value, path) === rename.from) : [];
    const edits =
      fault && renamed.length > 0
        ? editsOf(
            fault.about,
            renamed.map((path) => [path, rename?.to]),
          )
        : actions.flatMap((action) => editsFor(cluster, action));
    const [edit, ...furtherEdits] = new Map(edits.map((each) => [JSON.stringify(each.origin), each])).values();
    // A command that changed an object of the input would be undone by applying it.
    const isOfOthers = actions.every(({ target }) => !cluster.inInput(target));
    return {
      title,
      detail:
        detail?.replace(
          / ?(?:The pod then starts by itself|The controller tries again after its back-off|Then try again)\./,
          '',
        ) || undefined,
      settings,
      ...(isOfOthers && { command, commands }),
      ...(edit && { edit }),
      ...(furtherEdits.length > 0 && { furtherEdits }),
    };
  });
  return { ...finding, evidence, fixes, pods: [], since: undefined, toSettle: undefined };
}

function editsFor(cluster: Cluster, action: Action): TextEdit[] {
  const about = cluster.inInput(action.target);
  return about ? editsOf(about, assignmentsOf(action, about.ref, about.manifest.value)) : [];
}

function assignmentsOf(action: Action, ref: ObjectRef, object: unknown): Assignment[] {
  const inContainer = (name: string, fields: object): Assignment[] => {
    const root = [...(templatePathOf(ref) ?? []), 'spec'];
    return leavesOf({ containers: [{ name, ...fields }] }, fieldAt(object, root), root);
  };
  if (action.type === 'setResources')
    return inContainer(action.container, { resources: { [action.field]: action.amounts } });
  if (action.type === 'setEnv')
    return inContainer(action.container, { env: [{ name: action.name, value: action.value }] });
  if (action.type !== 'patch') return [];
  if (action.patchType !== 'json') return leavesOf(action.patch, object, []);
  return objectsOf(action.patch)
    .filter(({ op }) => op !== 'test')
    .map(({ path, value }) => [(stringOf(path) ?? '').split('/').slice(1), value]);
}

/** The items of a list go by their names. */
function leavesOf(patch: unknown, current: unknown, path: FieldPath): Assignment[] {
  if (isObject(patch))
    return Object.entries(patch).flatMap(([key, item]) => leavesOf(item, objectOf(current)[key], [...path, key]));
  if (!Array.isArray(patch)) return patch === current ? [] : [[path, patch]];
  const items = objectsOf(current);
  return objectsOf(patch).flatMap((item) => {
    const index = items.findIndex(({ name }) => name === item.name);
    return leavesOf(item, items[index], [...path, index]);
  });
}

/** All or none: each must put one plain word or number in place of another. */
function editsOf({ manifest }: Planned, assignments: readonly Assignment[]): TextEdit[] {
  const edits = assignments.flatMap(([path, value]): TextEdit[] => {
    const old = fieldAt(manifest.value, path);
    const { origin, isExact } = manifest.placeOf(path);
    if (!isExact || origin.line !== origin.endLine || (typeof old !== 'string' && typeof old !== 'number')) return [];
    const find = `${old}`;
    const isQuoted = origin.endColumn - origin.column > find.length;
    const fits = typeof value === 'number' ? !isQuoted : typeof value === 'string' && PLAIN_STRING.test(value);
    return fits && /^[\w./:,-]+$/.test(find) ? [{ origin, find, replace: String(value) }] : [];
  });
  return edits.length === assignments.length ? edits : [];
}
