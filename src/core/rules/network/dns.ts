import { activeMatches, POD_EFFECTS } from '../../analysis/active-matches';
import { attribute } from '../../analysis/attribution';
import { isDnsFailure } from '../../analysis/calls/dns';
import { callerOf, failedCalls, type Call } from '../../analysis/calls/failed-calls';
import { messageEvidence } from '../../analysis/evidence';
import { visit } from '../../analysis/look-up';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { Message } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import { backendsOf } from '../../world/address';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const LOOPS = messagePattern(/plugin\/loop: (?:Loop \(|Seen ")/);
const UPSTREAM_FAILS = messagePattern(
  /plugin\/errors: 2 \S{1,253} (?!HINFO)\w{1,5}: .{0,120}(?:i\/o timeout|no route to host|connection refused|unreachable)/,
);
/** CoreDNS tests for a loop as it starts. A try or two may fail before the pod's network is up. */
const SELF_TEST_FAILS = messagePattern(/plugin\/errors: \d \S{1,253} HINFO: .{0,120}(?:i\/o timeout|no route to host)/);
const SELF_TESTS = 5;
const UNRESOLVED = messagePattern(
  /Could not resolve host|bad address '|Temporary failure (?:in name resolution|resolving)/,
);
const IN_A_POD = /\b(?:kubectl|oc|k) .{0,200}\b(?:exec|run|rsh) /;
const LOOKUP_FAILS = messagePattern([
  ['dig', /no servers could be reached/, ';; connection timed out; no servers could be reached'],
  [
    'BusyBox',
    /nslookup: (?:read|write to '\S{1,45}'): (?:Connection refused|Host is unreachable)/,
    "nslookup: write to '10.96.0.10': Connection refused",
  ],
  ['dig', /communications error to \S{1,45}#53/, ';; communications error to 10.96.0.10#53: timed out'],
  ['BusyBox', /can't resolve 'kubernetes\.default/, "nslookup: can't resolve 'kubernetes.default'"],
  [
    'nslookup',
    /Can't find kubernetes\.default\.svc\S{0,20} No answer/,
    "*** Can't find kubernetes.default.svc.cluster.local: No answer",
  ],
  [
    'nslookup',
    /server can't find kubernetes\.default(?:\.svc\.cluster\.local)?: /,
    "** server can't find kubernetes.default: NXDOMAIN",
  ],
]);
const CLUSTER_DNS = { kind: 'Service', namespace: 'kube-system', name: 'kube-dns' };

export const dns: Rule = {
  cause: 'network.dns',
  about: {
    when: 'A pod’s resolver does not answer, or does not know a Service that exists; or CoreDNS finds a forwarding loop or cannot reach its upstream. The finding follows `kube-dns` to its pods.',
    notFor: 'A name that no Service has, or a headless Service with no ready pod.',
  },
  explains: POD_EFFECTS,
  followsOutage: true,
  detect: (world, request) => [
    ...failedCalls(world).flatMap((call) => (isDnsFailure(world, call) ? ofClient(world, request, call) : [])),
    ...activeMatches(world, LOOPS, UPSTREAM_FAILS).map(({ message }) => ofServer(world, message)),
    ...activeMatches(world, LOOKUP_FAILS).flatMap(({ message }) =>
      message.section?.isLog ? [] : ofLookup(world, message),
    ),
    ...(world.isExcerpt ? hints(world) : []),
  ],
};

/** Too little on a cluster, where the pods' own lookups tell. */
function hints(world: World): Detection[] {
  const calls = new Set(failedCalls(world).map(({ message }) => message));
  const selfTests = activeMatches(world, SELF_TEST_FAILS).map(({ message }) => message);
  const tries = selfTests.reduce((sum, { count = 1 }) => sum + count, 0);
  return [
    ...(tries < SELF_TESTS ? [] : selfTests).map((message): Detection => ({
      ...ofServer(world, message),
      severity: 'warning',
      tier: 'aside',
    })),
    ...activeMatches(world, UNRESOLVED)
      .filter(({ message }) => !calls.has(message) && IN_A_POD.test(message.section?.command ?? ''))
      .map(({ message }) => ofLookup(world, message)),
  ];
}

function ofClient(world: World, request: RequestEvidence, call: Call): Detection {
  const { subject, address, service, isFatal, persists, pod } = call;
  if (subject && isFatal) visit(world, request, subject, CLUSTER_DNS.namespace);
  return {
    ...callerOf(call),
    onlyAsEffect: !isFatal && !persists && !!pod,
    certainty: 'likely',
    brief: 'DNS lookups fail',
    summary: `The lookup of ${address?.host ?? 'a name'} fails${service ? ', although that Service exists' : ': the resolver gives no answer'}.`,
    evidence: call.evidence,
    toSettle:
      'Read /etc/resolv.conf in the pod, and look at CoreDNS: kubectl -n kube-system get pods -l k8s-app=kube-dns',
    reliesOn: backendsOf(world, CLUSTER_DNS),
    fixes: [
      pod?.hostNetwork
        ? {
            title: 'Set dnsPolicy: ClusterFirstWithHostNet',
            detail: 'Without it, a pod on the host’s network uses the node’s resolver.',
          }
        : { title: 'Check the pod’s dnsPolicy and dnsConfig, CoreDNS, and that port 53 is open to it' },
    ],
  };
}

function ofServer(world: World, message: Message): Detection {
  const loops = LOOPS.test(message.text);
  return {
    ...attribute(world, message),
    ...(loops ? {} : { tier: 'secondary' }),
    certainty: 'confirmed',
    brief: loops ? 'CoreDNS forwards to itself' : 'upstream DNS does not answer',
    summary: loops
      ? 'CoreDNS forwards queries to itself, and exits.'
      : 'CoreDNS cannot reach the resolver that it forwards to.',
    evidence: [messageEvidence(message)],
    fixes: [
      loops
        ? {
            title: 'Point the kubelet’s resolvConf at a file with no loopback resolver',
            detail: 'With systemd-resolved that is /run/systemd/resolve/resolv.conf.',
          }
        : { title: 'Let pods reach that resolver on port 53, or change the forward line in the Corefile' },
    ],
  };
}

function ofLookup(world: World, message: Message): Detection {
  return {
    ...attribute(world, message),
    tier: 'secondary',
    certainty: 'likely',
    brief: 'DNS lookups fail',
    summary: 'A test lookup gets no answer from the cluster’s DNS.',
    evidence: [messageEvidence(message)],
    toSettle: 'Ask a CoreDNS pod by its own IP: if that works, the fault is in kube-proxy.',
    fixes: [{ title: 'Check CoreDNS, and that pods on this node can reach it on port 53' }],
  };
}
