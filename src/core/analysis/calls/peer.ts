// A refused connection or a bad certificate reads the same whoever the peer is. This tells whether it was the API server.
import type { Message, Section } from '../../model/facts';
import { messagePattern, wordingPattern, type MessagePattern } from '../../patterns/message-pattern';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { linesOf } from '../active-matches';
import { addressIn, isApiAddress, isServiceAddress, type Address } from './connection-errors';
import { isRelayed } from './relayed';

/** `named`: the message names it. `nearby`: the command or the lines around it do. `unknown`: nothing names any peer. */
export type Peer = 'named' | 'nearby' | 'unknown' | 'other';

const API_PATH = wordingPattern([
  [
    'client-go',
    /\/api\/v1\/(?:watch\/)?(?:namespaces|pods|nodes|endpoints|secrets|configmaps)\b/,
    'Get "https://10.96.0.1:443/api/v1/pods"',
  ],
  [
    'client-go',
    /\/api\/v1\/(?:watch\/)?(?:persistentvolume(?:claim)?s|serviceaccounts|replicationcontrollers|resourcequotas|componentstatuses)\b/,
    '/api/v1/persistentvolumes?limit=500',
  ],
  [
    'client-go',
    /\/api\/v1\/(?:services|events)\?\S{0,200}(?:resourceVersion|Selector|limit=500|watch)/,
    '/api/v1/services?limit=500',
  ],
  ['client-go', /\/apis\/[a-z][a-z\d.-]{1,80}\/v\d/, '/apis/apps/v1/deployments'],
  [
    'kubectl',
    /\/(?:apis?(?:\/v1)?|version|healthz|readyz|livez|openapi\/v[23])\/?\?timeout=\d/,
    'Get "https://192.0.2.1:6443/api?timeout=32s"',
  ],
  ['Python client', /with url: \/(?:version|apis)\/? /, 'Max retries exceeded with url: /version/ (Caused by'],
  ['Rancher', /\/k8s\/clusters\//, 'https://rancher.example/k8s/clusters/c-abcde/version'],
  [
    'oc',
    /\/\.well-known\/oauth-authorization-server/,
    'https://api.example:6443/.well-known/oauth-authorization-server',
  ],
]);
const API_WORDS = wordingPattern([
  ['kubectl', /Unable to connect to the server: /, 'Unable to connect to the server: EOF'],
  [
    'kubectl',
    /connection to the server \S{1,200} was refused/,
    'The connection to the server localhost:8080 was refused',
  ],
  ['kubectl', /server API group list/, "couldn't get current server API group list"],
  ['kubectl', /failed to download openapi|unable to recognize "/, 'error validating data: failed to download openapi'],
  ['kubectl proxy', /Error while proxying request/, 'Error while proxying request: EOF'],
  ['Helm', /[Kk]ubernetes cluster (?:\S{1,80} )?unreachable/, 'Error: Kubernetes cluster unreachable'],
  ['client-go', /[Ff]ailed to (?:list|watch) \*/, 'Failed to watch *v1.Pod'],
  ['client-go', /error retrieving resource lock/, 'error retrieving resource lock kube-system/kube-scheduler'],
  ['controller-runtime', /API group resources/, 'Failed to get API group resources'],
  ['kubelet', /Unable to register node/, 'Unable to register node with API server'],
  ['kubeadm', /cluster-info ConfigMap|identity of the API Server/, "couldn't validate the identity of the API Server"],
  ['Calico', /error getting ClusterInformation/, 'error getting ClusterInformation: EOF'],
  ['Ansible', /Failed to get client due to/, 'Failed to get client due to HTTPSConnectionPool'],
  [
    'oc',
    /provided the correct host and port|The server uses a certificate/,
    'verify you have provided the correct host and port',
  ],
  ['Argo CD', /load initial state of resource/, 'failed to load initial state of resource Pod'],
  ['K3s', /failed to get CA certs/, 'failed to get CA certs: EOF'],
  ['Fluent Bit', /\[filter_kube\]|\[filter:kubernetes/, '[filter:kubernetes:kubernetes.0] upstream connection error'],
  ['any program', /Kubernetes API|communicate with API server/, 'waiting for Kubernetes API before starting server'],
  ['any program', /\b(?:kube-)?api-?server (?:is|at|connection)/, 'apiserver is not ready'],
  [
    'any program',
    /(?:to|with|from|contact|reach) (?:the )?(?:k8s|[Kk]ubernetes|kube-?api\w{0,6}|apiserver)\b(?![.-])/,
    'Unable to contact k8s',
  ],
]);
const CLIENT_LIBRARY = messagePattern([
  ['fabric8', /io\.fabric8\.kubernetes/, 'at io.fabric8.kubernetes.client.dsl.internal.BaseOperation.list'],
  ['Java client', /io\.kubernetes\.client/, 'io.kubernetes.client.openapi.ApiException'],
  ['fabric8', /KubernetesClientException/, 'KubernetesClientException: An error has occurred.'],
  ['Python client', /\bkubernetes\.client/, 'kubernetes.client.exceptions.ApiException: (403)'],
  ['Python client', /\bkubernetes\.config/, 'kubernetes.config.config_exception.ConfigException'],
  ['Python client', /\bkubernetes\.dynamic/, 'kubernetes.dynamic.exceptions.NotFoundError: 404'],
  ['Python client', /\bkubernetes\/client\//, 'File "/app/kubernetes/client/rest.py", line 238'],
  ['Python client', /\bkubernetes\/watch\//, 'File "/app/kubernetes/watch/watch.py", line 165'],
  ['Python client', /\bkubernetes\/dynamic\//, 'File "/app/kubernetes/dynamic/client.py", line 55'],
  ['Python client', /\bkubernetes\\client/, 'File "C:\\app\\kubernetes\\client\\rest.py", line 238'],
  ['kubernetes_asyncio', /kubernetes_asyncio/, 'kubernetes_asyncio.client.exceptions.ApiException: (403)'],
  ['JavaScript client', /@kubernetes\/client-node/, 'at /app/node_modules/@kubernetes/client-node/dist/watch.js:70:9'],
  [
    'JavaScript client',
    /@kubernetes\\client-node/,
    'at C:\\app\\node_modules\\@kubernetes\\client-node\\dist\\watch.js:70:9',
  ],
  ['kubernetes-client', /kubernetes-client[/\\]/, 'at /app/node_modules/kubernetes-client/lib/config.js:20:9'],
  ['kubeclient', /[Kk]ubeclient/, 'Kubeclient::HttpError'],
  ['kubeclient', /KubeException/, 'KubeException: HTTP status code 401'],
  ['Ruby k8s-client', /K8s::(?:Error|Transport)/, 'K8s::Error::Forbidden'],
  ['pykube', /\bpykube/, 'pykube.exceptions.HTTPError'],
  ['Kopf', /\bkopf[./]/, 'kopf.reactor.queueing'],
  ['kr8s', /\bkr8s/, 'kr8s._exceptions.ServerError'],
  ['lightkube', /lightkube/, 'lightkube.core.exceptions.ApiError'],
  ['C# client', /\bk8s\.Kubernetes/, 'at k8s.Kubernetes.SendRequestRaw'],
  ['C# client', /\bk8s\.Autorest/, 'k8s.Autorest.HttpOperationException'],
  ['C# client', /\bk8s\.Exceptions/, 'k8s.Exceptions.KubeConfigException'],
  ['C# client', /\bk8s\.Watcher/, 'at k8s.Watcher`1.WatcherLoop'],
  ['kube-rs', /\bkube::/, 'WARN kube::client: eof in poll'],
  ['kube-rs', /\bkube_client::/, 'ERROR kube_client::client::builder: failed with error'],
  ['kube-rs', /\bkube_runtime::/, 'WARN kube_runtime::watcher: watcher error'],
  [
    'Terraform',
    /(?:resource|data|provider)(?: "kubernetes| "kubectl)/,
    'on main.tf line 1, in resource "kubernetes_namespace" "shop":',
  ],
  [
    'Terraform',
    /(?:with|^\*) (?:module\.\S{1,200}\.)?(?:kubernetes_|kubectl_manifest)/,
    'with kubernetes_namespace.shop,',
  ],
  ['OpenShift’s Python client', /openshift\/dynamic/, 'File "/app/openshift/dynamic/client.py", line 42'],
  ['OpenShift’s Python client', /openshift\.dynamic/, 'openshift.dynamic.exceptions.ForbiddenError: 403'],
  ['Ansible', /kubernetes\.core/, 'ansible_kubernetes.core.k8s_payload.zip'],
  ['Ansible', /community\.kubernetes/, 'ansible_community.kubernetes.k8s_payload.zip'],
  ['Ansible', /AnsiballZ_k8s/, 'File "/tmp/AnsiballZ_k8s.py", line 102'],
]);
/** The start of a message that someone has broken over several lines. */
const OPENING = messagePattern(
  /Unable to authenticate the request|identity of the API Server|Unable to connect to the server|\/version\?timeout=|\/api\?timeout=/,
);
/** Messages that quote an error from some other server. */
const OTHER_WORK =
  /probe (?:failed|errored)|[Pp]robe for |pull(?:ing)? (?:and unpack )?image|ErrImagePull|PullImage|container registry|Error response from daemon|\/v2\/(?:["\s:]|\S{1,200}\/(?:manifests|blobs)\/)|chart repositor|index\.yaml|oidc(?::| authenticator)|openid-configuration|TLS handshake error from|\.sock\b|:102(?:48|49|5[1-9])\b/;
const OTHER_PRODUCT =
  /postgres|mysql|mongo|redis|kafka|elasticsearch|rabbitmq|amqp|jdbc|smtp|ldap|\bnpm\b|\bpip\b|\bgit\b/i;
const OTHER_LIBRARY = messagePattern([
  [
    'Node.js',
    /node_(?:modules\/pg|modules\/postgres|modules\/mysql|modules\/mongo|modules\/redis|modules\/ioredis|modules\/amqplib|modules\/kafkajs|modules\/nodemailer)/,
    'at /app/node_modules/pg/lib/client.js:132:73',
  ],
  ['psycopg', /psycopg/, 'psycopg2.OperationalError'],
  ['PyMongo', /pymongo/, 'pymongo.errors.ServerSelectionTimeoutError'],
  ['smtplib', /smtplib/, 'smtplib.SMTPConnectError'],
  ['botocore', /botocore/, 'botocore.exceptions.EndpointConnectionError'],
  ['pip', /pip\._vendor/, 'pip._vendor.urllib3.exceptions.ReadTimeoutError'],
  [
    'Java',
    /\bat (?:org\.postgresql|com\.mysql|com\.mongodb|redis\.clients|io\.lettuce|org\.apache\.kafka|org\.elasticsearch|com\.rabbitmq|com\.amazonaws)/,
    'at org.postgresql.Driver.connect(Driver.java:297)',
  ],
  ['npm', /npm ERR!/, 'npm ERR! code ECONNREFUSED'],
  ['npm', /npm error/, 'npm error code ECONNREFUSED'],
]);
const ASKS_THE_API =
  /^(?:\S{1,80} ){0,3}(?:kubectl|oc|k) (?!.{0,400}\b(?:logs?|exec|run|rsh|debug|describe|events?|https?:)\b)/;
const ANY_URL = /\b(?:https?|wss?|tcp):\/\/(?!(?:kubernetes\.io|curl\.(?:se|haxx)|go\.microsoft))/;
/** About the depth of a stack trace. */
const NEARBY_LINES = 40;
const BROKEN_LINES = 2;

const knownPlaces = onceForEachWorld(() => new Map<RegExp, Map<Section | undefined, Set<number>>>());

export function peerOf(world: World, message: Message): Peer {
  const { text, section } = message;
  const address = addressIn(text);
  // A health check that needs the API passes on why it failed.
  if (text.includes('probe failed') && API_PATH.test(text) && address && isServiceAddress(world, address))
    return 'named';
  if (isRelayed(text) || OTHER_WORK.test(text)) return 'other';
  const isWorded = API_WORDS.test(text) || (/[Ss]erver version/.test(text) && mayServeTheApi(address));
  if (API_PATH.test(text) || isWorded || (address && isApiAddress(world, address))) return 'named';
  if (CLIENT_LIBRARY.test(text)) return 'named';
  if (message.source !== 'text' || OTHER_PRODUCT.test(text)) return 'other';
  const command = section?.command ?? '';
  if (!section?.isLog && commandAsksTheApi(world, command)) return 'nearby';
  if (ANY_URL.test(text) || /with url: \/(?!version|apis?\b\/?[\s?])/.test(text)) return 'other';
  if (isNear(world, message, OTHER_LIBRARY)) return 'other';
  if (isNear(world, message, CLIENT_LIBRARY) && mayServeTheApi(address)) return 'nearby';
  if (!address && isNear(world, message, OPENING, BROKEN_LINES)) return 'nearby';
  return address || command || message.subject ? 'other' : 'unknown';
}

export function isOfApi(world: World, message: Message): boolean {
  const peer = peerOf(world, message);
  return peer === 'named' || peer === 'nearby';
}

/** The address that was dialled, by the message or else by its command. */
export function dialled({ text, section }: Message): Address | undefined {
  return addressIn(text) ?? (section?.isLog ? undefined : addressIn(section?.command ?? ''));
}

function commandAsksTheApi(world: World, command: string): boolean {
  if (!/\b(?:curl|wget|nc|telnet) /.test(command)) return ASKS_THE_API.test(command) || /\boc login\b/.test(command);
  const address = addressIn(command);
  return (
    API_PATH.test(command) ||
    /KUBERNETES_(?:SERVICE|PORT)|APISERVER/.test(command) ||
    (!!address && isApiAddress(world, address))
  );
}

function mayServeTheApi(address: Address | undefined): boolean {
  return !address?.port || [80, 443, 8001, 8080, 8443].includes(address.port) || address.port > 30_000;
}

function isNear(world: World, message: Message, context: MessagePattern, reach = NEARBY_LINES): boolean {
  const bySign = knownPlaces(world);
  let places = bySign.get(context);
  if (!places) {
    bySign.set(context, (places = new Map<Section | undefined, Set<number>>()));
    for (const { message: other } of world.matching(context)) {
      const lines = places.get(other.section) ?? new Set<number>();
      for (const line of linesOf(other)) lines.add(line);
      places.set(other.section, lines);
    }
  }
  const lines = places.get(message.section);
  const [line = 0] = linesOf(message);
  for (let each = line - reach; lines && each <= line + reach; each++) if (lines.has(each)) return true;
  return false;
}
