import { distilManagedFields } from '../kinds/shared/metadata';
import { TERMINAL_CODES } from '../util/format';
import { isObject, objectOf, stringOf, stringsOf, type JsonObject } from '../util/json';
import { withoutCopies } from './copies';
import { trimCustomResource, withMaskedStatus } from './custom-resources';
import { isValueOf, splitFlag } from './flags';
import { maskEscaped } from './escapes';
import { maskKeyLines } from './keys';
import { KnownSecrets, MASK } from './known';
import {
  couldBeSecret,
  isSecretField,
  isSecretLabel,
  isSecretName,
  isSecretSetting,
  looksRandom,
  namesTheSecret,
} from './names';
import { isDistinctive, isUsedAsName, NamespaceSecrets, PLAIN_WORD } from './namespace-secrets';
import { passwordLikeness } from './passwords';
import { hasShapes, maskPipes, maskShapes } from './shapes';
import { declaredBy, maskUnaccounted, namesASecret } from './unaccounted';
import { maskValueLines, printedVariable, type Variable } from './variables';

const MAX_DEPTH = 64;
/** These repeat the whole object, secrets included. */
const COPY_ANNOTATIONS =
  /last-applied|original-?configuration|^kapp\.k14s\.io\/original|^objectset\.rio\.cattle\.io\/applied/;
/** Events whose message is a program's output. */
const PROGRAM_EVENTS = /^(?:Unhealthy|ProbeWarning|Failed\w+Hook)$/;
/** Of those before an argument, this many say what it is. */
const MAX_WORDS = 12;
const FREE_TEXT_FIELDS = new Set(['message', 'note', 'path']);
const SETTINGS_FIELDS = new Set(['annotations', 'options', 'volumeAttributes', 'parameters']);
/** A log that prints a new token on each line must not crowd out the specs' secrets. */
const MAX_LEARNED = 200;
const MAX_ORDINARY = 2000;
/** No token that shows itself by its prefix is shorter. */
const MIN_TOKEN_LENGTH = 15;
const LABEL_FIELDS = new Set(['labels', 'matchLabels', 'selector', 'nodeSelector']);

/**
 * Takes secrets out where data enters, so that no later layer can leak one. It remembers the secret values of each
 * namespace's pod specs to mask them where a log or an event repeats them, so show it the specs first.
 */
export class Redactor {
  private readonly namespaces = new Map<string, NamespaceSecrets>();
  /** Numbers labels and annotations across namespaces, since a pod's selector must still match a node's label. */
  private readonly labels = new KnownSecrets();
  private readonly learned = new Set<string>();
  /** The name under which a value was last found to hold no secret. A workload's pods repeat their settings. */
  private readonly ordinary = new Map<string, string>();
  /** The object that is being read. */
  private current: JsonObject = {};

  /** For an object from a cluster. Changes it in place. */
  object(raw: JsonObject): JsonObject {
    return this.copies(this.firstPass(raw));
  }

  /** Likewise, for one that goes through `SecondPass` before it is shown. It leaves the copies of secrets to that. */
  firstPass(raw: JsonObject): JsonObject {
    return this.rest(trimCustomResource(this.spec(raw)));
  }

  /** For the objects of a text or a file, in no known order. They keep their specs. */
  objects(raws: readonly JsonObject[]): JsonObject[] {
    return raws
      .map((raw) => this.spec(raw))
      .map((raw) => this.rest(raw))
      .map((raw) => this.copies(raw));
  }

  /** Goes up when `withoutCopies` may find more. */
  secretCount(namespace = ''): number {
    return this.namespaces.get(namespace)?.count ?? 0;
  }

  /** Goes up when `lines` may mask more. */
  logSecretCount(namespace = ''): number {
    return this.secretCount(namespace) + this.learned.size;
  }

  /** For an object or a summary that was masked before the namespace's other objects were read. */
  withoutCopies<T>(value: T, namespace = '', done?: WeakMap<object, unknown>): T {
    if (this.secretCount(namespace) === 0) return value;
    const secrets = this.of(namespace);
    return withoutCopies(value, (text, isMessage) => secrets.withoutCopies(text, isMessage), done);
  }

  objectWithoutCopies(raw: JsonObject): JsonObject {
    const namespace = namespaceOf(raw);
    if (this.secretCount(namespace) === 0) return raw;
    return withMaskedStatus(this.withoutCopies(raw, namespace), (text) => this.of(namespace).withoutCopies(text, true));
  }

