// The values of Secrets are never read, so in the output of a container that takes some, they can only be suspected.
import type { ContainerFacts, Facts, PodFacts } from '../model/facts';
import { sameRef, type ObjectRef } from '../model/ref';
import { objectOf, type JsonObject } from '../util/json';
import { hostsIn, loginPasswords, passwordLikeWords } from './bare-words';
import { KnownSecrets, MASK } from './known';

/** Each is looked for in every line. Beyond these, a word is masked only where it was found. */
const MAX_SOUGHT = 50;
const SECRET_SOURCE =
  /"secret(?:Key)?Ref":|"secret":\{(?!"defaultMode":\d+,"secretName":"[\w-]+-token-\w{5}")|secrets-store\.csi|vault\.hashicorp\.com\/agent-inject/;

/** Masks the password-like words that `objects`, a text of all that the cluster shows, does not have. */
export function maskUnaccounted(
  lines: readonly string[],
  objects: () => string,
  find = passwordLikeWords,
): readonly string[] {
  const found = lines.map((line) => find(line));
  const words = [...new Set(found.flat())];
  if (words.length === 0) return lines;
  const shown = objects();
  // What one line calls a host is one on the others too, unless it follows a user.
  const hosts = new Set(lines.flatMap(hostsIn));
  for (const password of lines.flatMap(loginPasswords)) hosts.delete(password);
  const suspects = new Set(words.filter((word) => !shown.includes(word) && !hosts.has(word)));
  if (suspects.size === 0) return lines;
  // A word that gave itself away on one line is a password on the others too, and in base64.
  const sought = new KnownSecrets();
  for (const word of [...suspects].slice(-MAX_SOUGHT)) sought.add(word, MASK);
  return lines.map((line, index) =>
    (found[index] ?? []).reduce(
      (rest, word) => (suspects.has(word) ? rest.replaceAll(word, MASK) : rest),
      sought.mask(line),
    ),
  );
}

/** Of a pod or a pod template, as JSON. */
export function namesASecret(json: string): boolean {
  return SECRET_SOURCE.test(json);
}

/** What a pod says of itself, apart from what its programs wrote. */
export function declaredBy({ metadata, spec }: JsonObject): string {
  const { name, labels, annotations } = objectOf(metadata);
  return JSON.stringify([name, labels, annotations, spec]);
}

/**
 * Whether the writer of a log takes values from a Secret. Undefined if the facts do not show its spec. In a paste, the
 * writer may be a workload, and the container unknown.
 */
export function takesSecrets(facts: readonly Facts[], writer: ObjectRef, container?: string): boolean | undefined {
  const subject = facts.find(({ ref }) => sameRef(ref, writer));
  if (subject?.type === 'workload') return subject.template === '{}' ? undefined : namesASecret(subject.template);
  if (subject?.type !== 'pod') return undefined;
  const named = subject.containers.filter(({ name }) => name === container);
  if ((named.length > 0 ? named : subject.containers).some((each) => containerTakesSecrets(subject, each))) return true;
  // A table's row shows no spec.
  return subject.containers.some(({ image }) => image) ? false : undefined;
}

function containerTakesSecrets(pod: PodFacts, container: ContainerFacts): boolean {
  const writable = ({ mounts }: ContainerFacts): string[] =>
    mounts.flatMap(({ volume }) => (pod.volumes[volume] === 'emptyDir' ? volume : []));
  // An init container often writes a Secret's values into a config file for the others.
  const sharers = pod.containers.filter((other) => writable(other).some((each) => writable(container).includes(each)));
  return [container, ...sharers].some((each) => readsSecret(pod, each));
}

function readsSecret({ references, volumes }: PodFacts, { specPath, mounts }: ContainerFacts): boolean {
  // Vault's agent and the Secrets Store CSI driver bring them from outside the cluster.
  if (
    mounts.some(
      ({ volume, path }) => path === '/vault/secrets' || (volumes[volume] === 'csi' && /secret/.test(volume + path)),
    )
  )
    return true;
  return references.some(
    ({ kind, via, path }) =>
      kind === 'Secret' &&
      (specPath.every((step, index) => path[index] === step) ||
        mounts.some((mount) => via === `volume ${mount.volume}` && !mount.path.endsWith('/serviceaccount'))),
  );
}

/** The names and settings that a namespace's objects show. What programs wrote into a status is left out. */
export function shownBy(facts: readonly Facts[], namespace: string | undefined): string {
  const parts = facts.flatMap((each): (string | undefined)[] => {
    if (each.ref.namespace !== namespace) return [each.ref.namespace ? undefined : each.ref.name];
    if (each.type === 'workload' || each.type === 'revision') return [each.ref.name, each.template];
    if (each.type !== 'pod') return [each.ref.name];
    const settings = each.containers.map(({ name, image, commandLine, env, mounts }) => [
      name,
      image,
      commandLine,
      env,
      mounts,
    ]);
    return [each.ref.name, each.node, JSON.stringify([each.labels, each.references, settings])];
  });
  return [...new Set(parts)].join('\n');
}
