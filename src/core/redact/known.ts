/** Shorter values would match all over a log. */
const MIN_LENGTH = 4;
/** Shorter base64 turns up by chance. */
const MIN_ENCODED_LENGTH = 7;
/** Of a longer secret, this much is enough to know it in another encoding. */
const MAX_ENCODED_LENGTH = 300;
/** A line of a value of several is remembered by itself from this length. */
const MIN_LINE_LENGTH = 16;
const MAX_SECRETS = 10_000;
const BASE64_RUN = /[\w+/-]{7,}(?:={1,2}|(?:%3D){1,2})?/gi;
const ESCAPES = /[%\\+&]/;
const ENTITIES: Partial<Record<string, string>> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };

export const MASK = '[redacted]';

interface Known {
  secret: string;
  mask: string;
  /** What the base64 of any text that has the secret in it must show. */
  base64: string[];
  /** For a secret with characters that a URL, JSON or a shell would escape. */
  escaped?: RegExp;
  /** For a secret that is an ordinary word or a short number. */
  alone?: RegExp;
}

/** The secret values of one namespace, to be found again in text: as they are, escaped, or inside base64. */
export class KnownSecrets {
  private readonly known = new Map<string, Known>();
  private readonly masks = new Map<string, string>();

  /** Masks are numbered, so that a changed password still shows as a change. A hash could be guessed. */
  maskFor(value: string): string {
    const mask = this.known.get(value)?.mask ?? this.masks.get(value);
    if (mask || this.masks.size >= MAX_SECRETS) return mask ?? MASK;
    const numbered = `[redacted-${this.masks.size + 1}]`;
    this.masks.set(value, numbered);
    return numbered;
  }

  /** Gives its mask, and looks for it from now on. */
  add(secret: string, mask = this.maskFor(secret)): string {
    if (this.known.has(secret) || this.known.size >= MAX_SECRETS) return mask;
    const lines = secret.split('\n', 200).filter(({ length }) => length >= MIN_LINE_LENGTH);
    const forms = [secret.trim(), urlDecoded(secret), ...lines.map((line) => line.trim())];
    for (const form of [secret, ...forms.filter((each) => !each.startsWith('-----'))]) {
      if (!this.known.has(form))
        this.known.set(form, {
          secret: form,
          mask,
          base64: base64Forms(form),
          escaped: escapedForms(form),
          alone: standingAlone(form),
        });
    }
    return mask;
  }

  /** `counts` may spare a secret where it stands as it is. With `only`, no others are looked for. */
  mask(text: string, counts: (secret: string) => boolean = () => true, only?: ReadonlySet<string>): string {
    if (text.length < MIN_LENGTH) return text;
    let mayEscape: boolean | undefined;
    const plain: Known[] = [];
    const encoded: Known[] = [];
    for (const key of only ?? this.known.keys()) {
      const each = this.known.get(key);
      if (!each) continue;
      const { secret, base64, escaped } = each;
      if (secret.length < MIN_LENGTH || secret.length > text.length + 1) continue;
      if (
        (text.includes(secret) || (escaped && (mayEscape ??= ESCAPES.test(text)) && text.search(escaped) >= 0)) &&
        counts(secret)
      )
        plain.push(each);
      if (base64.some((form) => text.includes(form))) encoded.push(each);
    }
    if (plain.length + encoded.length === 0) return text;
    // Longest first, or a secret that starts with another would keep its tail.
    plain.sort((a, b) => b.secret.length - a.secret.length);
    const masked = plain.reduce(
      (result, { secret, escaped, alone, mask }) => result.replaceAll(alone ?? escaped ?? secret, mask),
      text,
    );
    if (encoded.length === 0) return masked;
    return masked.replace(
      BASE64_RUN,
      (run) => encoded.find(({ base64 }) => base64.some((form) => run.includes(form)))?.mask ?? run,
    );
  }
}

/** The password `postgres` is not what `postgresql`, `postgres-0`, `postgres:5432` or `user "postgres"` show. */
function standingAlone(secret: string): RegExp | undefined {
  if (!/^(?:[a-z]{1,12}|\d{1,6})$/.test(secret)) return undefined;
  // These are in the very errors that a wrong password brings, so only a login's place gives them away.
  if (/^(?:pass(?:word)?|secret|token)$/.test(secret)) return new RegExp(`(?<=\\w[:/])${secret}(?![\\w/.-])`, 'g');
  const name = String.raw`(?:[Uu]ser(?:name)?|role|database|host)[ =]\\?["']?`;
  return new RegExp(String.raw`(?<![a-z.-]|\d:?(?=\d)|${name})${secret}(?![a-z\d]|[./-]\w|:[\d/])`, 'g');
}

function urlDecoded(secret: string): string {
  try {
    return decodeURIComponent(secret);
  } catch {
    return secret;
  }
}

function utf8(text: string): number[] {
  return [...new TextEncoder().encode(text)];
}

/** A secret may start at any of three places in a group of base64. The characters at its edges depend on its neighbours. */
function base64Forms(secret: string): string[] {
  const bytes = String.fromCharCode(...utf8(secret.slice(0, MAX_ENCODED_LENGTH)));
  const cores = [0, 1, 2].map((shift) =>
    btoa('\0'.repeat(shift) + bytes).slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
  );
  const whole = bytes.length < MIN_ENCODED_LENGTH && bytes.length >= MIN_LENGTH ? [btoa(bytes)] : [];
  const forms = [...cores, ...whole].filter(({ length }) => length >= MIN_ENCODED_LENGTH);
  return [...new Set([...forms, ...forms.map((form) => form.replaceAll('+', '-').replaceAll('/', '_'))])];
}

/** Encoders differ in which characters they escape, so each may stand either way. */
function escapedForms(secret: string): RegExp | undefined {
  if (secret.length > MAX_ENCODED_LENGTH || !/[^\w.-]/.test(secret)) return undefined;
  const hex = (value: number, digits: number): string =>
    value
      .toString(16)
      .padStart(digits, '0')
      .replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
  const pattern = secret.replace(/[^\w-]/gu, (mark) => {
    const units = mark.split('').map((unit) => unit.charCodeAt(0));
    const forms = [
      utf8(mark)
        .map((byte) => `%(?:25)?${hex(byte, 2)}`)
        .join(''),
      units.map((unit) => `\\\\u${hex(unit, 4)}`).join(''),
      ENTITIES[mark] && `&(?:${ENTITIES[mark]}|#${units[0]});`,
      mark === ' ' && '\\+',
      mark === '\n' && '\\\\n',
      `\\\\?${units.map((unit) => `\\u${unit.toString(16).padStart(4, '0')}`).join('')}`,
    ];
    // A run of backslashes could be split in many ways.
    return mark === '\\' ? '(?:%(?:25)?5[cC]|\\\\{1,2})' : `(?:${forms.filter(Boolean).join('|')})`;
  });
  return /\\{4}/.test(secret) ? undefined : new RegExp(pattern, 'g');
}
