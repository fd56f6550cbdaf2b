// How applications word a call that did not get through, beyond what clients of the API server say.
import { messagePattern } from '../../patterns/message-pattern';
import { addressIn, wayOf, type Address, type Way } from './connection-errors';

export const CALL_FAILED = messagePattern(
  /onnection refused|onnection to \S{1,260} refused|ECONNREFUSED|No route to host|Connection timed out|bad address '|download timed out|UnableToConnect on |(?:an't|annot|ould not|ouldn't|nable to|ailed to) (?:connect|reach|resolve)\b|could not translate host name|Unknown (?:MySQL )?server host|Communications link failure|host not found in upstream|Name or service not known|Name does not resolve|failure in name resolution|: no such host|server can't find |name resolver error|DNS resolution failed|Name resolution failed|connection to server at "|Error \d{1,3} connecting to |no servers could be reached|getaddrinfo\(host='[^']{1,253}', err=/i,
);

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

/** Programs carry on without these, and charts name them whether or not they are installed. */
export const TELEMETRY =
  /jaeger|zipkin|otel|opentelemetry|collector|statsd|datadog|\btempo\b|skywalking|sentry|tracing|\bspans\b|:431[78]\b/;

/** `kubectl get componentstatuses` and its HTTP checks of the scheduler and the controller manager. */
export const CLOSED_HEALTH_PORT = messagePattern(
  /\bUnhealthy\s{1,40}Get "?http:\/\/127\.0\.0\.1:1025[12]\/healthz.{1,60}connection refused/,
);
