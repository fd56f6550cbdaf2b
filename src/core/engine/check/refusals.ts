// Which refusals of a dry run would also meet the real apply. The server judged each object alone, by the rules of today.
import { groupOf } from '../../model/kinds';
import type { FieldPath } from '../../model/origin';
import { append } from '../../util/collections';
import { clipped, listed } from '../../util/format';
import { stringOf } from '../../util/json';
import type { Cluster } from './cluster';
import { fieldAt, nameOf, pathsIn, type Planned, type Prediction, type Refusal } from './planned';
import { templatePathOf } from './pods';

const NOT_PERMITTED = /cannot (\w+) resource "([^"]+)"/;
export const NO_ACCOUNT = /error looking up service account [\w-]+\/([\w.-]*\w)/;
export const OVER_QUOTA = /exceeded quota: ([\w.-]+), requested: (\S+), used: (\S+), limited: (\S*\w)/;
const INCONCLUSIVE = /does not support dry run|not currently held|status unknown for quota|not yet ready to handle/;
/** A refusal in these words may not outlast a change to one of these kinds. */
const RULINGS: readonly [words: RegExp, kind: RegExp][] = [
  [/violates PodSecurity/, /^Namespace$/],
  [/ quota\b/, /^ResourceQuota$/],
  [/usage per \w+ is|request ratio|must specify|less than or equal to/, /^LimitRange$/],
  [/security context constraint/, /^(?:SecurityContextConstraints|(?:Cluster)?RoleBinding|ServiceAccount)$/],
  [/ValidatingAdmissionPolicy/, /^ValidatingAdmissionPolicy|^Namespace$/],
  [/ webhook /, /WebhookConfiguration$|^(?:Cluster)?Policy(?:Exception)?$/],
];
const ADMISSION_KINDS = /^LimitRange$|AdmissionPolicy|WebhookConfiguration$/;
const MAX_NAMES = 3;
const MAX_VALUE_LENGTH = 100;

export function serverPredictions(cluster: Cluster): Prediction[] {
  const untried = new Map<string, string[]>();
  const predictions = cluster.planned.flatMap((about) => {
    if (about.untried) append(untried, about.untried, nameOf(about.ref));
    return about.refusals.flatMap((refusal): Prediction[] => {
      if (isJudgedElsewhere(cluster, about, refusal)) return [];
      const doubt = doubtOf(cluster, about, refusal);
      if (doubt) append(untried, doubt, `${refusal.isOfPod ? 'the pods of ' : ''}${nameOf(about.ref)}`);
      const path = faultyField(about, refusal);
      return doubt ? [] : [{ about, speaker: 'server', text: refusal.text, paths: path && [path] }];
    });
  });
  for (const { ref, change } of cluster.planned) {
    const isRule = ref.kind === 'Namespace' ? change === 'update' : change !== 'none' && ADMISSION_KINDS.test(ref.kind);
    if (isRule && cluster.planned.some(({ pod }) => pod))
      cluster.gaps.add(`The dry runs were judged without the change to ${nameOf(ref)}`);
  }
  for (const [why, names] of untried) {
    const more = names.splice(MAX_NAMES).length;
    cluster.gaps.add(`No full dry run of ${listed(more > 0 ? [...names, `${more} more`] : names)}: ${why}`);
  }
  return predictions;
}

function isJudgedElsewhere(cluster: Cluster, { ref }: Planned, { text, isOfPod }: Refusal): boolean {
  // Whether a rollout needs room for one pod more depends on its strategy.
  if (isOfPod && OVER_QUOTA.test(text)) return true;
  const name = NO_ACCOUNT.exec(text)?.[1];
  const account = name && { kind: 'ServiceAccount', namespace: ref.namespace, name };
  return !!account && (name === 'default' || !!cluster.inInput(account) || cluster.mayBeMade(account));
}

