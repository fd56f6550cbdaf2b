import { POD_EFFECTS } from '../../analysis/active-matches';
import { addressText, type Way } from '../../analysis/calls/connection-errors';
import { peerOf } from '../../analysis/calls/peer';
import { namesStreamUrl } from '../../analysis/disconnects/wordings';
import { programMessages } from '../../analysis/prose';
import type { Detection } from '../../model/detection';
import type { Fix } from '../../model/finding';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { clientErrors, OWN_ERRORS, type ClientFault } from './client-errors';
import { failedConnections, type FailedConnection } from './connection';
import { apiDetection, unlessFollowedBy, unlessRecovered } from './detection';

const OWN_WAYS: readonly [RegExp, string, string][] = [
  [/ENOTFOUND|EAI_AGAIN/, 'name does not resolve', 'its name does not resolve'],
  [/ECONNREFUSED/, 'connection refused', 'the connection is refused'],
  [/E(?:TIMEDOUT|HOSTUNREACH|NETUNREACH)|no answer within/, 'no answer', 'it does not answer'],
  [
    /: the (?:reply is larger|reply did not end|list has more|list never ends)/,
    'a reply over the limit',
    'a reply does not end within the limits',
  ],
];

/** Something took the connection, and no API server served the request. */
const UNANSWERED = messagePattern([
  [
    'client-go',
    /unable to return a response in the time allotted/,
    'the server was unable to return a response in the time allotted',
  ],
  [
    'kubectl',
    /(?:\(ServiceUnavailable\)|API group list): the server is currently unable to handle the request(?:$| \(\w{1,16} [a-z]{1,60}\))/,
    'Error from server (ServiceUnavailable): the server is currently unable to handle the request',
  ],
  [
    'client-go',
    /an error on the server \("(?:"|error trying to reach service: (?:read|write|EOF|tunnel))/,
    'an error on the server ("") has prevented the request from succeeding',
  ],
  [
    'kubectl',
    /Original error: (?:context deadline exceeded|net\/http: request canceled)/,
    'Unexpected error when reading response body. Original error: context deadline exceeded',
  ],
]);
const DROPPED = messagePattern(
  /(?:Get|Put|Post|Patch) "?https:\/\/\S{1,600}: (?:EOF|context deadline exceeded|read tcp \S{1,120} read: connection reset by peer)/,
);
/** `minikube status`. */
const STOPPED = messagePattern(/^\s{0,8}apiserver: (?:Stopped|Paused)$/);
const STARTED = messagePattern(/^\s{0,8}apiserver: Running$|Done! kubectl is now configured/);
const OWN_PROXY = /: proxy (\S+), set by ([\w.-]+): /;

const CHECK_ALL: Fix = { title: 'Check the VPN or tunnel, the server address, and that the cluster is up' };
const FIXES: Record<Way['name'], Fix> = {
  proxy: { title: 'Add the API server to NO_PROXY, or correct HTTPS_PROXY' },
  unresolved: {
    title: 'Check that the cluster still exists, and that this machine’s DNS knows its name',
    detail: 'A private endpoint resolves only inside its network. A cluster that was made anew has a new name.',
  },
  refused: {
    title: 'Start the API server, or correct its address in the kubeconfig',
    detail:
      'Nothing listens there. On the control plane, the list of containers (crictl ps -a) and the kubelet’s journal say why.',
  },
  'no-route': { title: 'Check that the host is up and still has that address, then the VPN and the firewall' },
  handshake: { title: 'Check the control plane’s memory and load, then any proxy and the path’s MTU' },
  silent: { title: 'Check the VPN, the firewall and the cluster’s list of allowed addresses' },
};

export const unreachable: Rule = {
  cause: 'api.unreachable',
  about: {
    when: 'A client cannot connect to the API server: the connection is refused, times out or has no route, or the name does not resolve. In a text, also a request that it drops, or answers only with a timeout or a 503.',
    notFor:
      'Connections to anything else, such as a database or a registry. A log that goes on to connect gives `info`.',
  },
  explains: POD_EFFECTS,
  tier: 'own-connection',
  detect(world) {
    const failed = failedConnections(world, 'server').map((each) => describeFailure(world, each));
    return [...ownErrors(world), ...(failed.length > 0 ? failed : [...stopped(world), ...unanswered(world)])];
  },
};

/** Takes every error of our own requests that no other rule names, so that none passes for health. */
function ownErrors(world: World): Detection[] {
  const signatures = Object.values(OWN_ERRORS);
  if (world.messages.some(({ source, text }) => source === 'client' && signatures.some((each) => each.test(text))))
    return [];
  return clientErrors(world, /^/, ({ input }) => {
    const [, proxy, source] = OWN_PROXY.exec(input) ?? [];
    if (proxy) return proxyFault(proxy, source);
    const [, brief = 'requests fail', how = 'requests to it fail'] =
      OWN_WAYS.find(([pattern]) => pattern.test(input)) ?? [];
    return { brief, summary: `The API server cannot be read: ${how}.`, fixes: [CHECK_ALL] };
  });
}

function proxyFault(proxy: string, source: string | undefined): ClientFault {
  const exempt =
    source === 'proxy-url' ? '' : `, or add the API server to ${source === 'http.proxy' ? 'http.noProxy' : 'NO_PROXY'}`;
  return {
    brief: 'no way through the proxy',
    summary: `The API server cannot be reached through the proxy ${proxy}, which ${source} names.`,
    fixes: [
      { title: `Check the proxy, its credentials and that it can reach the cluster; correct ${source}${exempt}` },
    ],
  };
}

function stopped(world: World): Detection[] {
  return [...programMessages(world, STOPPED)].map((message) =>
    apiDetection(world, message, {
      certainty: 'confirmed',
      brief: 'API server: not running',
      summary: 'minikube says that its API server is not running.',
      fixes: [{ title: 'Start it with minikube start, or minikube unpause. If it stops again, read minikube logs' }],
      ...unlessFollowedBy(world, message, STARTED),
    }),
  );
}

function unanswered(world: World): Detection[] {
  if (!world.isExcerpt) return [];
  const dropped = [...programMessages(world, DROPPED)].filter(
    (message) => !namesStreamUrl(message.text) && !message.subject && peerOf(world, message) === 'named',
  );
  return [...programMessages(world, UNANSWERED), ...dropped].map((message) =>
    apiDetection(world, message, {
      certainty: 'likely',
      tier: 'doubtful-aside',
      isFallback: !dropped.includes(message),
      brief: 'API server: requests get no answer',
      summary: 'The API server, or a proxy in front of it, takes the connection and does not serve the request.',
      toSettle: 'See which of its checks fails: kubectl get --raw "/readyz?verbose"',
      fixes: [{ title: 'Check the API server’s and etcd’s health and load, then any proxy in front of them' }],
      ...unlessRecovered(world, message),
    }),
  );
}

function describeFailure(world: World, { message, address, way, isSure }: FailedConnection): Detection {
  return apiDetection(world, message, {
    certainty: isSure ? 'confirmed' : 'likely',
    brief: `API server: ${way?.brief ?? 'requests fail'}`,
    summary: `The API server${address ? ` at ${addressText(address)}` : ''} cannot be reached${way ? `: ${way.how}` : ''}.`,
    toSettle: isSure ? undefined : 'From the same place, with the same kubeconfig, run: kubectl get --raw /readyz',
    fixes: [way ? FIXES[way.name] : CHECK_ALL],
    ...unlessRecovered(world, message),
  });
}