  textWithoutCopies(text: string, namespace = ''): string {
    return this.of(namespace).withoutCopies(text);
  }

  /** A program's output. Colour codes go, or they could hide a secret. */
  text(text: string, namespace = ''): string {
    const plain = maskEscaped(text.replace(TERMINAL_CODES, ''), (lines) => this.lines(lines, namespace));
    this.learn(printedVariable(plain), namespace);
    return maskShapes(this.of(namespace).known.mask(plain));
  }

  /** A log, whose keys span lines. It keeps their number. */
  lines(lines: readonly string[], namespace = ''): string[] {
    const plain = maskPipes(maskKeyLines(lines.map((line) => line.replace(TERMINAL_CODES, ''))));
    for (const line of plain) this.learn(printedVariable(line), namespace);
    return maskValueLines(plain.map((line) => this.text(line, namespace)));
  }

  /** A ConfigMap's value, or a line of one. A file's format is unknown, so whatever is like a password goes too. */
  configValue(key: string, value: string, namespace = ''): string {
    if (!value.includes('\n') || isSecretName(key.replace(/\.\w+$/, ''))) {
      const masked = this.named(key.replace(/\.(?:json|ya?ml|txt)$/, ''), value, namespace);
      if (masked !== value) return masked;
    }
    return maskUnaccounted(this.lines(value.split('\n'), namespace), () => '').join('\n');
  }

  remember(secret: string, namespace = ''): void {
    this.of(namespace).remember(secret);
  }

  /** For a line of a log that was read before a secret was known. Unlike in an object, a weak one goes too. */
  lineWithoutSecrets(line: string, namespace = ''): string {
    const secrets = this.of(namespace);
    return secrets.known.mask(secrets.withoutCopies(line));
  }

  /** A program that prints its environment gives away values that came from Secrets, which we never read. */
  learn(variable: Variable | undefined, namespace = ''): void {
    if (!variable || this.learned.size >= MAX_LEARNED) return;
    const [name, value] = variable;
    const keep = (secret: string): string => {
      if (isDistinctive(secret)) this.learned.add(`${namespace}/${this.of(namespace).known.add(secret)}`);
      return MASK;
    };
    if (isSecretSetting(name, value)) keep(value);
    maskShapes(value, keep);
  }

  private of(name: string): NamespaceSecrets {
    let namespace = this.namespaces.get(name);
    if (!namespace) this.namespaces.set(name, (namespace = new NamespaceSecrets()));
    return namespace;
  }

  /** The spec goes first: annotations and the status may repeat its values. */
  private spec(raw: JsonObject): JsonObject {
    const namespace = namespaceOf(raw);
    this.current = raw;
    if (raw.kind === 'Secret') {
      // Only a paste or a dump can hold one. A service account's has the name of its namespace.
      for (const value of secretValues(raw)) if (value !== namespace) this.of(namespace).remember(value);
      delete raw.data;
      delete raw.stringData;
    }
    // Rules read only a ConfigMap's keys, and its values may be large or secret.
    for (const field of raw.kind === 'ConfigMap' ? ['data', 'binaryData'] : []) {
      const entries = Object.entries(objectOf(raw[field]));
      for (const [key, value] of entries) if (isVariable(key, value)) this.named(key, value, namespace);
      if (isObject(raw[field])) raw[field] = Object.fromEntries(entries.map(([key]) => [key, '']));
    }
    distilManagedFields(raw);
    this.walk(raw[specField(raw)], namespace, 1);
    return raw;
  }

  private copies(raw: JsonObject): JsonObject {
    return Object.assign(raw, this.objectWithoutCopies(raw));
  }

  private rest(raw: JsonObject): JsonObject {
    const { [specField(raw)]: _spec, ...others } = raw;
    this.current = raw;
    const namespace = namespaceOf(raw);
    this.walk(others, namespace, 0);
    return Object.assign(
      raw,
      withMaskedStatus(others, (text) => this.clusterText(text, namespace)),
    );
  }

  /** In Kubernetes' own words, "postgres" is the name of something even if it is also a password. */
  private clusterText(text: string, namespace: string): string {
    const plain = text.replace(TERMINAL_CODES, '');
    const masked = this.of(namespace).known.mask(
      plain,
      (secret) => !PLAIN_WORD.test(secret) && !isUsedAsName(secret, plain),
    );
    return hasShapes(masked) ? maskShapes(masked) : masked;
  }

