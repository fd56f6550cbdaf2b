// What in a failure points at an edit.
import { quotedParts, withoutLabels } from '../../evidence/quoted-values';
import type { CauseId } from '../../model/cause';
import type { ContainerFacts, PodFacts } from '../../model/facts';
import { hasWord } from '../../util/words';
import type { World } from '../../world/world';
import { configEdits, type ConfigEdit } from '../config-edits';
import { freshUses, type ConfigUse } from './uses';

export interface Tie {
  /** `subject`: the error is about what such a key holds, as a refused login is about a password. */
  by: 'removal' | 'value' | 'name' | 'subject';
  key: string;
  /** The part of the value that is quoted, unless it is a secret. */
  text?: string;
  /** From 2 to 5. It is higher where the key is known to be the one that changed. */
  strength: number;
}

export interface Symptoms {
  cause?: CauseId;
  lines: readonly string[];
}

export const CALL_CAUSES: readonly CauseId[] = [
  'container.dependency-unreachable',
  'network.dns',
  'service.missing',
  'service.port-mismatch',
];

const SUBJECTS: readonly { causes?: readonly CauseId[]; error?: RegExp; keys: RegExp }[] = [
  {
    causes: ['container.dependency-rejected', 'cloud.identity-denied'],
    error:
      /\b401\b|unauthori[sz]ed|unauthenticated|auth\w* (?:failed|failure|error)|(?:invalid|bad|wrong|incorrect|expired)[ _]?(?:api.?key|access.?key|token|credentials?|password|client|signature)/i,
    keys: /pass|pwd|secret|token|cred|auth|(?<!tls\.)key|user|dsn|ur[il]|conn/i,
  },
  { error: /x509|certificate|\bPEM\b|private key|keystore/i, keys: /crt|cert|pem|tls|\.key|jks|p12/i },
  { causes: CALL_CAUSES, keys: /host|ur[il]|addr|endpoint|dsn|port|server|broker|conn/i },
];

/** The strongest. `side` is the value that the container has. */
export function tieOf(
  edit: ConfigEdit,
  uses: readonly ConfigUse[],
  { cause, lines }: Symptoms,
  side: 'before' | 'after',
): Tie | undefined {
  const { changes, current, object } = edit;
  const keys = [...new Set(uses.flatMap((use) => use.keys))];
  const bonus = changes || edit.keys.length === 1 ? 2 : 0;
  const text = lines.join('\n');
  const said = withoutLabels(lines);
  const namesOf = (key: string): string[] => [
    key,
    ...uses.flatMap(({ reference }) => (reference.keys.includes(key) && /^env (.+)/.exec(reference.via)?.[1]) || []),
  ];

  const [removed] = side === 'after' && cause === 'config.missing-key' ? uses.flatMap((use) => use.removed) : [];
  if (removed) return { by: 'removal', key: removed, strength: 5 };
  if (cause === 'config.missing-key') return undefined;

  const quoted = changes
    ? changes.flatMap((change) => {
        // A file's contents are not kept, so its new lines were compared when it was read.
        if (change.lines) return current.quoted.filter(({ key }) => side === 'after' && key === change.key);
        const part = quotedParts(change[side] ?? '', said)[0]?.part;
        const other = change[side === 'after' ? 'before' : 'after'] ?? '';
        return part && !part.includes('redacted') && !hasWord(other, part) ? { key: change.key, text: part } : [];
      })
    : current.quoted.filter(() => side === 'after');
  const named = keys.filter((key) => namesOf(key).some((name) => mentions(said.join('\n'), name)));
  const weight = ({ key, text: part = '' }: { key: string; text?: string }): number =>
    Number(named.includes(key)) * 1000 + part.length;
  const [value] = quoted.filter(({ key }) => keys.includes(key)).sort((a, b) => weight(b) - weight(a));
  if (value) return { by: 'value', ...value, strength: 3 + bonus };

  // An address in a ConfigMap would have been quoted, and one that is quoted is not out of date.
  const isQuoteDue = object.kind === 'ConfigMap' && (side === 'after' || current.quoted.length > 0);
  const subject = SUBJECTS.find(({ causes, error }) => (cause && causes?.includes(cause)) || error?.test(text));
  if (subject?.causes === CALL_CAUSES && isQuoteDue) return undefined;
  const about = keys.find((key) => namesOf(key).some((name) => subject?.keys.test(name)));
  const isSecret = object.kind === 'Secret';
  // No error can be seen to quote a Secret's value, so this is as near as one comes.
  if (about && isSecret) return { by: 'subject', key: named[0] ?? about, strength: 4 };
  if (named[0]) return { by: 'name', key: named[0], strength: 2 + bonus };
  return about && bonus ? { by: 'subject', key: about, strength: 2 } : undefined;
}

/** The error points at an edit that was made after `since`. */
export function pointsAtConfig(
  world: World,
  pod: PodFacts,
  container: ContainerFacts,
  since: number | undefined,
  error: string,
): boolean {
  return configEdits(world, pod.ref).some(
    (edit) =>
      edit.at > (since ?? Infinity) &&
      !edit.isCreation &&
      tieOf(edit, freshUses(pod, container, edit), { lines: [error] }, 'after'),
  );
}

/** `POOL_SIZE` is also `pool.size` and `poolSize`. A single word counts only as it is spelled. */
function mentions(text: string, name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, '$1_$2').match(/[a-z\d]+/gi);
  if (!words || words.length < 2) return name.length > 2 && hasWord(text, name);
  return new RegExp(`(?<![a-z\\d])${words.join('[._-]?')}(?![a-z\\d])`, 'i').test(text);
}
