import { activeMatches, POD_EFFECTS } from '../../analysis/active-matches';
import { attribute } from '../../analysis/attribution';
import { serviceOf, settingsOf } from '../../analysis/calls/settings';
import { calledAddress } from '../../analysis/calls/wordings';
import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import type { Detection } from '../../model/detection';
import type { Message, PodFacts } from '../../model/facts';
import { slashName } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import { podsBehind, resolveAddress } from '../../world/address';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const PLAIN_SERVER = messagePattern([
  [
    'Envoy',
    /TLS.error.{1,40}OPENSSL_internal:WRONG_VERSION_NUMBER/,
    'TLS_error:|268435703:SSL routines:OPENSSL_internal:WRONG_VERSION_NUMBER:TLS_error_end',
  ],
]);
const PLAIN_CLIENT = messagePattern([
  [
    'Envoy',
    /TLS.error.{1,40}OPENSSL_internal:(?:HTTP_REQUEST|PEER_DID_NOT_RETURN_A_CERTIFICATE)/,
    'TLS error: 268435612:SSL routines:OPENSSL_internal:HTTP_REQUEST',
  ],
  ['Istio', /\bNR filter_chain_not_found|details": ?"filter_chain_not_found/, '"- - -" 0 NR filter_chain_not_found'],
  [
    'ztunnel',
    /policy rejection: .{0,100}(?:istio_converted_static_strict|converted_peer_authentication)/,
    'policy rejection: explicitly denied by: istio-system/istio_converted_static_strict',
  ],
]);
const RESET = messagePattern(/onnection reset by peer|read ECONNRESET|SocketException: Connection reset/);
const REPEATS = 3;
const LIST_POLICIES = 'List the policies: kubectl get peerauthentications,destinationrules -A';
const JOIN_MESH = [
  { title: 'Give the client a sidecar, and remove any DestinationRule that sets tls.mode to DISABLE for the server' },
  { title: 'Or, for a client that must stay outside the mesh, set the server’s PeerAuthentication to PERMISSIVE' },
];

export const mtlsMismatch: Rule = {
  cause: 'mesh.mtls-mismatch',
  about: {
    when: 'A mesh’s proxy says that its peer speaks plain text where it expects TLS, or a pod with no sidecar keeps having its connections reset by a Service whose pods all have Istio’s. The mesh’s policies are not read.',
    notFor: 'A program’s own TLS error, or a single reset.',
  },
  explains: POD_EFFECTS,
  replaces: ['route.upstream-error', 'container.dependency-unreachable'],
  *detect(world) {
    for (const { message } of activeMatches(world, PLAIN_SERVER, PLAIN_CLIENT)) {
      const isServerPlain = PLAIN_SERVER.test(message.text);
      const title = 'Give the server a sidecar, or remove the DestinationRule’s tls.mode that forces TLS to that port';
      yield {
        ...attribute(world, message),
        certainty: 'likely',
        brief: `the ${isServerPlain ? 'server' : 'client'} does not speak mesh TLS`,
        summary: isServerPlain
          ? 'The mesh’s proxy sends TLS to a server that answers in plain text (WRONG_VERSION_NUMBER).'
          : 'The mesh’s proxy requires mutual TLS, and a client connects without it.',
        evidence: [messageEvidence(message)],
        toSettle: LIST_POLICIES,
        fixes: isServerPlain ? [{ title }] : JOIN_MESH,
      };
    }
    for (const { message } of activeMatches(world, RESET)) yield* resetByMesh(world, message);
  },
};

function hasSidecar({ containers }: PodFacts): boolean {
  return containers.some(({ name }) => name === 'istio-proxy');
}

function resetByMesh(world: World, message: Message): Detection[] {
  const client = world.pod(message.subject);
  if (!client?.containers[0]?.name || hasSidecar(client) || message.source !== 'text') return [];
  const attribution = attribute(world, message);
  if (attribution.severity !== 'error' && (message.count ?? 1) < REPEATS) return [];
  const host = /->([\d.]{7,15}):/.exec(message.text)?.[1] ?? calledAddress(message.text)?.host;
  const settings = client.containers.flatMap((container) => settingsOf(client, container));
  const targets = host
    ? [resolveAddress(world, host, client.ref.namespace)]
    : settings.map((setting) => serviceOf(world, setting));
  const servers = targets.flatMap((each) => (each?.type === 'service' ? podsBehind(world, each.ref) : (each ?? [])));
  const [server] = servers;
  if (!server || !servers.every((pod) => pod.ready && hasSidecar(pod))) return [];
  const [from, to] = [client, server].map(({ ref }) => slashName(world.rolloutOf(ref)));
  return [
    {
      ...attribution,
      certainty: 'likely',
      brief: 'no sidecar, and its server has one',
      summary: `${from} has no Istio sidecar, and ${to}, which has one, resets its connections, as STRICT mutual TLS does.`,
      evidence: [messageEvidence(message), fieldEvidence(server, ['spec'], `Pod ${server.ref.name} has istio-proxy`)],
      toSettle: LIST_POLICIES,
      fixes: JOIN_MESH,
    },
  ];
}
