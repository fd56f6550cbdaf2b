// Passwords that a log prints with no name before them. They are told from evidence by their place in the line.
import { isRandom, isRandomWithMarks, passwordLikeness } from './passwords';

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
/** A crash is explained by the name of what a program lacks or does not know. */
const AFTER_CODE_LABEL =
  /(?:KeyError:|\b(?:import name|attribute|property|reading|method|function|field|argument|model|architectures?|cipher|algorithm|option|authority|(?:time ?)?zone|relation))[ =:]{1,2}\[?\\?["'`]?(?:[\w-]+\/)?$/i;
const BEFORE_CODE_VERDICT = /^\\?["'`]?\]? (?:is|are) not (?:defined|supported|a function|a local folder)/;
/** In an error that is not about a login, `address1Line` is from the code. */
const IDENTIFIER = /^(?:[a-z]+_)*[A-Za-z][a-z]*(?:\d{0,2}[A-Z][a-z]*)+$/;
const ABOUT_CODE = /\w(?:Error|Exception)\b|\bpanic:|\b[Uu]n(?:supported|recognized|defined)\b/;
/** Where resolvers and sockets name the host that they could not reach. */
const HOST =
  /(?<=(?:\bE(?:NOTFOUND|AI_AGAIN|CONNREFUSED|CONNRESET|TIMEDOUT|HOSTUNREACH)|UnknownHost\w{0,9}|\b(?:host ?name|host|lookup|resolv(?:e|ing)|bad address|connect(?:ing|ion)? to|dial tcp)):? \\?["'[]?)[a-z][\w.-]{0,252}(?![^\s"'\\:,;)\]])|(?<![^\s"'])[a-z][\w.-]{0,252}(?=: (?:Name or service|Name does not|nodename nor|Temporary failure in name|no such host))/gi;
/** `as ledger/…`, `login ledger:…`: all that follows the user is the password, whatever marks it has. */
const LOGIN =
  /\b(?:as|login|credentials?|creds)[ =:]{1,2}["'(]?(?!(?:system|application|text|image|multipart|linux|pod|deploy(?:ment)?|service|node)[/:])[a-z][\w.@-]{0,63}([/:])(?!\[redacted)([^\s"']{6,200})/gi;
const AFTER_PASSWORD = /[,;&]\w+=.*|[.,;:\\]+$|(?<!\(.*)\)[.,;:]*$|(?<!\[.*)\][.,;:]*$/;
/** `treated as Europe/Berlin`. */
const NAMES_NO_USER =
  /\b(?:treat|pars|interpret|unmarshal|decod|detect|sav|stor|tagg|mount|expos|known|such|same)[a-z]* (?:\S+ )?$/i;
/** A path, a file, a version or a port. */
const NO_PASSWORD =
  /^\.{0,2}\/|^[a-z\d_.-]*\/[a-z\d_./-]*$|^[\w/-]+\.[a-z]{2,4}$|^(?:[a-z-]+-)?v?\d+(?:\.\d|alpha|beta)|^\d{1,5}[/:]/;
/** A path, a flag, a mail address, a Java object or a ratio. */
const NO_WORD =
  /^[-.~]?\/|^\.\.|^--?[a-z][a-z\d.-]*$|^-[DX][a-z]|\/.*\.[a-z]|\.[a-z]+\/|@[\w-]+\.[a-z]|(?:\.\w+@|\w@(?!\d+$))[\da-f]{6,8}$|^(?:root|admin)@(?!\d+!?$)|^\d+[A-Za-z]{0,2}\/(?:[A-Za-z]+|\d+[A-Za-z]{0,2})$/;
/** `password is …`, `with token …`. */
const AFTER_SECRET_LABEL =
  /\b(?:pass(?:word|phrase)|token|api.?key|(?:rejected|invalid) key|credentials?)(?: is| was)? ["'(]?$/i;
const PASSPHRASE = /^(?:[a-z]{4,}-){2,}\d+$|^(?:[a-z]{4,}-){3,}[a-z]{4,}$/;
const HOST_AFTER_PASSWORD =
  /(?<=.)@(?:[a-z][a-z.-]*[a-z\d.-]{0,3}|[\w.-]+\.[a-z]+|\d+(?:\.\d+){3}|[a-z\d]+-[a-z\d-]+)(?::\d+)?(?:\/.*)?$/;

/** The words of a line that may be passwords. Those that the program's own objects hold are still among them. */
export function passwordLikeWords(text: string): string[] {
  const logins = loginPasswords(text);
  if (STACK_FRAME.test(text)) return logins;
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
    const before = line.slice(Math.max(0, start - 90), start);
    if (isPassword(password, before, isAboutLogin) && !isFromCode(password, before, line.slice(end), isAboutLogin))
      found.push(password);
  }
  return [...logins, ...found];
}

function isPassword(word: string, before: string, isAboutLogin: boolean): boolean {
  // Base64 may start with a slash, as a path does.
  if (NO_WORD.test(word)) return /^\/[\w+/]{19,}$/.test(word) && isRandom(word);
  if (isAboutLogin && /\b(?:using|with) ["']?$/.test(before) && PASSPHRASE.test(word)) return true;
  if (AFTER_SECRET_LABEL.test(before) && /^[\da-f-]{16,}$|^[a-z]+(?:-[a-z]+){3,}$/i.test(word)) return true;
  // `group/version/name` is a path.
  const likeness = word.includes('/') && !/[A-Z]/.test(word) ? undefined : passwordLikeness(word);
  if (!likeness || AFTER_ID_LABEL.test(before)) return false;
  if (likeness === 'likely') return true;
  // Hosts have hyphens or numbers like `01` more often than passwords do, and lines about connections are full of hosts.
  const isSuspect =
    isAboutLogin ||
    /\b(?:using|with|tried) ["']?$/.test(before) ||
    (!/[-_]|[a-z]0\d$/.test(word) && ABOUT_A_REFUSAL.test(before));
  return isSuspect && !AFTER_NAME_LABEL.test(before);
}

function isFromCode(word: string, before: string, after: string, isAboutLogin: boolean): boolean {
  if (!/^[\w./-]+$/.test(word) || (word.length >= 20 && isRandom(word))) return false;
  if (AFTER_CODE_LABEL.test(before)) return !/\b(?:pass\w*|secret|token) \w+\W+$/i.test(before);
  if (BEFORE_CODE_VERDICT.test(after)) return true;
  return !isAboutLogin && IDENTIFIER.test(word) && !isRandom(word) && ABOUT_CODE.test(before);
}

/** Those that follow a user, as in `as ledger/Mango-Harbor-9921`, and so are passwords whoever wrote the line. */
export function loginPasswords(text: string): string[] {
  if (text.search(LOGIN) < 0) return [];
  const line = text.replace(NOT_WORDS, ' ');
  return [...line.matchAll(LOGIN)].flatMap(({ 0: login, 1: separator, 2: rest = '', index }) => {
    const word = rest.replace(AFTER_PASSWORD, '').replace(HOST_AFTER_PASSWORD, '');
    if (word.length < 4 || NO_PASSWORD.test(word)) return [];
    if (passwordLikeness(word) === 'likely') return word;
    if (NAMES_NO_USER.test(line.slice(Math.max(0, index - 90), index))) return [];
    const isPlain = /^[A-Z]?[a-z_.]+$|^[A-Z_]+$/.test(word);
    // `login error:timeout` and `login id:482913` are fields.
    if (separator === ':') return isPlain || AFTER_ID_LABEL.test(login.slice(0, -rest.length)) ? [] : word;
    return !isPlain || ABOUT_A_LOGIN.test(line) || ABOUT_A_REFUSAL.test(line) ? word : [];
  });
}

/** The hosts that a line names as such. */
export function hostsIn(line: string): string[] {
  return (line.match(HOST) ?? []).map((host) => host.replace(/\.+$/, ''));
}
