// Whether a variable, a flag or a setting holds a secret, by its name and its value.
import { passwordLikeness } from './passwords';
import { remembered } from './remembered';

const SECRET_WORD =
  /pass(?:word|wd|phrase|code)|(?<!by|com|sur|over|multi|proxy_)pass\d?(?:_|$)|masterauth|mnemonic|honeycomb_team|(?:admin|user|so|hsm|card|security|pkcs11)_pin$|(?:^|_)(?:pwd?\d?|pswd?|auth|authorization|cookie|pat|salt|sig|creds?|psk|pepper)(?:_|$)|secret|token(?!i[sz]er)|credential|(?:api|access|private|signing|encryption|license|account|master|session|client)_?key|(?:^|_)(?:key|jwt|hmac|bearer)$|(?:app|jwt)_keys$|_key_(?:\d+|b64|base64|data|pem|value|prod|production|live|staging|dev|test)$/;
/** Every secret name has one of these in it, so most lines need no closer look. */
export const SECRET_WORD_PART =
  /pass|pw|psw|auth|cookie|pat(?!h|ch)|salt|sig(?!n)|cred|psk|pepper|secret|token|key|jwt|hmac|bearer|mnemonic|honeycomb|pin(?!g)/i;
// `TOKEN_TTL` and `SECRET_NAME` are about a secret without being one.
const ABOUT_A_SECRET =
  /_(?:name|names|namespace|file|path|dir|url|uri|endpoint|host|port|ref|id|ttl|timeout|seconds|minutes|expiry|expiration|length|size|enabled|required|mode|method|type|issuer|audience|provider|addr|address|domain|realm|region|arn|scopes?|strategy|policy|mechanism|algorithm|format|prefix|level|version|samesite|age|lifetime|expires_in|interval|ms|secs?|hours|days|len|limit|count|rounds|retries|stdin|fd|image|tag|repository|status|result|state|reason|error|latency|duration|usage|used)$|(?<!pass\w{0,60})_(?:user|username)$|(?:auth|secrets)_(?:backend|db|database|source)$|(?:max|min|num)_(?:[a-z]{1,12}_)?tokens|(?:public|topology|partition|sort|routing|cache|label|idempotency|object|s3|primary|foreign|lock|message|row|shard|dedup|config|missing|duplicate|taint|annotation)_key$/;
const NO_SECRET =
  /^(?:true|false|yes|no|on|off|none|null|nil|undefined|enabled|disabled|required|missing|invalid|expired|failed|[01]|\[redacted[^\]]*\])?$/i;
/** `$Up3rS3cret` is no variable. */
const REFERENCE = /^\$(?:\(\w+\)|\{\w+\}?|[A-Z\d_]+|[a-z_]+)$/;

/** The name ends in the secret itself. In `auth`, `token_refresh` or a bare `key`, that word may be only the topic. */
const NAMES_THE_SECRET =
  /pass(?:word|wd|phrase|code)(?!_(?:reset|check|change|auth|grant))|(?:pass|pwd?|pswd?|secret|token|credentials?|creds?|pin|psk|pepper|salt|mnemonic|masterauth|[a-z]_?keys?|key_base)(?:_?\d+|_(?:b64|base64|data|pem|value|prod|production|live|staging|dev|test))?$/;

function snakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^a-z\d]+/gi, '_')
    .toLowerCase();
}

export const isSecretName = remembered((name) => {
  const words = snakeCase(name);
  return SECRET_WORD.test(words) && (!ABOUT_A_SECRET.test(words) || /(?:role|vault)_secret_id$/.test(words));
});

/** Of a secret name: it leaves no doubt. */
export const namesTheSecret = remembered((name) => NAMES_THE_SECRET.test(snakeCase(name)));

/** Fields of custom resources. `secret`, `key` and `secretKey` name a Secret or one of its keys. */
export const isSecretField = remembered((name) =>
  /(?:pass(?:word|wd|phrase)|token|(?:api|access|private|license)[_-]?key|client[_-]?secret|authorization)$/i.test(
    name,
  ),
);

/** Long, and changing between capitals, small letters and digits as no name, path or hex digest does. */
export function looksRandom(name: string, value: string): boolean {
  if (!/^[\w+/-]{32,4000}={0,2}$/.test(value) || /(?:^|_)(?:id|ca|cert|sha\d*|hash|checksum|public)(?:_|$)/i.test(name))
    return false;
  const share = (pattern: RegExp): number => (value.match(pattern)?.length ?? 0) / value.length;
  return share(/[A-Z]/g) > 0.2 && share(/[a-z]/g) > 0.2 && share(/[A-Z]+|[a-z]+|\d+/g) > 0.45;
}

