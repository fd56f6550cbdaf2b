// What a secret looks like in a text. Every quantifier that could backtrack is bounded.
import { withoutEchoes } from './echoes';
import { MASK } from './known';
import { couldBeSecret, isSecretSetting, namesTheSecret, SECRET_WORD_PART } from './names';
import { remembered } from './remembered';

/** JSON may escape a slash. */
const SLASHES = String.raw`:\\{0,3}\/\\{0,3}\/`;
/** A database's URL has no `@` in its path, so digits and a slash before one start a password. */
const IN_DATABASE_URL = String.raw`(?<=(?:postgres|sql|maria|mongo|redis|amqp|nats|smtp)[\w+]{0,20}${SLASHES}[^\s/]{1,210}\/)`;
const PORT = String.raw`\d{1,5}(?:[?,']|\\{0,3}\/(?![^\s?/]{0,100}@[\w.-]{1,253}:\d{2,5}\b|${IN_DATABASE_URL}[^\s?,;"']{0,100}@))`;
/** It follows a repository's path. Anywhere else, `main` or `v2.db` is a host. */
const GIT_REF = String.raw`(?:v\d+(?:\.\d|\s|$)|(?:main|master)(?:[#\s]|$))(?<=(?:https?|ssh|git):\S{1,400}@[\w.:-]{1,253}\\{0,3}\/[^\s@]{1,200}@[^@]{1,20})`;
/**
 * The user may be a mail address, and the host a variable, or left out for a socket. A password may hold `@` and `/`,
 * so it ends at the last `@` that is not in the query, in the next URL or before a digest or a Git ref.
 */
const URL_PASSWORD = new RegExp(
  String.raw`(${SLASHES}[^\s:/@]{0,200}(?:@[\w.-]{1,100})?:)(?!${PORT})` +
    String.raw`((?:(?!${SLASHES})[^\s"'@]|\b'\b){0,600}(?:@(?:(?![?&;]\w{1,40}=|${SLASHES})[^\s"'@]){0,200}){0,4})` +
    String.raw`(?=@(?!sha\d+:|${GIT_REF})(?:[\w[]|\$[({A-Z]|\\{0,3}\/))`,
  'g',
);

/** A command goes on after a backslash, and after a pipe. In JSON its line breaks and quotes are escaped. */
const GAP = String.raw`(?:\s|\\{1,3}[\nn]){0,60}`;
const QUOTE = String.raw`(?:\\{0,3}["'])?`;
const MAX_PIPE_LINES = 6;
const READS_A_PASSWORD =
  /-(?:password|passwd|pass|token|secret|key)-stdin|--with-token|--passphrase-fd|-pass(?:in)? stdin|\b(?:sudo -S|chpasswd|s?m?b?passwd|htpasswd|kinit|cryptsetup)\b|(?<![/.-])\blogin(?:\s|$)/;
const PIPED_PASSWORD = new RegExp(
  String.raw`((?:\b|\\n)(?:echo|printf)(?: -[neE]{1,2})?(?: ${QUOTE}%s(?:\\{1,2}n)?${QUOTE})? ${QUOTE})` +
    String.raw`((?<=")[^"\n]{1,500}?|(?<=')[^'\n]{1,500}?|(?!\\{1,3}["'])[^\s"'|]{1,500}?)` +
    String.raw`(?=${QUOTE}${GAP}\|(?:\s{0,60}(?:[^\n|;&]|\\\n){1,80}\|)?(?:[ \t]{0,20}\n)?(?:[^\n|;&]|\\\n){0,300}?(?:${READS_A_PASSWORD.source}))`,
  'g',
);

