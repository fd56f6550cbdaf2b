// Whether a word is made like a password, wherever it stands.

/** Names whose digits are no sign of a password. */
const TERMS =
  /sha-?\d{1,3}|md5|crc32|utf-?\d\d?(?:mb\d)?|https?-?[123]1?|oauth2?|x-?509|k[38]s|ec2|s3(?![a-z]{2}\d)|route53|v\d{1,2}(?:(?:alpha|beta)\d)?(?![a-z\d])|ipv[46]|(?:tcp|udp)[46]|(?:u?int|float|base|amd|arm|aarch|win|x86_)(?:8|16|32|64)|(?:log|slf|neo|resilience)4j2?|i18n|(?:tls|ssl)v?\d+|(?:aes|rsa|[rhe]s|pkcs|iso)-?\d{1,4}|ed25519|chacha20|poly1305|pbkdf2|argon2|psycopg2|(?:sqlite|urllib|boto|python)3\d{0,2}|(?:java|jdk|php|node|postgres(?:ql)?|mysql|redis|nats|ubuntu|debian)-?\d{1,2}(?!\d)|\d\d-(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-\d{4}|\d{4}-\d\d-\d\d(?:t\d\d)?|0x[\da-f]+/gi;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const HEX = /^(?:[a-z]+[-_])?(?:[\da-f]+|[\dA-F]+)$/;
/** The ending that Kubernetes generates has no vowels. */
const GENERATED_NAME = /^[a-z\d-]+-(?:[bcdfghj-np-tv-xz24-9]{5}|[bcdf4-9]{8,10}|\d{1,2})$/;
const QUANTITY = /^(?:[\d.]+[a-zµ]{1,7})+$/i;
const VERSION = /(?:^|[-_v])\d+\.\d/i;
/** A class, or an id with its type before it. */
const PROGRAM_NAME =
  /(?:Exception|Error|Warning|Handler|Protocol|Factory|Service|Client|Provider|Manager|Filter|Controller|Config(?:uration)?|Impl|Dialect|Driver|Connection|Parser)$|\$\$[A-Z]|^[A-Za-z$]+\$\d+$|^(?:consumer-|producer-|Standard_)|^(?:req|cus|acct|evt|txn|msg|ord|order|org|usr|user|sub|ch|pi)_/;
/** `HikariPool-1` and `worker3`, but not `Liverpool2026`. */
const THREAD_NAME =
  /(?:(?<![A-Za-z])(?:thread|threadpool|pool|worker|exec|executor|consumer|producer|listener|task|timer|job)|Thread|Threadpool|Pool|Worker|Exec|Executor|Loop|Group|Consumer|Producer|Listener|Container|Task|Timer|Job)[-_#]?\d[^!%^&*]*$/;
/** With its count of parameters, as `Llama-2-7b-chat`. */
const MODEL_NAME = /^(?:[a-z-]+\/)?[a-z]{3,}[\d.]*(?:-[a-z\d.]{1,10})*-(?:\dx)?[\d.]{1,4}b(?:-[a-z\d.]{1,10})*$/i;
/** A host, a file or a qualified name. */
const DOTTED_NAME = /^(?:(?!.*[A-Z].*\.\d+$)[a-z][a-z\d_-]*\.[\w.$#-]+|[\w.$#-]+\.(?:[a-z][a-z\d]{0,4}|[A-Za-z_]+))$/;
const NAMES = [VERSION, DOTTED_NAME, PROGRAM_NAME, THREAD_NAME, MODEL_NAME, GENERATED_NAME];
const SHORT_WORD = /^(?:to|of|is|id|on|in|by|as|at|or|no|up|db|io|ip|os|https?|ssl|tls|sql|xml|dns|tcp|jdbc|grpc)$/i;
/** Pairs of letters that words do not have. */
const UNSPOKEN = /q[^ul]|[jvz][^aeiouy]|[^aeiounr][qxz]|[^aeiouy]{5}/i;

/** `likely` is masked anywhere. `possible` is as often a name, so it needs a line that is about a login. */
export type Likeness = 'likely' | 'possible' | undefined;

export function passwordLikeness(word: string): Likeness {
  if (word.length < 6 || word.length > 500 || !/[A-Za-z]/.test(word) || UUID.test(word) || HEX.test(word)) return;
  if (NAMES.some((name) => name.test(word))) return;
  if (isRandom(word)) return 'likely';
  const rest = word.replace(TERMS, '').replace(/%[\dA-F]{2}/g, '-');
  const hasBothCases = /[A-Z]/.test(word) && /[a-z]/.test(rest);
  if (!/\d/.test(rest)) {
    if (hasBothCases && word.length >= 8 && /[a-z][!@$^*+~]/i.test(word)) return 'possible';
    return /^(?:[A-Z][a-z]{2,}[-_]){2,}[A-Z][a-z]{2,}$/.test(word) && !/^X-|Control|Content/.test(word)
      ? 'possible'
      : undefined;
  }
  if (QUANTITY.test(word) && word.split(/\d+/).length < 5 && !/[a-z][A-Z][a-z]/.test(word)) return;
  if (/^[A-Z\d_-]+$/.test(word)) return digitRuns(rest) >= 3 && !/[_-]/.test(word) ? 'possible' : undefined;
  if (!/[a-z]{2}/i.test(rest) || /^[A-Za-z]+[-_]\d{1,2}$/.test(word)) return;
  const hasSymbol = /[a-z\d][!@#$%^*+~&?]/i.test(rest);
  const callsItselfOne = /^(?=.*(?:p[a4][s5]{2}|s[e3]cr[e3]t|changeme))[a-z\d]+$/.test(word);
  if (word.length >= 8 && (hasBothCases || hasSymbol || callsItselfOne)) return 'likely';
  return /\d{3}|[a-z]\d+[a-z]|[a-z]{5}\d/i.test(rest) ? 'possible' : undefined;
}

/** What a generator makes: few of its runs of letters can be spoken, as those of `camelCase` can. */
export function isRandom(word: string): boolean {
  if (word.length < 10 || !/[a-z]/.test(word)) return false;
  const rest = word.replace(TERMS, '-');
  if (!/[A-Z]/.test(word)) return /^[a-z\d]{12,}$/.test(word) && digitRuns(rest) >= 3;
  const runs = rest.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  const odd = runs.filter(
    (run) => !SHORT_WORD.test(run) && (run.length < 3 || !/[aeiouy]/i.test(run) || UNSPOKEN.test(run)),
  );
  return odd.length >= 4 && odd.join('').length > word.length * 0.45;
}

function digitRuns(word: string): number {
  return word.match(/\d+/g)?.length ?? 0;
}

/** A generated password may have in it the very marks that part words. */
export function isRandomWithMarks(token: string): boolean {
  if (
    !/[,;:=|<>()[\]{}]/.test(token) ||
    !/[!@#$%^&*?~+]/.test(token) ||
    /[a-z]{6}|\d{5}|redacted|\d[.:]\d+[.:]\d/.test(token)
  )
    return false;
  const letters = token.replace(/[^a-z\d]/gi, '');
  return (
    letters.length > token.length / 2 &&
    /[a-z]/.test(token) &&
    /[A-Z]/.test(token) &&
    !/[A-Z][a-z]{4}/.test(token) &&
    isRandom(letters)
  );
}