const FILE_PATH = /^(?:\/[a-z\d_.-]{1,60}){2,20}\/?$|^[\w./-]{1,200}\.(?:key|pem|crt|p12|jks|json|ya?ml|txt)$/;
const ADDRESS =
  /^(?:(?:https?|grpcs?):\/\/[a-z\d.-]{1,253}(?::\d{2,5})?(?:\/[a-z\d]{0,12}){0,4}|[a-z][a-z\d.-]{0,252}:\d{2,5})$/;
const HEADER_NAME = /^(?:authorization|cookie|[a-z]{1,20}(?:-[a-z]{1,20}){1,6})$/i;

/** False for switches, for references to other variables, and for the path of a file that holds the secret. */
export function couldBeSecret(value: string): boolean {
  return !NO_SECRET.test(value) && !REFERENCE.test(value) && !FILE_PATH.test(value);
}

/** How a login went, or by which method. */
const OUTCOME =
  /^(?:[a-z]{3,}(?:ed|ing)|ok|fail(?:ure)?|error|success(?:ful)?|valid|timeout|unknown|unavailable|forbidden|optional|present|absent|anonymous|basic|bearer|digest|token|password|cookie|header|ldap|oidc|oauth2?|saml|jwt|m?tls|sasl|plain|iam|kerberos|scram[\w-]*|md5|trust|api-?key|internal|external|local)[.:!)]?$/i;
/** What became of a secret, under any name: `revoked`, `invalid_token`, `not-found`. */
const STATE =
  /^(?:(?:no|not|bad|wrong|invalid|missing|expired|unknown|empty)[_-](?:token|password|credentials?|key|secret|signature|user|grant|client|request|found|set|valid|provided)|(?:(?:token|password|credentials?|key|access|user)[_-])?(?:revoked|rejected|refused|denied|expired|invalid|missing|incorrect|mismatch|malformed|unauthori[sz]ed|empty|unset|refreshed|rotated))[.:!)]?$/i;
const HEX_OR_UUID = /^[\da-f-]{16,}$/i;
const MEASURE = /^v?\d+(?:\.\d+){0,2}(?:[nµm]?s|[mhdk%])?[.)]?$/;
/** `session:user:1234`. */
const KEY_PATH = /^[a-z][a-z_.-]{0,30}(?:[:/](?:[a-z_.-]{1,30}|[\da-f.]{1,15})){1,8}$/;
const IMAGE = /^[a-z\d.:-]+(?:\/[a-z\d._-]+)+:\w[\w.-]*$|^[a-z\d._-]+:(?:v?\d+\.\d[\w.-]*|latest)$/;

/** Some names go either way: `AUTH_HEADER` may be a header's name, `AUTH_SERVICE` an address, and `auth` an outcome. */
export function isSecretSetting(name: string, value: string): boolean {
  if (!isSecretName(name) || !couldBeSecret(value) || STATE.test(value)) return false;
  if (/header$/i.test(name)) return !HEADER_NAME.test(value);
  if (KEY_PATH.test(value) && /key$/i.test(name) && !/api|access|private|secret|sign|crypt|licen|auth/i.test(name))
    return false;
  if (namesTheSecret(name)) return true;
  if (/^-*key$/i.test(name)) return isKeyMaterial(value);
  // `REDIS_AUTH=482913` is a password.
  if (MEASURE.test(value)) return /auth$/i.test(name) && value.length > 4;
  return !OUTCOME.test(value) && !ADDRESS.test(value) && !IMAGE.test(value);
}

/** Most labels that mention a secret name one, as `secret=tls-web` does. */
export function isSecretLabel(name: string, value: string): boolean {
  if (!isSecretSetting(name, value)) return false;
  if (isSecretField(name) || /(?:pass|pwd?|pswd?|pin)_?\d?$/i.test(name)) return true;
  return HEX_OR_UUID.test(value) ? !/hash|checksum|sha\d|uid/i.test(name) : passwordLikeness(value) !== undefined;
}

/** Most keys are those of a cache, a map, a label or a work queue: `user:1234`, `shop/web`, `orders2026`. */
function isKeyMaterial(value: string): boolean {
  if (HEX_OR_UUID.test(value) || /^[\w+/]{20,}={1,2}$/.test(value)) return true;
  if (value.includes(':') || /^[a-z\d.-]+\//.test(value)) return false;
  return passwordLikeness(value) === 'likely' || /^(?=.*\d[a-z])[a-z\d]{6,}$/i.test(value);
}
