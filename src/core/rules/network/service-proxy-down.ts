import { activeMatches } from '../../analysis/active-matches';
import { attribute } from '../../analysis/attribution';
import { isUp, lacks } from '../../analysis/calls/backends';
import { failedCalls, type Call } from '../../analysis/calls/failed-calls';
import { messageEvidence } from '../../analysis/evidence';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { Message } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import { append } from '../../util/collections';
import { listed } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { isBlocked } from './policy-blocks';

const SYNC_FAILS = messagePattern(
  /proxier\.go:\d{1,5}\] "?(?:Failed to execute iptables-restore|Failed to ensure (?:that \w{1,10} )?chain|nftables sync failed|Sync failed|Failed to (?:add IPVS|sync) service)/,
);
const RESTART = {
  title: 'Restart kube-proxy on that node, and read its log',
  detail: 'It may be a pod in kube-system, a systemd unit, or part of the network plugin.',
};

export const serviceProxyDown: Rule = {
  cause: 'network.service-proxy-down',
  about: {
    when: 'Pods on one node get no answer at the addresses of Services that have ready pods, and no policy is in the way; or kube-proxy logs that it cannot write its rules. With one such Service it is only `possible`.',
    notFor: 'A Service that is empty or lacks the port, or calls that fail from several nodes.',
  },
  explains: ['container.dependency-unreachable', 'network.dns', 'api.service-ip-unreachable'],
  followsOutage: true,
  detect: (world, request) => [
    ...byCalls(world, request),
    ...activeMatches(world, SYNC_FAILS).map(({ message }) => byLog(world, message)),
  ],
};

function byCalls(world: World, request: RequestEvidence): Detection[] {
  const byNode = new Map<string, Call[]>();
  for (const call of failedCalls(world)) if (call.pod?.node && isLost(world, call)) append(byNode, call.pod.node, call);
  const [[node, calls] = [], another] = byNode;
  if (!node || !calls || another) return [];
  const names = [...new Set(calls.flatMap(({ service }) => service?.ref.name ?? []))];
  const [first] = calls.filter(
    ({ way, isFatal, persists }) => way?.name !== 'unresolved' && (isFatal || persists || names.length > 2),
  );
  if (!first?.subject) return [];
  request({ type: 'node-pods', node }, first.subject);
  const proxy = (world.allPodsOn(node) ?? world.seenPodsOn(node)).find(({ ref }) => ref.name.startsWith('kube-proxy'));
  const isLikely = names.length > 1 || proxy?.ready === false;
  // For a caller that is down, its own error says more than a guess.
  if (!isLikely && (first.isFatal || proxy)) return [];
  return [
    {
      subject: { kind: 'Node', name: node },
      severity: isLikely ? 'error' : 'warning',
      certainty: isLikely ? 'likely' : 'possible',
      tier: first.isFatal ? 'workload' : 'secondary',
      brief: 'Service addresses do not work',
      summary: `Pods on node ${node} get no answer from ${listed(names)}, although ready pods are behind ${names.length > 1 ? 'them' : 'it'}: the node’s Service rules look stale or missing.`,
      evidence: names
        .slice(0, 3)
        .flatMap((name) => calls.find(({ service }) => service?.ref.name === name)?.evidence ?? []),
      toSettle:
        'From a pod on that node, connect to a backend’s pod IP. If that works, it is kube-proxy; if not, the pod network.',
      affects: calls.flatMap(({ subject }) => subject ?? []),
      reliesOn: proxy && [proxy.ref],
      fixes: [RESTART],
    },
  ];
}

/** Without rules, a packet to a Service's address leaves by the default route, and nothing answers. */
function isLost(world: World, call: Call): boolean {
  const { service, way, address, message } = call;
  if (!service || service.clusterIps.length === 0 || !way || way.name === 'refused' || way.name === 'handshake')
    return false;
  // It was the server's own call that failed, or an answer that was slow.
  if (/rpc error.{1,1000}rpc error|awaiting headers/.test(message?.text ?? '')) return false;
  return !lacks(call.service, address?.port) && isUp(world, service) && !isBlocked(world, call);
}

function byLog(world: World, message: Message): Detection {
  const node = world.pod(message.subject)?.node;
  return {
    ...attribute(world, message),
    ...(node ? { subject: { kind: 'Node', name: node }, container: undefined } : {}),
    certainty: 'likely',
    brief: 'kube-proxy cannot write its rules',
    summary: 'kube-proxy cannot write the node’s rules, so Service addresses go stale.',
    evidence: [messageEvidence(message)],
    fixes: [{ title: 'Load the kernel modules that it needs, and match its iptables mode to the node’s' }],
  };
}