  /** A termination message, or the output of a probe or a hook. An event does not show its pod's spec. */
  private programText(text: string, namespace: string): string {
    const lines = this.lines(text.split('\n'), namespace);
    const isPod = this.current.kind === 'Pod';
    const declared = isPod ? declaredBy(this.current) : JSON.stringify(this.current.involvedObject ?? '');
    const isSuspect = isPod ? namesASecret(declared) : this.of(namespace).takesSecrets;
    return (isSuspect ? maskUnaccounted(lines, () => declared) : lines).join('\n');
  }

  private named(name: string, value: string, namespace: string): string {
    if (this.ordinary.get(value) === name) return value;
    let isOrdinary = true;
    const remember = (secret: string): string => {
      isOrdinary = false;
      return this.of(namespace).remember(secret);
    };
    const isSecret = isSecretSetting(name, value) || looksRandom(name, value);
    // Under a name like `AUTH`, a plain word may be a method, which logs go on to name.
    const isDoubtful = isSecret && PLAIN_WORD.test(value) && !namesTheSecret(name) && !/\w_?auth$/i.test(name);
    if (isDoubtful) return this.of(namespace).known.maskFor(value);
    const mask = isSecret ? remember(value) : undefined;
    // A log may repeat only a part of it: the password of a URL, the token after `Bearer`.
    const masked = hasShapes(value) ? maskShapes(value, remember) : value;
    if (this.ordinary.size >= MAX_ORDINARY) this.ordinary.clear();
    if (isOrdinary && masked === value) this.ordinary.set(value, name);
    return mask ?? masked;
  }

  private walk(value: unknown, namespace: string, depth: number): void {
    if (Array.isArray(value)) {
      if (depth > MAX_DEPTH) value.length = 0;
      value.forEach((item: unknown, index) => {
        if (typeof item !== 'string') this.walk(item, namespace, depth + 1);
        else if (hasLogin(item)) value[index] = maskShapes(item);
      });
    } else if (isObject(value)) {
      for (const key in value) {
        if (key === 'managedFields' || depth > MAX_DEPTH) delete value[key];
        else this.field(value, key, namespace, depth);
      }
    }
  }

  private field(parent: JsonObject, key: string, namespace: string, depth: number): void {
    const value = parent[key];
    if (typeof value === 'string') {
      if (key === 'value' || key === 'default') parent[key] = this.named(nameOfPair(parent), value, namespace);
      // cert-manager's Orders and Challenges put a provider's whole error in `reason`.
      else if (FREE_TEXT_FIELDS.has(key) || (key === 'reason' && value.includes(' '))) {
        const isFromProgram = 'exitCode' in parent || PROGRAM_EVENTS.test(stringOf(parent.reason) ?? '');
        parent[key] = isFromProgram ? this.programText(value, namespace) : this.clusterText(value, namespace);
      } else if (isSecretField(key) && isSecretSetting(key, value)) parent[key] = this.setting(value, namespace);
      else if (key !== 'containerID' && hasLogin(value)) parent[key] = maskShapes(value);
    } else if (key === 'value' && typeof value === 'number' && isSecretName(stringOf(parent.name) ?? '')) {
      // Only a paste has a number here.
      parent[key] = this.named(stringOf(parent.name) ?? '', String(value), namespace);
    } else if ((key === 'command' || key === 'args') && Array.isArray(value)) {
      const command = stringsOf(parent.command);
      const program = command.length > 0 ? command : (stringOf(parent.image) ?? '').split(/[:@]/);
      parent[key] = this.words(key === 'args' ? program : [], value, namespace, depth);
    } else if (SETTINGS_FIELDS.has(key) && isObject(value)) {
      this.settings(value, namespace, depth);
    } else if (LABEL_FIELDS.has(key) && isObject(value)) {
      this.labelsIn(value, namespace, depth);
    } else {
      if (key === 'secretKeyRef' || key === 'secretRef' || key === 'secret') this.of(namespace).takesSecrets = true;
      if (key === 'values' && Array.isArray(value))
        parent[key] = value.map((each: unknown) =>
          typeof each === 'string' ? this.label(stringOf(parent.key) ?? '', each, namespace) : each,
        );
      this.walk(value, namespace, depth + 1);
    }
  }

