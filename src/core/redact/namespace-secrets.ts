import { KnownSecrets, MASK } from './known';

export const PLAIN_WORD = /^[a-z]{1,12}$/;
const OBJECT_NAME = /^[a-z\d.-]+$/;
/** In another variable, a shorter value is more likely a port or a name than the secret again. */
const MIN_COPIED_LENGTH = 8;
const MAX_SEARCHED = 2000;
/** `ledger/…@db` anywhere, and `ledger/…` as a whole value, unless that is how kubectl names an object. */
const LOGIN_PASSWORD =
  /(?<=(?:^|[\s="'(,;])[\w.-]{1,64}[/:])[^\s"']{1,12}(?=@(?!sha\d))|(?<=^(?!(?:pods?|deploy\w*|sts|statefulsets?|svc|services?|jobs?)\/)[\w.-]{1,64}[/:])\S{1,12}$/g;

/** The secrets that one namespace's objects have shown, and the search for their copies in its other objects. */
export class NamespaceSecrets {
  readonly known = new KnownSecrets();
  /** One of its pods takes values from a Secret. */
  takesSecrets = false;
  /** Those that are no name or number by chance, and so are masked in any object that repeats them. */
  private readonly distinctive = new Set<string>();
  /** The others, which are masked only after a user. */
  private readonly weak = new Set<string>();
  /** Texts that were searched, with the result. */
  private readonly searched = new Map<string, string>();

  get count(): number {
    return this.distinctive.size + this.weak.size;
  }

  /** Gives its mask. */
  remember(secret: string): string {
    const mask = this.known.add(secret);
    const secrets = isDistinctive(secret) ? this.distinctive : this.weak;
    if (mask !== MASK && !secrets.has(secret)) {
      secrets.add(secret);
      this.searched.clear();
    }
    return mask;
  }

  withoutCopies(text: string, isMessage = false): string {
    if (text.length < MIN_COPIED_LENGTH) return text;
    let masked = this.searched.get(text);
    if (masked === undefined) {
      if (this.searched.size >= MAX_SEARCHED) this.searched.clear();
      this.searched.set(text, (masked = this.search(text)));
    }
    return isMessage && masked !== text ? this.search(text, (secret) => !isUsedAsName(secret, text)) : masked;
  }

  private search(text: string, counts?: (secret: string) => boolean): string {
    const masked = this.known.mask(text, counts, this.distinctive);
    if (this.weak.size === 0) return masked;
    return masked.replace(LOGIN_PASSWORD, (word) => (this.weak.has(word) ? this.known.maskFor(word) : word));
  }
}

export function isUsedAsName(secret: string, text: string): boolean {
  return OBJECT_NAME.test(secret) && (text.includes(`"${secret}`) || text.includes(`quota: ${secret}`));
}

export function isDistinctive(secret: string): boolean {
  return secret.length >= MIN_COPIED_LENGTH && !PLAIN_WORD.test(secret);
}
