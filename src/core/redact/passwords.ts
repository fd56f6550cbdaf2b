// Passwords that a log prints with no name before them. They are told from evidence by their make-up and their place.

/** Names whose digits are no sign of a password. */
const TERMS =
  /sha-?\d{1,3}|md5|crc32|utf-?\d\d?(?:mb\d)?|https?-?[123]1?|oauth2?|x-?509|k[38]s|ec2|s3(?![a-z]{2}\d)|route53|v\d{1,2}(?:(?:alpha|beta)\d)?(?![a-z\d])|ipv[46]|(?:tcp|udp)[46]|(?:u?int|float|base|amd|arm|aarch|win|x86_)(?:8|16|32|64)|(?:log|slf|neo|resilience)4j2?|i18n|(?:tls|ssl)v?\d+|(?:aes|rsa|[rhe]s|pkcs|iso)-?\d{1,4}|ed25519|pbkdf2|argon2|psycopg2|(?:sqlite|urllib|boto|python)3\d{0,2}|(?:java|jdk|php|node|postgres(?:ql)?|mysql|redis|nats|ubuntu|debian)-?\d{1,2}(?!\d)|\d\d-(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-\d{4}|\d{4}-\d\d-\d\d(?:t\d\d)?|0x[\da-f]+/gi;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const HEX = /^(?:[a-z]+[-_])?(?:[\da-f]+|[\dA-F]+)$/;
/** The ending that Kubernetes generates has no vowels. */
const GENERATED_NAME = /^[a-z\d-]+-(?:[bcdfghj-np-tv-xz24-9]{5}|[bcdf4-9]{8,10}|\d{1,2})$/;
const QUANTITY = /^(?:[\d.]+[a-zµ]{1,7})+$/i;
const VERSION = /(?:^|[-_v])\d+\.\d/i;
/** A class, a thread, or an id with its type before it. */
const PROGRAM_NAME =
  /(?:Exception|Error|Warning|Handler|Protocol|Factory|Service|Client|Provider|Manager|Filter|Controller|Config(?:uration)?|Impl|Dialect|Driver|Connection|Parser)$|\$\$[A-Z]|^[A-Za-z$]+\$\d+$|^(?:consumer-|producer-|Standard_)|(?:[Tt]hread|[Pp]ool|[Ww]orker|[Ee]xec(?:utor)?|Loop|Group|[Cc]onsumer|[Pp]roducer|[Ll]istener|Container|[Tt]ask|[Tt]imer|[Jj]ob)[-_#]?\d|^(?:req|cus|acct|evt|txn|msg|ord|order|org|usr|user|sub|ch|pi)_/;
/** A host, a file or a qualified name. */
const DOTTED_NAME = /^(?:(?!.*[A-Z].*\.\d+$)[a-z][a-z\d_-]*\.[\w.$#-]+|[\w.$#-]+\.(?:[a-z][a-z\d]{0,4}|[A-Za-z_]+))$/;
const SHORT_WORD = /^(?:to|of|is|id|on|in|by|as|at|or|no|up|db|io|ip|os|https?|ssl|tls|sql|xml|dns|tcp|jdbc|grpc)$/i;
/** Pairs of letters that words do not have. */
const UNSPOKEN = /q[^ul]|[jvz][^aeiouy]|[^aeiounr][qxz]|[^aeiouy]{5}/i;

/** `likely` is masked anywhere. `possible` is as often a name, so it needs a line that is about a login. */
export type Likeness = 'likely' | 'possible' | undefined;

export function passwordLikeness(word: string): Likeness {
  if (word.length < 6 || word.length > 500 || !/[A-Za-z]/.test(word) || UUID.test(word) || HEX.test(word)) return;
  if (VERSION.test(word) || DOTTED_NAME.test(word) || PROGRAM_NAME.test(word) || GENERATED_NAME.test(word)) return;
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
function isRandom(word: string): boolean {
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
function isRandomWithMarks(token: string): boolean {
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

/** URLs, whose logins the shapes have seen to, ARNs, checksums and escapes. */
const NOT_WORDS =
  /\b(?:[a-z][a-z\d+.-]{0,20}:\/\/|arn:|h1:|sha(?:256|384|512)-)[^\s"']*|\\(?:x[\da-f]{2}|u[\da-f]{4}|[nrt])/g;
const CANDIDATE = /[^\s"'`,;:=|\\<>()[\]{}]{6,}/g;
const STACK_FRAME = /^\s+(?:at |from \S+:\d|File "|\/\S+:\d)/;
const ABOUT_A_LOGIN =
  /auth(?:n|enticat|ori[sz]|\b)|log(?:ging|ged)?[ -]?[io]n\b|sign(?:ing|ed)?[ -]?in\b|pass(?:w|phrase|\b)|credential|\bcreds\b|denied|token|secret|api.?key/i;
const ABOUT_A_REFUSAL = /connect|refused|rejected|invalid/i;
/** What is called an id or a version is one, however it looks. */
const AFTER_ID_LABEL =
  /(?:(?:\b|_|(?<=[a-z])(?=[A-Z]))(?:[Ii][Dd]s?|[Uu]u?id|U?UID|[Tt]race|[Ss]pan|[Rr]equest|req|[Cc]ommit|[Rr]evision|[Vv]ersion|[Bb]uild|[Rr]elease|[Tt]ag|[Ii]mage|[Hh]ash|[Dd]igest|[Cc]hecksum|[Ff]ingerprint|SHA256|sha\d+|[Ee][Tt]ag|kid|[Ss]erial|[Tt]hread|[Cc]lass|[Ll]ogger|[Bb]ean|[Tt]able|[Cc]olumn|[Ii]ndex|[Mm]igration|[Tt]opic|[Qq]ueue|[Bb]ucket|[Oo]rder|[Tt]ransaction|[Hh]ost(?:name)?|[Pp]od|[Nn]ode|[Dd]atabase|[Uu]ser(?:name)?|[Rr]ole|[Ff]ile|[Mm]odule|[Ss]ymbol|named|port))(?:\\?["'])?(?: ?[=:] ?| )(?:Some\()?\\?["'[#]?$/;
const AFTER_NAME_LABEL =
  /\b(?:as|to|at|on|in|from|via|lookup|server|service|account|client|tenant|realm|db|name|namespace|container|cluster|region|secret|configmap|code|error|status)(?:\\?["'])?(?: ?[=:] ?| )\\?["'[]?$/i;
/** `as ledger/…`, `login ledger:…`: whatever follows the user is the password. */
const AFTER_USER =
  /\b(?:as|login|credentials?|creds)[ =:]{1,2}["'(]?(?!(?:system|application|text|image|multipart|linux|pod|deploy(?:ment)?|service|node)[/:])[\w.@-]{1,64}[/:]$/i;
/** `password is …`, `with token …`. */
const AFTER_SECRET_LABEL = /\b(?:pass(?:word|phrase)|token|api.?key|credentials?)(?: is| was)? ["'(]?$/i;
const PASSPHRASE = /^(?:[a-z]{4,}-){2,}\d+$|^(?:[a-z]{4,}-){3,}[a-z]{4,}$/;
const HOST_AFTER_PASSWORD = /(?<=.)@(?:[a-z][a-z.-]*[a-z\d.-]{0,3}|[\w-]+(?:\.[\w-]+)+|[a-z\d]+-[a-z\d-]+)(?:\/.*)?$/;

/** The words of a line that may be passwords. Those that the program's own objects hold are still among them. */
export function passwordLikeWords(text: string): string[] {
  if (STACK_FRAME.test(text)) return [];
  const line = text.replace(NOT_WORDS, ' ');
  const found = (line.match(/[^\s"']{12,}/g) ?? [])
    .map((token) => token.replace(/^(?:[a-z_]+=|[([])|[)\].,]{1,3}$/g, ''))
    .filter(isRandomWithMarks);
  const isAboutLogin = ABOUT_A_LOGIN.test(line);
  for (const { 0: candidate, index } of line.matchAll(CANDIDATE)) {
    if (/^[A-Z]?[a-z_.]*$|^[\d.TZ+/-]*$/.test(candidate)) continue;
    const end = index + candidate.length;
    // A function, or a host or a file with its port or line.
    if (/^(?:\(|:\d)/.test(line.slice(end, end + 2))) continue;
    const [user = ''] = /^[a-z][\w-]*\//i.exec(candidate) ?? [];
    const start = index + (isRandom(candidate) && /[A-Z]/.test(user) ? 0 : user.length);
    const word = line.slice(start, end).replace(/\.+$/, '');
    const host = HOST_AFTER_PASSWORD.exec(word);
    const isAtHost = host && (start > index || line[start - 1] === ':');
    const password = isAtHost ? word.slice(0, host.index) : word;
    if (isPassword(password, line.slice(Math.max(0, start - 90), start), isAboutLogin)) found.push(password);
  }
  return found;
}

function isPassword(word: string, before: string, isAboutLogin: boolean): boolean {
  if (
    /^[-.~]?\/|^\.\.|^--?[a-z][a-z\d.-]*$|^-[DX][a-z]|\/.*\.[a-z]|\.[a-z]+\/|@[\w-]+\.[a-z]|\w@[\da-f]{6,8}$|^(?:root|admin)@|^\d+[A-Za-z]{0,2}\/(?:[A-Za-z]+|\d+[A-Za-z]{0,2})$/.test(
      word,
    )
  ) {
    // A path, a flag, a mail address or a Java object. Base64 may start with a slash too.
    return /^\/[\w+/]{19,}$/.test(word) && isRandom(word);
  }
  if (AFTER_USER.test(before)) return word.length >= 6 && !VERSION.test(word);
  if (isAboutLogin && /\b(?:using|with) ["']?$/.test(before) && PASSPHRASE.test(word)) return true;
  if (AFTER_SECRET_LABEL.test(before) && /^[\da-f-]{16,}$|^[a-z]+(?:-[a-z]+){3,}$/i.test(word)) return true;
  // `group/version/name` is a path.
  const likeness = word.includes('/') && !/[A-Z]/.test(word) ? undefined : passwordLikeness(word);
  if (!likeness || AFTER_ID_LABEL.test(before)) return false;
  if (likeness === 'likely') return true;
  // Hosts have hyphens more often than passwords do, and lines about connections are full of hosts.
  const isSuspect =
    isAboutLogin ||
    /\b(?:using|with|tried) ["']?$/.test(before) ||
    (!/[-_]/.test(word) && ABOUT_A_REFUSAL.test(before));
  return isSuspect && !AFTER_NAME_LABEL.test(before);
}

/** Those that follow a user, as in `as ledger/Mango-Harbor-9921`, and so are passwords whoever wrote the line. */
export function loginPasswords(line: string): string[] {
  if (!/\b(?:as|login|cred\w*)[ =:]{1,2}[^\s/:]{1,66}[/:]/i.test(line)) return [];
  return passwordLikeWords(line).filter(
    (word) => passwordLikeness(word) === 'likely' && AFTER_USER.test(line.slice(0, line.indexOf(word)).slice(-90)),
  );
}
