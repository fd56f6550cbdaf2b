// What a registry's answer means, in the words of containerd, CRI-O and Docker.

export type PullFault = 'not-found' | 'unauthorized' | 'registry-unreachable' | 'rate-limited' | 'wrong-architecture';

/** A registry that hides private repositories gives one answer for both. */
export const MISSING_OR_PRIVATE = /does not exist or (?:may require|no pull access)|or it may not exist/i;
export const NEVER_PULLED = /pull policy of Never/;
export const MALFORMED = /invalid reference format|couldn't parse image (?:reference|name)/;

export const TOO_SLOW = 'it does not answer, or the pull is slower than the kubelet allows';

export const UNQUALIFIED = /did not resolve to an alias|short name mode is enforcing/;

/** Why no answer came, most specific first. */
const SILENCES: readonly [RegExp, string][] = [
  [/proxyconnect|Proxy Authentication Required/i, 'the node’s proxy fails'],
  [/no such host|lookup \S{1,260}(?: on \S{1,60})?: |name resolution|server misbehaving/i, 'its name does not resolve'],
  [/HTTP response to HTTPS client|does not look like a TLS handshake/i, 'it speaks plain HTTP, not HTTPS'],
  [/x509: certificate has expired/i, 'its certificate has expired'],
  [/x509: |failed to verify certificate/i, 'the node does not trust its certificate'],
  [/connection refused|actively refused/i, 'it refuses the connection'],
  [/no route to host|network is unreachable/i, 'the node has no route to it'],
  [/i\/o timeout|timed out|handshake timeout|Client\.Timeout|while waiting for connection/i, 'it does not answer'],
  [/(?:do request|pinging \w{1,10} registry).{0,600}deadline exceeded/i, 'it does not answer'],
  [/connection reset|remote error: tls|: (?:unexpected )?EOF\b/, 'the connection breaks'],
  [/\b50[0234] (?:Internal Server|Bad Gateway|Service|Gateway)|Service Unavailable/i, 'it answers with a server error'],
  [/deadline exceeded|(?:failed to copy|do request).{0,800}context canceled/, TOO_SLOW],
];

/** One message may hold the answers to several tries, with different credentials or mirrors. The first match tells most. */
const MEANINGS: readonly [RegExp, PullFault | undefined][] = [
  [/no space left on device|content digest|executable file not found/i, undefined],
  [/toomanyrequests|Too Many Requests|rate limit|pull QPS exceeded/i, 'rate-limited'],
  [
    /no match for platform|no matching manifest|no image found in|cannot be used on this platform|does not match the specified platform/i,
    'wrong-architecture',
  ],
  [NEVER_PULLED, 'not-found'],
  [MALFORMED, 'not-found'],
  [UNQUALIFIED, 'not-found'],
  [MISSING_OR_PRIVATE, 'unauthorized'],
  [/code = NotFound/, 'not-found'],
  [
    /unauthori[sz]ed|not authorized|access denied|\bdenied: |access to the resource is denied|Forbidden|no basic auth credentials|authentication required|insufficient_scope|authorization failed|invalid username\/password|incorrect username|status(?: code)?:? 40[13]\b/i,
    'unauthorized',
  ],
  [/manifest[ _]unknown|name[ _]unknown|(?<!host |file |command )not found|was deleted or has expired/i, 'not-found'],
  ...SILENCES.map(([pattern]): [RegExp, PullFault] => [pattern, 'registry-unreachable']),
];

export function faultIn(text: string): PullFault | undefined {
  // An image may well be called `unauthorized-page`.
  const answer = text.replace(
    /\b(image|reference) "[^"\s]{1,400}"|(?<=\w)\/[\w./-]{1,400}(?<!\/(?:o|password))(?=[:@"])/g,
    '$1',
  );
  return MEANINGS.find(([pattern]) => pattern.test(answer))?.[1];
}

export function silenceIn(text: string): string | undefined {
  return SILENCES.find(([pattern]) => pattern.test(text))?.[1];
}

/** As the runtimes read a reference: a first part that is no host name is a user of Docker Hub. */
export function registryOf(image: string): string {
  const [first = '', second] = image.split('/');
  return second !== undefined && /[.:]|^localhost$/.test(first) ? first : 'docker.io';
}
