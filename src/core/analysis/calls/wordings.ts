// How applications word a call that did not get through, beyond what clients of the API server say.
import { messagePattern } from '../../patterns/message-pattern';
import { addressIn, wayOf, type Address, type Way } from './connection-errors';

export const CALL_FAILED = messagePattern([
  ['libc', /onnection refused/i, 'connect: Connection refused'],
  ['PostgreSQL JDBC', /onnection to \S{1,260} refused/i, 'Connection to db:5432 refused.'],
  ['Node.js', /ECONNREFUSED/i, "code: 'ECONNREFUSED',"],
  ['libc', /No route to host/i, 'connect: No route to host'],
  ['libc', /Connection timed out/i, 'connect: Connection timed out'],
  ['BusyBox', /bad address '/i, "wget: bad address 'till'"],
  ['BusyBox', /download timed out/i, 'wget: download timed out'],
  ['StackExchange.Redis', /UnableToConnect on /i, 'UnableToConnect on cache:6379/Interactive'],
  [
    'redis-cli',
    /(?:an't|annot|ould not|ouldn't|nable to|ailed to) (?:connect|reach|resolve)\b/i,
    'Could not connect to Redis at cache:6379',
  ],
  ['libpq', /could not translate host name/i, 'could not translate host name "db" to address'],
  ['MySQL', /Unknown (?:MySQL )?server host/i, "ERROR 2005 (HY000): Unknown MySQL server host 'db' (-2)"],
  ['MySQL JDBC', /Communications link failure/i, 'CommunicationsException: Communications link failure'],
  ['nginx', /host not found in upstream/i, '[emerg] 1#1: host not found in upstream "till"'],
  ['glibc', /Name or service not known/i, '[Errno -2] Name or service not known'],
  ['musl', /Name does not resolve/i, '[Errno -2] Name does not resolve'],
  ['glibc', /failure in name resolution/i, '[Errno -3] Temporary failure in name resolution'],
  ['Go', /: no such host/i, 'lookup till on 10.96.0.10:53: no such host'],
  ['nslookup', /server can't find /i, "** server can't find till: NXDOMAIN"],
  ['gRPC', /name resolver error/i, 'name resolver error: produced zero addresses'],
  ['gRPC', /DNS resolution failed/i, 'DNS resolution failed for till:50051'],
  ['gRPC', /Name resolution failed/i, '14 UNAVAILABLE: Name resolution failed for target dns:till:50051'],
  ['libpq', /connection to server at "/i, 'connection to server at "db" (10.0.0.7), port 5432 failed'],
  ['redis-py', /Error \d{1,3} connecting to /i, 'Error 111 connecting to cache:6379. Connection refused.'],
  ['dig', /no servers could be reached/i, ';; connection timed out; no servers could be reached'],
  ['a resolver client', /getaddrinfo\(host='[^']{1,253}', err=/i, "getaddrinfo(host='till', err=-2)"],
]);

const HOST = String.raw`([a-z\d][\w.-]{0,252})`;
const ADDRESSES = [
  String.raw`\blookup ${HOST}(?: on |: )`,
  String.raw`bad address '${HOST}(?::(\d{1,5}))?'`,
  String.raw`getaddrinfo\(host='${HOST}'`,
  String.raw`remote host \(${HOST}\)`,
  String.raw`server at "${HOST}"(?: \([^)]{1,45}\))?, port (\d{1,5})`,
  String.raw`(?:host name|server host|server on|in upstream|can't resolve) ['"]${HOST}(?::(\d{1,5}))?['"]`,
  String.raw`(?:server can't find|resolution failed for(?: target)?) (?:dns:\/{0,3})?${HOST}(?::(\d{1,5}))?`,
  String.raw`\bipv4:${HOST}:(\d{1,5})`,
].map((source) => new RegExp(source));
const ANY_ADDRESS = /(?:^|[\s'"([=@/])([a-z][a-z\d.-]{0,252}|\d{1,3}(?:\.\d{1,3}){3}):(\d{2,5})(?![\w.])/g;
const SOURCE_FILE = /\.(?:go|py|js|ts|java|rb|rs|cs|cc|c|cpp|php|kt|scala)$/;
const UNRESOLVED =
  /bad address '|translate host name|Unknown (?:MySQL )?server host|host not found|does not resolve|no such host|can't find |(?:n't|not|to) resolve|resolver error|resolution failed|no servers could be reached|getaddrinfo\(host=/i;

export function calledAddress(text: string): Address | undefined {
  for (const pattern of ADDRESSES) {
    const [, host, port] = pattern.exec(text) ?? [];
    if (host) return { host, port: Number(port) || undefined };
  }
  const address = addressIn(text);
  if (address) return { ...address, host: address.host.replace(/\.$/, '') };
  const [, host, port] = [...text.matchAll(ANY_ADDRESS)].find(([, each = '']) => !SOURCE_FILE.test(each)) ?? [];
  return host ? { host, port: Number(port) } : undefined;
}

export function wayOfCall(text: string): Way | undefined {
  return wayOf(UNRESOLVED.test(text) ? 'ENOTFOUND' : text);
}

/** The resolver gave no answer, which is not the answer that there is no such name. */
export const RESOLVER_FAILED =
  /:53\b.{0,120}(?:i\/o timeout|connection refused|no route to host|server misbehaving|not permitted)|\blookup \S{1,253}: (?:i\/o timeout|Try again)|EAI_AGAIN|emporary failure in name resolution|no servers could be reached|while contacting DNS servers|Could not contact DNS servers|SERVFAIL/;

/** `kubectl get componentstatuses` and its HTTP checks of the scheduler and the controller manager. */
export const CLOSED_HEALTH_PORT = messagePattern(
  /\bUnhealthy\s{1,40}Get "?http:\/\/127\.0\.0\.1:1025[12]\/healthz.{1,60}connection refused/,
);
