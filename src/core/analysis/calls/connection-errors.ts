// How clients word a connection that could not be made, and to where.
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';

export interface Address {
  host: string;
  port?: number;
}

export interface Way {
  name: 'proxy' | 'unresolved' | 'refused' | 'no-route' | 'handshake' | 'silent';
  brief: string;
  /** A clause. */
  how: string;
}

export const NOT_CONNECTED = messagePattern([
  ['Go', /dial tcp[46]?[ :]/, 'dial tcp 10.0.0.1:443: connect: connection refused'],
  ['kubectl', /Unable to connect to the server: /, 'Unable to connect to the server: EOF'],
  [
    'kubectl',
    /connection to the server \S{1,200} was refused/,
    'The connection to the server 10.0.0.1:6443 was refused',
  ],
  ['Helm', /Kubernetes cluster unreachable/, 'Error: Kubernetes cluster unreachable: unknown'],
  ['Go', /TLS handshake timeout/, 'net/http: TLS handshake timeout'],
  ['Go', /while waiting for connection/, 'net/http: request canceled while waiting for connection'],
  ['Go', /exceeded while awaiting headers/, '(Client.Timeout exceeded while awaiting headers)'],
  ['Node.js', /connect ECONNREFUSED/, 'Error: connect ECONNREFUSED 10.0.0.1:443'],
  ['Node.js', /connect ETIMEDOUT/, 'Error: connect ETIMEDOUT 10.0.0.1:443'],
  ['Node.js', /connect EHOSTUNREACH/, 'Error: connect EHOSTUNREACH 10.0.0.1:443'],
  ['Node.js', /connect ENETUNREACH/, 'Error: connect ENETUNREACH 10.0.0.1:443'],
  ['Node.js', /getaddrinfo[ :]/, 'Error: getaddrinfo ENOTFOUND till'],
  [
    'urllib3',
    /Failed to establish a new connection/,
    'Failed to establish a new connection: [Errno 111] Connection refused',
  ],
  ['urllib3', /ConnectTimeoutError/, 'urllib3.exceptions.ConnectTimeoutError'],
  ['urllib3', /NameResolutionError/, 'urllib3.exceptions.NameResolutionError'],
  ['aiohttp', /Cannot connect to host /, 'Cannot connect to host till:443 ssl:default'],
  ['Java', /net\.ConnectException/, 'java.net.ConnectException: Connection refused'],
  ['Java', /NoRouteToHostException/, 'java.net.NoRouteToHostException: No route to host'],
  ['Java', /UnknownHostException/, 'java.net.UnknownHostException: till'],
  ['Java', /SocketTimeoutException: [Cc]onnect/, 'java.net.SocketTimeoutException: connect timed out'],
  ['Netty', /ConnectTimeoutException/, 'io.netty.channel.ConnectTimeoutException: connection timed out'],
  ['Netty', /AnnotatedConnectException/, 'io.netty.channel.AbstractChannel$AnnotatedConnectException'],
  ['OkHttp', /Failed (?:to )?connect to /, 'Failed to connect to /10.0.0.1:443'],
  ['Ruby', /Failed to open TCP connection/, 'Failed to open TCP connection to till:443'],
  ['Ruby', /Net::OpenTimeout/, 'execution expired (Net::OpenTimeout)'],
  ['Ruby rest-client', /Timed out connecting to server/, 'Timed out connecting to server'],
  ['hyper', /tcp connect error/, 'tcp connect error: Connection refused (os error 111)'],
  ['hyper', /dns error: /, 'dns error: failed to lookup address information'],
  ['hyper', /client error \(Connect\)/, 'ServiceError: client error (Connect)'],
  ['.NET', /HttpRequestException/, 'System.Net.Http.HttpRequestException: Connection refused'],
  ['.NET', /SocketException \(/, 'System.Net.Sockets.SocketException (111): Connection refused'],
  ['k3s', /failed to get CA certs/, 'level=error msg="failed to get CA certs'],
  ['Rancher', /waiting for cluster agent to connect/, 'waiting for cluster agent to connect'],
  [
    'Fluent Bit',
    /(?:\[filter_kube|\[filter:kubernetes\S{0,40})\] upstream connection error/,
    '[error] [filter_kube] upstream connection error',
  ],
  ['curl', /curl: \((?:6|7|28)\) /, 'curl: (6) Could not resolve host: till'],
  ['netcat', /connect to \S{1,100} port \d/, 'nc: connect to till port 80 (tcp) failed: Connection refused'],
  ['BusyBox', /can't connect to remote host/, "wget: can't connect to remote host (10.0.0.1): Connection refused"],
  [
    'client-go',
    /timeout=\d{1,3}s"?: context deadline exceeded/,
    'Get "https://10.0.0.1/api?timeout=10s": context deadline exceeded',
  ],
  ['client-go', /timeout=32s"?: EOF/, 'Get "https://10.0.0.1/api?timeout=32s": EOF'],
  [
    'client-go',
    /\/leases\/\S{1,300}: (?:context deadline exceeded|EOF)/,
    'Put "https://10.0.0.1/apis/coordination.k8s.io/v1/namespaces/shop/leases/till": EOF',
  ],
  [
    'client-go',
    /resource lock \S{1,320} Get \S{1,400}: context deadline exceeded/,
    'error retrieving resource lock shop/till: Get "https://10.0.0.1/api": context deadline exceeded',
  ],
]);

const WAYS: readonly (Way & { words: RegExp })[] = [
  {
    name: 'proxy',
    words: /proxyconnect|connect to the server: (?:Forbidden|Service Unavailable|Bad Gateway|Proxy Authentication)/,
    brief: 'the proxy does not connect',
    how: 'the client’s HTTP proxy does not connect to it',
  },
  {
    name: 'unresolved',
    words:
      /\blookup \S|ENOTFOUND|EAI_AGAIN|getaddrinfo|or service not known|name resolution|nodename nor servname|UnknownHost|not resolve host|dns error|NameResolution|No such host/,
    brief: 'name does not resolve',
    how: 'its name does not resolve',
  },
  {
    name: 'refused',
    words:
      /(?:onnection|was|actively) {1,4}refused|onnection to \S{1,260} refused|CONNREFUSED|ConnectionRefused|Connect call failed/,
    brief: 'connection refused',
    how: 'the connection is refused',
  },
  {
    name: 'no-route',
    words:
      /no route to host|(?:network|host) is (?:unreachable|down)|E(?:HOST|NET)UNREACH|unreachable (?:network|host)/i,
    brief: 'no route',
    how: 'there is no route to it',
  },
  {
    name: 'handshake',
    words: /TLS handshake timeout/,
    brief: 'TLS handshake times out',
    how: 'it takes the connection but does not finish the TLS handshake',
  },
  {
    name: 'silent',
    words:
      /i\/o timeout|timed? ?out\b(?!=)|TIMEDOUT|(?:Connect|Open)Timeout|deadline exceeded|did not properly respond|waiting for connection/i,
    brief: 'no answer',
    how: 'it does not answer',
  },
];

const HOST = String.raw`(\[[\da-fA-F:.]{2,45}\]|[\w*][\w.*-]{0,252})`;
// What was asked for comes before what it resolved to.
const ADDRESSES = [
  String.raw`host='([^']{1,253})', port=(\d{1,5})`,
  String.raw`\b(?:https?|wss):\/\/(?!kubernetes\.io|curl\.(?:se|haxx))${HOST}(?::(\d{1,5}))?`,
  String.raw`\b(?:lookup|ENOTFOUND|EAI_AGAIN|resolve host:|UnknownHostException:) ${HOST}`,
  String.raw`connect to ([\w.-]{1,253})\/[\d.]{7,15}:(\d{1,5})`,
  String.raw`(?:dial tcp[46]?|the server|connect E[A-Z]{7,11}|connect(?:ion)? to(?: host)?|refused:) (?:[\w.-]{0,253}\/)?${HOST}(?::| port )(\d{1,5})`,
  String.raw`[a-z.] \(${HOST}:(\d{2,5})\)`,
  String.raw`\b(?:nc|telnet) (?:-\w{1,8} ){0,4}${HOST} (\d{1,5})`,
].map((source) => new RegExp(source));

const SERVICE_NAME = /^(?:kubernetes|openshift)\.default(?:\.svc\b.*)?$|^kubernetes$/;
/** The `kubernetes` Service has the first address of the Service range. */
const FIRST_OF_RANGE =
  /^(?:10\.\d+|172\.(?:1[6-9]|2\d|3[01])|192\.168|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7])|198\.1[89]|34\.118)\.\d+\.(?:1|129)$|^\[f[cd][\da-f:]*::1\]$/;
const USUAL_SERVICE_IP = /^(?:10\.(?:96|43|32|100|233|254)\.0|172\.(?:20|21|30)\.0|10\.152\.183|34\.118\.224)\.1$/;
const MANAGED_HOST =
  /\.(?:eks\.amazonaws\.com|azmk8s\.io|k8s\.ondigitalocean\.com|linodelke\.net)$|^control-plane\.minikube/;

export function wayOf(text: string): Way | undefined {
  return WAYS.find(({ words }) => words.test(text));
}

export function addressIn(text: string): Address | undefined {
  for (const pattern of ADDRESSES) {
    const [, host, port] = pattern.exec(text) ?? [];
    if (host) return { host: host.replace(/^\[([\d.]+)\]$/, '$1'), port: port ? Number(port) : undefined };
  }
  return undefined;
}

export function addressText({ host, port }: Address): string {
  return port ? `${host}:${port}` : host;
}

/** The address alone says that an API server is meant. */
export function isApiAddress(world: World, address: Address): boolean {
  const { host, port } = address;
  return port === 6443 || port === 16443 || MANAGED_HOST.test(host) || isServiceAddress(world, address) === 'confirmed';
}

/** How sure it is that this is the `kubernetes` Service, given that an API server is meant. */
export function isServiceAddress(world: World, { host, port = 443 }: Address): 'confirmed' | 'likely' | undefined {
  if (port !== 443) return undefined;
  if (SERVICE_NAME.test(host)) return 'confirmed';
  const known = world.service({ kind: 'Service', namespace: 'default', name: 'kubernetes' })?.clusterIps ?? [];
  if (known.length > 0) return known.includes(host.replace(/^\[|\]$/g, '')) ? 'confirmed' : undefined;
  if (USUAL_SERVICE_IP.test(host)) return 'confirmed';
  return FIRST_OF_RANGE.test(host) ? 'likely' : undefined;
}

/** Where clients go when they have no configuration. */
export function isFallbackAddress({ host, port }: Address): boolean {
  const isLocal = /^(?:localhost|127\.0\.0\.1|\[?::1\]?)$/.test(host);
  return isLocal && (port === 8080 || port === 80 || (host === 'localhost' && (port ?? 443) === 443));
}

/** Why a call that the API server made for a client failed, as a clause. */
export function whyCallFailed(text: string): string | undefined {
  if (/no endpoints available|have no addresses|MissingEndpoints|EndpointsNotFound|cannot find endpoints/.test(text))
    return 'its Service has no ready pod';
  if (/service "[^"]{1,100}" not found|ServiceNotFound|service\/\S{1,100} in "[^"]{1,100}" is not present/.test(text))
    return 'its Service does not exist';
  if (/no service port|is not listening on port|ServicePortError/.test(text)) return 'its Service lacks that port';
  if (text.includes('certificate has expired')) return 'its certificate has expired';
  if (/certificate is (?:not )?valid for|any IP SANs|legacy Common Name/.test(text))
    return 'its certificate is for another name';
  if (/x509: |unable to load root certificates/.test(text)) return 'its certificate is not trusted';
  if (/No agent available|no tunnels available|No SSH tunnels|find Session for client|proxy error from/.test(text))
    return 'the tunnel from the control plane is down';
  if (text.includes('Address is not allowed')) return 'the control plane cannot route to its pod’s address';
  return wayOf(text)?.how;
}