/** Each has two groups: what stays, and the secret after it. */
const SHAPES: readonly RegExp[] = [
  /()(-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!----)){0,20000}(?:-----END [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----)?)/g,
  // The same in base64, as a kubeconfig or a Secret has it.
  /()(\bLS0tLS1CRUdJTi[\w+/]{0,30}(?:UklWQVRFIEtF|SVZBVEUgS0VZ|VkFURSBLRVk)[\w+/]{0,20000}={0,2})/g,
  URL_PASSWORD,
  // The same, cut short before its `@`.
  /([a-z]:\/\/[\w.-]{0,100}:)(?![\d$<{%])([^\s"'@/]{1,200}?)(?=(?:…|\.{3})(?![^\s"']{0,200}@))/g,
  // An API key as the whole path below a version. An object's id has its kind before it.
  /(https?:\/\/[\w.-]{1,253}\/v\d{1,2}\/)((?=[\w-]{0,100}\d)[\w-]{32,100})(?![\w/.-])/g,
  // Oracle's `user/password@host:port`.
  /((?:^|[\s="'])\w{1,64}\/)([^\s"'/]{4,200})(?=@(?:\/\/[\w.-]|(?!sha\d)[\w.-]{1,253}:\d{2,5}\b))/g,
  /((?:^|[\s=])[\w.-]{1,64}:)([^\s:/@]{1,200})(?=@(?!sha\d)[\w.-]{1,253}:\d{2,5}\b)/g,
  /(\bjdbc:oracle:\w{1,10}:\w{1,64}\/)([^\s@]{1,200})(?=@)/g,
  /(:\\{0,3}\/\\{0,3}\/)([^\s:/@]{10,500})(?=@(?![\w.-]{1,100}:\[redacted))/g,
  /((?:^|\s)(?:-u ?|--user[ =])["']?[A-Za-z][^\s:]{0,100}:)(?!\d+\b)([^\s"']{1,200})/g,
  /(\b(?:mysql|mariadb)\w{0,10}(?: [^\n|;&]{0,300}?)? -p["']?)([^\s"']{1,200})/g,
  /(\b(?:redis|valkey)-cli(?: [^\n|;&]{0,300}?)? -a ["']?)([^\s"']{1,200})/g,
  /(\b(?:sshpass -p ?|(?:sqlcmd|bcp)(?: [^\n|;&]{0,300}?)? -P ?|ldap[a-z]{3,6}(?: [^\n|;&]{0,300}?)? -w )["']?)([^\s"']{1,200})/g,
  /(\b(?:docker|podman|buildah|skopeo|crane|registry|oc|az) login(?: [^\n|;&]{0,300}?)? -p ["']?)([^\s"']{1,200})/g,
  /(\brabbitmqctl (?:add_user|change_password) \S{1,100} ["']?)([^\s"']{1,200})/g,
  /(\b(?:(?:user|role) \S{1,100} (?:[a-z]{1,12} ){0,6}password|identified (?:with \w{1,40} )?by) \\?')([^'\\\n]{1,200})/gi,
  /(\b(?:using|with) (?:the )?password ["']?)((?=[^\s"']{0,100}\d)[^\s"']{4,200})/gi,
  /((?:^|\n)[ \t]{0,20}(?:requirepass|masterauth) ["']?)([^\s"']{1,200})/g,
  /()(\$(?:2[aby]\$\d\d|apr1|[56])\$[\w./$]{20,120})/g,
  /(\/(?:web)?hooks\/|[?&]code=)((?=[\w%=-]{0,100}\d)[\w%=-]{24,200})/g,
  /(\b[\w.-]{1,64}:)((?!\/\/)[^\s:]{1,200})(?=@(?:tcp|unix)\()/g,
  /(\bmongo\w{0,8}(?: [^\n|;&]{0,300}?)? -p ["']?)([^\s"']{1,200})/g,
  /(\bcurl (?:[^\n|;]{0,1000}? )?(?:-b|--cookie) ["']?)([^\s"']{1,2000})/g,
  /(\s(?:-E|--cert) [^\s:]{2,200}:)([^\s"']{1,200})/g,
  /(\bauthorization[\\"':= ]{1,8}(?:\[\]string\{|\[)?[\\"']{0,2}(?:bearer|basic|token|negotiate|apikey) )([\w.~+/:=-]{8,})/gi,
  /(\b(?:Bearer|Basic) )((?=[\w.~+/:-]{0,100}[\d=A-Z])[\w.~+/-][\w.~+/:-]{10,}[\w~+/-]={0,2})/g,
  /(\bcookie[\\"':= ]{1,8}(?:\[\]string\{|\[)?[\\"']{0,2})([\w.-]{1,80}=[^\s"'\]\\;]{0,4000}(?:; [\w.-]{1,80}=[^\s"'\]\\;]{0,4000}){0,40})/gi,
  PIPED_PASSWORD,
  /((?:-stdin|--with-token|\bchpasswd|\bkinit|\bsudo -S)\b[^\n|;&<]{0,300}<<< ?["']?)((?<=")[^"\n]{1,500}|(?<=')[^'\n]{1,500}|[^\s"']{1,500})/g,
  /(\b(?:htpasswd -[a-zA-Z]{0,5}b[a-zA-Z]{0,5} (?:[^\s|;&>]{1,200} ){1,2}|mc (?:alias set|config host add) (?:\S{1,200} ){3}|vault (?:login|operator unseal) (?!-)|config(?:ure)? set \S{0,100}(?:_authToken|[_.-]password|secret_access_key) |-pass(?:in|out)? pass:)["']?)([^\s"'|;&>]{1,500})/g,
  /()(\beyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]*)/g,
  /()(\b(?:(?:AKIA|ASIA)[A-Z\d]{16}|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abeprs]-[\w-]{10,}))/g,
  /()(\b(?:[sr]k_(?:live|test)_\w{10,}|sk-[\w-]{20,}|AIza[\w-]{35}|hv[sb]\.[\w-]{20,}|sha256~[\w-]{40,}))/g,
  /()(\b(?:(?:npm|hf|shpat|dop_v1|dckr_pat|glsa)_[A-Za-z\d][\w-]{26,}|SG\.[\w-]{20,}\.[\w-]{20,}|ya29\.[\w.-]{30,}|k8s-aws-v1\.[\w-]{20,}))/g,
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|\.office\.com\/webhookb2\/|api\.telegram\.org\/bot)([\w/@:-]+)/g,
  /(\bbearer )((?=[\w.~+/-]{0,100}\d)[\w.~+/-]{16,}={0,2})/g,
  // A declaration with a type.
  /((?:password|passwd|secret|token|api_?key):? (?:&?str|string|text|n?(?:var)?char2?)(?:\(\d{1,4}\))? :?= ?["'])([^"'\n]{1,200})/gi,
  // A separator ends a password only where another setting follows. A line may end before the closing quote.
  /(passw(?:or)?d(?:=| => ))([^\s"'&,;[\]{}]{1,200}(?:[&,;](?![\w. -]{1,40}[=:])[^\s"'&,;[\]{}]{1,100}){1,8})/gi,
  /(passw(?:or)?d=")([^\s"]{1,200})$/gi,
  // Laravel's key, and the arguments in a trace of PHP's PDO.
  /()(\bbase64:[\w+/]{20,4000}={0,2})/g,
  /(PDO(?:->__construct)?\('[^']{1,300}', '[^']{0,100}', ')([^']{1,200})/g,
  // A URL within another's query.
  /(%3A%2F%2F[\w.-]{0,100}%3A)(?!\d{1,5}%2F)([\w.%~-]{1,300}?)(?=%40)/gi,
];

/** Those that end at an `@` are the slowest, and few lines have one. */
const SHAPES_WITHOUT_LOGINS = SHAPES.filter(({ source }) => !source.includes('(?=@'));
/** The same in two searches, by whether case matters. Most lines have no shape at all. */
const ANY_SHAPE = ['', 'i'].map((flag) => {
  const shapes = SHAPES_WITHOUT_LOGINS.filter(({ ignoreCase }) => ignoreCase === (flag === 'i'));
  return new RegExp(shapes.map(({ source }) => source).join('|'), flag);
});

/** What stands between a name and its value, in logs, config files and the dumps of most languages. */
const OPERATORS = [
  /(?:\]|>>)?(?:\s{0,40}(?:=>|::?=)|[ \t]{1,40}(?:->|<-(?= )|\?=|=(?![=>])))[ \t]{0,40}/,
  /=\{(?=[^\s{}"']{1,200}\})|\]?=(?!>)/,
  /(?<=") : |:[ \t]{2,40}(?![<\s])|:(?!=) ?(?:\[\]string\{|\[(?!redacted))?/,
];
/** `Some("x")`, `string(1) "x"`, `<<"x">>`, `b'x'`. */
const WRAPPER = /(?:(?:[A-Z]\w{0,20}\(){1,2}|\(?string(?:\(\d+\)|\))?(?: \(len=\d+\))? |<<|~c|[bu])(?=\\?["'])/;
const VALUE =
  /(?<==\{)[^\s{}"']{1,200}(?=\})|"(?:[^"\\\n]|\\.){0,2000}"|\\{1,3}"[^"\n]{0,2000}"|'[^'\n]{0,2000}'|`[^`\n]{0,2000}`|(?:[^\s,;&"'{}[\]]|\[redacted(?:-\d+)?\](?=\w)){1,2000}/;
/** `password=x`, `"token": "x"`, `:secret => 'x'`, `--api-key x`. */
const ASSIGNMENT = new RegExp(
  String.raw`(?<![\w.-])(?:([\w.-]{1,80})((?:\\{0,3}["'])?(?:${OPERATORS.map(({ source }) => source).join('|')}))(?:${WRAPPER.source})?` +
    String.raw`|(--?[a-zA-Z][\w.-]{0,79}[\w-]) )(?=(${VALUE.source}))`,
  'g',
);

/** Replaces every secret that shows itself by shape or by the name before it. */
export function maskShapes(text: string, mask: (secret: string) => string = () => MASK): string {
  if (text.length < 6) return text;
  const plain = withoutEchoes(text);
  const mayHaveShape = (): boolean => ANY_SHAPE.some((any) => any.test(plain));
  const masked = (text.includes('@') ? SHAPES : mayHaveShape() ? SHAPES_WITHOUT_LOGINS : []).reduce(
    (result, shape) =>
      result.replace(shape, (whole, kept: string, secret: string) =>
        couldBeSecret(secret) ? kept + mask(secret) : whole,
      ),
    plain,
  );
  return SECRET_WORD_PART.test(masked) ? maskAssignments(maskFields(masked, mask), mask) : masked;
}

/** A log, and a command in `kubectl describe`, come line by line, and a pipe may span several. */
export function maskPipes<T>(lines: readonly T[], mask: (secret: string) => string = () => MASK): (T | string)[] {
  return lines.map((line, index) => {
    if (typeof line !== 'string' || !/[\\|]$/.test(line.trimEnd())) return line;
    const following = ['', ...lines.slice(index + 1, index + MAX_PIPE_LINES)].join('\n');
    const masked = (line + following).replace(PIPED_PASSWORD, (whole, kept: string, secret: string, at: number) =>
      at < line.length && couldBeSecret(secret) ? kept + mask(secret) : whole,
    );
    return masked.slice(0, masked.length - following.length);
  });
}

/** False where `maskShapes` would find nothing. */
export const hasShapes = remembered((text) => maskShapes(text, () => '\0') !== text);

/** A name and its value, apart. Each has three groups: what stays, the name within that, and the value. */
const NAME_VALUE_FIELDS = [
  // In JSON, in JSON within JSON, in XML, and as Go, Python, Ruby, JavaScript and YAML print it.
  /(\b(?:name|key)["']?(?:: ?|=| ?=> ?)["']([^"']{1,200})["'],?\s{0,40}["':]?value["']?(?:: ?|=| ?=> ?)["'])((?<=")(?:[^"\\]|\\.){1,4000}|(?<=')[^']{1,4000})/gi,
  /(\\"name\\{1,3}": ?\\{1,3}"([\w.-]{1,200})\\{1,3}", ?\\{1,3}"value\\{1,3}": ?\\{1,3}")([^"]{1,4000}?)(?=\\{1,3}")/g,
  /(\bvalue["']?: ?["'](?=[^"']{1,4000}["'], ?["']?name["']?: ?["']([\w.-]{1,200})))([^"']{1,4000})/gi,
  /(\bName:([\w.-]{1,200}),Value:)((?:(?!,Value:).){1,4000}?)(?=,ValueFrom:|,?\})/g,
  /(\bname[:=] ?([\w.-]{1,200})(?:,? |\s{1,40}|\\n {0,40})value[:=] ?["']?)(?!\[redacted)([^\s"'\]}\\]{1,4000}?)(?=\)?(?:[\s"'\]}\\]|$))/gi,
];
const PAIRS = [
  // PHP's `print_r`, whose values have no quotes, and its `serialize`.
  /(\[([\w.-]{1,80})(?::[\w:\\]{1,100})?\] => )(?!Array\b|["'[]|string\()([^\n]{1,2000}?)(?= {1,40}(?:\[[\w.:-]{1,80}\] =>|\)(?:\s|$))|\\n|\n|$)/g,
  /(\bs:\d{1,3}:"([\w.-]{1,80})";s:\d{1,4}:")([^"]{1,2000})/g,
  // Tuples and calls: `('password', 'x')`, `{password,"x"}`.
  /([({](?:<<|b)?["':]?([\w.-]{1,80})["']?(?:>>)?, ?(?:<<|b)?["'])([^"'\n]{1,2000})(?=["'](?:>>)?[)}])/g,
  // Clojure's maps, and XML's elements.
  /([{ ]:([\w.-]{1,80}) ")([^"\n]{1,2000})/g,
  /(<(?:\w{1,20}:)?([\w.-]{1,80})(?: [^<>]{1,300})?>)([^<\n]{1,2000})(?=<\/|$)/g,
];
const DATA = /"(?:data|stringData)": ?\{[^{}]{1,100000}\}/g;

/** Objects on one line: names with their values, and the data of a Secret. */
function maskFields(text: string, mask: (secret: string) => string): string {
  const maskVariable = (whole: string, kept: string, name: string, value: string): string =>
    isSecretSetting(name, value) ? kept + mask(value) : whole;
  const masked = (/value/i.test(text) ? [...NAME_VALUE_FIELDS, ...PAIRS] : PAIRS).reduce(
    (result, pair) => result.replace(pair, maskVariable),
    text,
  );
  if (!/\bSecret\b/.test(text)) return masked;
  return masked.replace(DATA, (data) =>
    data.replace(/(": ?")((?:[^"\\]|\\.)+)/g, (whole, kept: string, value: string) =>
      couldBeSecret(value) ? kept + mask(value) : whole,
    ),
  );
}

/** The kubelet goes on to give the key's name. */
const NAMES_A_KEY = /references non-existent (?:secret|config) $/;

function maskAssignments(text: string, mask: (secret: string) => string): string {
  let result = '';
  let copied = 0;
  for (const match of text.matchAll(ASSIGNMENT)) {
    const [head, key, operator, flag, written = ''] = match;
    const quote = /^\\{0,3}["'`]/.exec(written)?.[0] ?? '';
    // `(using password: YES)`.
    const value = quote ? written.slice(quote.length, -quote.length) : written.replace(/^([^(]+?)\)+[.:]?$/, '$1');
    const start = match.index + head.length + quote.length;
    if (start < copied || !isSecretSetting(key ?? flag ?? '', value)) continue;
    if (flag && value.startsWith('-')) continue;
    if (!quote && /^(?:\W{1,3}|protected|\w+:private)$/.test(value)) continue;
    if (key === 'key' && NAMES_A_KEY.test(text.slice(Math.max(0, match.index - 40), match.index))) continue;
    const rest = text.slice(start + value.length, start + value.length + 20);
    if (/(?::|->| =)\s+$/.test(operator ?? '') && !quote && isProse(key ?? '', value, rest)) continue;
    const before = text.slice(Math.max(0, match.index - 80), match.index);
    if (key && operator === ': ' && !quote && isAboutApi(key, value, rest)) continue;
    if (key && isMention(key, value, rest)) continue;
    if (key && operator === ':' && !quote && (isAddress(key, value) || isImage(before, key, value))) continue;
    // `pod/auth-7c9d: CrashLoopBackOff` is about an object.
    if (key && operator === ': ' && !quote && isObjectName(before, key)) continue;
    if (/\barn:[\w:-]*$/.test(before)) continue;
    result += text.slice(copied, start) + mask(value);
    copied = start + value.length;
  }
  return result + text.slice(copied);
}

/** `failed to fetch token: connection refused` names a secret but shows none. */
function isProse(key: string, value: string, rest: string): boolean {
  if (/^(?:Bearer|Basic|[A-Za-z.]+\(\):?)$/.test(value)) return true;
  const isWord = /^[A-Za-z][a-z]*:?$/.test(value);
  return isWord && (/^ \S/.test(rest) || !/pass|^x-/i.test(key));
}

const GROUP = String.raw`(?:[a-z\d-]{1,63}\.){1,8}(?:io|com|org|net|dev|sh|aws|cloud)`;
const ENDS_IN_GROUP = new RegExp(`^(?:\\w+\\.)?${GROUP}$`);
/** With a version, or as the type of an object that it goes on to name. A Go type's field, too. */
const API_NAME = new RegExp(
  String.raw`^(?:\w+\.)?${GROUP}(?:/v\d\w{0,9}\b| \\?")|^v\d\w{0,9}\.[A-Z][a-z]\w*\.[\w.]+: `,
);

/** An API group may be called `external-secrets.io`, and a kind `ExternalSecret`. */
function isAboutApi(key: string, value: string, rest: string): boolean {
  return API_NAME.test(value + rest) || (ENDS_IN_GROUP.test(key) && /^[A-Z]?[a-z]+(?:[A-Z][a-z]+)*\W?$/.test(value));
}

/** A host may be called `auth` or `token-service`. */
function isAddress(host: string, rest: string): boolean {
  return /^(?!.*(?:pass|pw))[a-z\d.-]+$/.test(host) && /^\d{2,5}(?:$|[/:.)])/.test(rest);
}

/** A repository may be called `auth-service` or `external-secrets`, and its tag is what a failed pull is about. */
function isImage(before: string, name: string, tag: string): boolean {
  if (!/^(?!pass(?:w(?:or)?d)?$|pwd$)[a-z\d._-]+$/.test(name) || !/^\w[\w.-]{0,127}(?:$|[@:)\\])/.test(tag))
    return false;
  if (/(?:[a-z\d]\/|\b(?:[Ii]mages?|reference|manifest for|pull(?:ing|ed| access denied for)?)\W{1,6})$/.test(before))
    return true;
  return (
    !/pass(?:w(?:or)?d)?$/.test(name) &&
    /^(?:v?\d+\.\d|v\d+\b|(?:latest|stable|main)\b|sha-|(?:build|release|pr|rc)-\d)/.test(tag)
  );
}

function isObjectName(before: string, name: string): boolean {
  return (
    /^[a-z\d.-]+$/.test(name) &&
    !namesTheSecret(name) &&
    /(?:[a-z]\/|\b(?:pod|container|service|deployment) )$/i.test(before)
  );
}

/** `missing key: DB_HOST` and `secret=shop/tls` say which one, and `invalid token: 401` gives a status. */
function isMention(key: string, value: string, rest: string): boolean {
  if (/^tokens?$/i.test(key)) return /^\d{1,3}$/.test(value);
  if (!/^(?:key|secret)$/i.test(key)) return false;
  return /^(?:[A-Z]+(?:_[A-Z]+)+|[a-z][a-z-]*\/[a-z][a-z.-]*\d{0,2})$/.test(value) || /^"? not found/.test(rest);
}
