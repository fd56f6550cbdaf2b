// A refused connection or a bad certificate reads the same whoever the peer is. This tells whether it was the API server.
import type { Message, Section } from '../../model/facts';
import { messagePattern, type MessagePattern } from '../../patterns/message-pattern';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { linesOf } from '../active-matches';
import { addressIn, isApiAddress, isServiceAddress, type Address } from './connection-errors';
import { isRelayed } from './relayed';

/** `said`: the message names it. `nearby`: the command or the lines around it do. `unknown`: nothing names any peer. */
export type Peer = 'said' | 'nearby' | 'unknown' | 'other';

const API_PATH =
  /\/api\/v1\/(?:watch\/)?(?:namespaces|pods|nodes|endpoints|secrets|configmaps|persistentvolume(?:claim)?s|serviceaccounts|replicationcontrollers|resourcequotas|componentstatuses)\b|\/api\/v1\/(?:services|events)\?\S{0,200}(?:resourceVersion|Selector|limit=500|watch)|\/apis\/[a-z][a-z\d.-]{1,80}\/v\d|\/(?:apis?(?:\/v1)?|version|healthz|readyz|livez|openapi\/v[23])\/?\?timeout=\d|with url: \/(?:version|apis)\/? |\/k8s\/clusters\/|\/\.well-known\/oauth-authorization-server/;
const API_WORDS =
  /Unable to connect to the server: |connection to the server \S{1,200} was refused|[Kk]ubernetes cluster (?:\S{1,80} )?unreachable|server API group list|[Ff]ailed to (?:list|watch) \*|Kubernetes API|\b(?:kube-)?api-?server (?:is|at|connection)|(?:to|with|from|contact|reach) (?:the )?(?:k8s|[Kk]ubernetes|kube-?api\w{0,6}|apiserver)\b(?![.-])|error retrieving resource lock|Unable to register node|error getting ClusterInformation|failed to download openapi|cluster-info ConfigMap|API group resources|unable to recognize "|Failed to get client due to|provided the correct host and port|The server uses a certificate|Error while proxying request|load initial state of resource|failed to get CA certs|identity of the API Server|communicate with API server|\[filter_kube\]|\[filter:kubernetes/;
const CLIENT_LIBRARY = messagePattern(
  /io\.fabric8\.kubernetes|io\.kubernetes\.client|KubernetesClientException|\bkubernetes\.client|\bkubernetes\.config|\bkubernetes\.dynamic|\bkubernetes\/client\/|\bkubernetes\/watch\/|\bkubernetes\/dynamic\/|\bkubernetes\\client|kubernetes_asyncio|@kubernetes\/client-node|@kubernetes\\client-node|kubernetes-client[/\\]|[Kk]ubeclient|KubeException|K8s::(?:Error|Transport)|\bpykube|\bkopf[./]|\bkr8s|lightkube|\bk8s\.Kubernetes|\bk8s\.Autorest|\bk8s\.Exceptions|\bk8s\.Watcher|\bkube::|\bkube_client::|\bkube_runtime::|(?:resource|data|provider)(?: "kubernetes| "kubectl)|(?:with|^\*) (?:module\.\S{1,200}\.)?(?:kubernetes_|kubectl_manifest)|openshift\/dynamic|openshift\.dynamic|kubernetes\.core|community\.kubernetes|AnsiballZ_k8s/,
);
/** The start of a message that someone has broken over several lines. */
const OPENING = messagePattern(
  /Unable to authenticate the request|identity of the API Server|Unable to connect to the server|\/version\?timeout=|\/api\?timeout=/,
);
/** These quote an error that they had from some other server. */
const OTHER_WORK =
  /probe (?:failed|errored)|[Pp]robe for |pull(?:ing)? (?:and unpack )?image|ErrImagePull|PullImage|container registry|Error response from daemon|\/v2\/(?:["\s:]|\S{1,200}\/(?:manifests|blobs)\/)|chart repositor|index\.yaml|oidc(?::| authenticator)|openid-configuration|TLS handshake error from|\.sock\b|:102(?:48|49|5[1-9])\b/;
const OTHER_PRODUCT =
  /postgres|mysql|mongo|redis|kafka|elasticsearch|rabbitmq|amqp|jdbc|smtp|ldap|\bnpm\b|\bpip\b|\bgit\b/i;
const OTHER_LIBRARY = messagePattern(
  /node_(?:modules\/pg|modules\/postgres|modules\/mysql|modules\/mongo|modules\/redis|modules\/ioredis|modules\/amqplib|modules\/kafkajs|modules\/nodemailer)|psycopg|pymongo|smtplib|botocore|pip\._vendor|\bat (?:org\.postgresql|com\.mysql|com\.mongodb|redis\.clients|io\.lettuce|org\.apache\.kafka|org\.elasticsearch|com\.rabbitmq|com\.amazonaws)|npm ERR!|npm error/,
);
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
    return 'said';
  if (isRelayed(text) || OTHER_WORK.test(text)) return 'other';
  const isWorded = API_WORDS.test(text) || (/[Ss]erver version/.test(text) && mayServeTheApi(address));
  if (API_PATH.test(text) || isWorded || (address && isApiAddress(world, address))) return 'said';
  if (CLIENT_LIBRARY.test(text)) return 'said';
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
  return peer === 'said' || peer === 'nearby';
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