function doubtOf({ planned }: Cluster, about: Planned, { status = 0, text }: Refusal): string | undefined {
  const [, verb, resource] = NOT_PERMITTED.exec(text) ?? [];
  if (verb) return `you may not ${verb} ${resource}`;
  const isVerdict = [400, 403, 404, 413, 422].includes(status) || /webhook|too large/.test(text);
  if (!isVerdict || INCONCLUSIVE.test(text)) return clipped(text, 200);
  const { namespace } = about.ref;
  const rulings = RULINGS.filter(([words]) => words.test(text));
  const decisive = planned.find((other) => {
    const { ref, change, manifest } = other;
    if (other === about || change === 'none') return false;
    if (ref.kind === 'CustomResourceDefinition') return defines(manifest.value, about.manifest.value);
    if (
      change !== 'update' &&
      (text.includes(`"${ref.name}" not found`) || text.includes(`name ${ref.name} was found`))
    )
      return new RegExp(`${ref.kind.replace(/\W.*/, '')}(?:e?s)?(?:\\.\\S+)? (?:"|with)`, 'i').test(text);
    const reach = ref.kind === 'Namespace' ? ref.name : (ref.namespace ?? namespace);
    return reach === namespace && rulings.some(([, kind]) => kind.test(ref.kind));
  });
  return decisive && `the answer depends on ${nameOf(decisive.ref)}, which the same input changes`;
}

export function defines(definition: unknown, { apiVersion, kind }: Planned['after']): boolean {
  return (
    fieldAt(definition, ['spec', 'group']) === groupOf(stringOf(apiVersion) ?? '') &&
    fieldAt(definition, ['spec', 'names', 'kind']) === kind
  );
}

function faultyField({ ref, manifest }: Planned, { text, isOfPod }: Refusal): FieldPath | undefined {
  if (text.startsWith('no matches for kind')) return ['apiVersion'];
  if (/^namespaces "[^"]+" not found/.test(text)) return ['metadata', 'namespace'];
  const root = (isOfPod && templatePathOf(ref)) || [];
  const [, found, dotted] = /cannot unmarshal (\w+).{0,40} into Go struct field \w*\.(\S+)/.exec(text) ?? [];
  if (dotted) {
    // Go leaves out the indexes of lists.
    const typeOf = (value: unknown): string => (Array.isArray(value) ? 'array' : typeof value);
    const isAtFault = (path: FieldPath): boolean =>
      path
        .filter((step) => typeof step === 'string')
        .join('.')
        .startsWith(dotted) && typeOf(fieldAt(manifest.value, path)).startsWith(found ?? '');
    return pathsIn(manifest.value).find(isAtFault);
  }
  const named = /(?:unknown field "|is invalid: \[?)([\w.[\]/-]+)/.exec(text)?.[1];
  const steps = named?.match(/(?<=\[)[^\]]+|[^.[\]]+/g)?.map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  return steps && [...root, ...steps];
}

/** The server repeats what it refuses, at times the whole object, which may hold passwords and hides the reason. */
export function withoutEchoes(text: string, kind: string): string {
  const [first = '', ...rest] = text
    .replace(/((?:updates may not|immutable after creation)[^\n]*)\n[^]*/, '$1')
    .split('Invalid value: ');
  const parts = rest.map((part) => {
    const end = endOfValue(part);
    return end > MAX_VALUE_LENGTH || /^[\w.&[\]]*\{/.test(part) ? `…${part.slice(end)}` : part;
  });
  return [first, ...parts]
    .join('Invalid value: ')
    .replace(
      /^.{0,80}is invalid: patch: Invalid value: (?:…|"(?:[^"\\]|\\.)*"): /,
      `The manifest cannot be handled as a ${kind}: `,
    );
}

/** Up to the first colon that is outside of quotes and brackets. */
function endOfValue(text: string): number {
  let depth = 0;
  let isQuoted = false;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\\') at++;
    else if (character === '"') isQuoted = !isQuoted;
    else if (isQuoted) continue;
    else if ('{[('.includes(character)) depth++;
    else if ('}])'.includes(character)) depth--;
    else if (character === ':' && depth <= 0) return at;
  }
  return text.length;
}