  /** `lead` is what comes before them on the command line. */
  private words(lead: readonly string[], words: readonly unknown[], namespace: string, depth: number): unknown[] {
    const earlier = [...lead];
    return maskPipes(words, (secret) => this.of(namespace).remember(secret)).map((word) => {
      if (typeof word !== 'string') {
        // Argo's `args` are names with values.
        this.walk(word, namespace, depth + 1);
        return word;
      }
      const masked = this.argument(earlier, word, namespace);
      earlier.push(masked);
      return masked;
    });
  }

  private argument(earlier: readonly string[], word: string, namespace: string): string {
    const flag = earlier.at(-1) ?? '';
    if (isValueOf(flag, word) && isSecretName(flag)) return this.named(flag, word, namespace);
    const [name = '', value = ''] = splitFlag(word) ?? [];
    if (isSecretSetting(name, value)) return `${name}=${this.named(name, value, namespace)}`;
    if (word.startsWith('--')) return this.named('', ` ${word}`, namespace).slice(1);
    // Some flags are secret only for some programs, which a wrapper may start. So it is judged as on a command line.
    const context = earlier.length > MAX_WORDS ? [...earlier.slice(0, 3), ...earlier.slice(3 - MAX_WORDS)] : earlier;
    const start = context.map((each) => (/^[\w./-]{1,60}$/.test(each) ? `${each} ` : '0 ')).join('') || ' ';
    const masked = this.named('', start + word, namespace);
    return masked.startsWith(start) ? masked.slice(start.length) : this.named('', ` ${word}`, namespace).slice(1);
  }

  private settings(settings: JsonObject, namespace: string, depth: number): void {
    for (const [key, value] of Object.entries(settings)) {
      if (COPY_ANNOTATIONS.test(key)) delete settings[key];
      else if (typeof value !== 'string') this.field(settings, key, namespace, depth + 1);
      else if (isSecretSetting(withoutPrefix(key), value)) settings[key] = this.setting(value, namespace);
      else settings[key] = this.text(value, namespace);
    }
  }

  /** `auth-secret: tls-web` names a Secret; remembering it would mask that name in every event. */
  private setting(value: string, namespace: string): string {
    if (passwordLikeness(value) === 'likely') this.of(namespace).remember(value);
    return this.labels.maskFor(value);
  }

  private labelsIn(labels: JsonObject, namespace: string, depth: number): void {
    for (const key in labels) {
      const value = labels[key];
      if (typeof value === 'string') labels[key] = this.label(key, value, namespace);
      else this.field(labels, key, namespace, depth + 1);
    }
  }

  /** A label and a selector of it get the same mask, so that they still match. */
  private label(key: string, value: string, namespace: string): string {
    const isSecret = isSecretLabel(withoutPrefix(key), value) || (value.length >= MIN_TOKEN_LENGTH && hasShapes(value));
    return isSecret ? this.setting(value, namespace) : value;
  }
}

function withoutPrefix(key: string): string {
  return key.slice(key.indexOf('/') + 1);
}

/** A taint's or a toleration's key is no setting's name. */
function nameOfPair(pair: JsonObject): string {
  return stringOf(pair.name) ?? ('effect' in pair || 'operator' in pair ? undefined : stringOf(pair.key)) ?? '';
}

function namespaceOf({ metadata }: JsonObject): string {
  return stringOf(objectOf(metadata).namespace) ?? '';
}

function specField({ kind }: JsonObject): string {
  return kind === 'ControllerRevision' ? 'data' : 'spec';
}

/** A ConfigMap's entry that `envFrom` would make a variable of, and not a file. */
function isVariable(key: string, value: unknown): value is string {
  return typeof value === 'string' && /^[A-Z][A-Z\d_]*$/.test(key);
}

/** Any other field may be a URL with a login, a mount option, or a config file. */
function hasLogin(text: string): boolean {
  return /=|:(?: |\/\/)/.test(text) && hasShapes(text);
}

function secretValues({ data, stringData }: JsonObject): string[] {
  const encoded = stringsOf(Object.values(objectOf(data)));
  const decoded = encoded
    .filter((value) => value.length % 4 === 0 && /^[a-z\d+/]+={0,2}$/i.test(value))
    .map((value) => new TextDecoder().decode(Uint8Array.from(atob(value), (byte) => byte.charCodeAt(0))).trim());
  return [...encoded, ...decoded, ...stringsOf(Object.values(objectOf(stringData)))].filter(couldBeSecret);
}
