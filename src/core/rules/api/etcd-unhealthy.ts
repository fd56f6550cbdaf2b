import { activeMatches, captured, POD_EFFECTS } from '../../analysis/active-matches';
import { whyCallFailed } from '../../analysis/calls/connection-errors';
import { ETCD_DIALLED } from '../../analysis/calls/relayed';
import { settingsOf } from '../../analysis/calls/settings';
import type { DetectionDetails, Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import type { Fix } from '../../model/finding';
import type { ObjectRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import { backendsOf, resolveAddress } from '../../world/address';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { clientErrors, OWN_ERRORS } from './client-errors';
import { apiDetection, unlessRecovered } from './detection';
import { etcdByProbe } from './etcd-by-probe';
import { QUOTA_SPENT } from './etcd-full';

/** Storage errors that only an API server logs. */
export const STORAGE_FAILS = messagePattern([
  ['API server', /\[-\]etcd failed/, '[-]etcd failed: reason withheld'],
  ['API server', /\[-\]etcd-[\w-]{1,20} failed/, '[-]etcd-readiness failed: reason withheld'],
  ['API server', /etcd failed to reach any server/, 'etcd failed to reach any server'],
  ['API server', /Unable to create storage backend/, 'Unable to create storage backend: config'],
  [
    'API server',
    /[Ee]rror creating (?:leases|storage factory)/,
    'Error creating leases: error creating storage factory: context deadline exceeded',
  ],
  ['API server', /healthz check etcd failed/, 'healthz check etcd failed: context deadline exceeded'],
  ['API server', /etcd check failed/, 'etcd check failed: readyz'],
  ['API server', /etcd-readiness check failed/, 'etcd-readiness check failed: readyz'],
  [
    'k3s',
    /Failed to test (?:data store|etcd) connection/,
    'Failed to test data store connection: context deadline exceeded',
  ],
  ['kubectl', /^etcd-\d{1,2}\s{1,40}Unhealthy/, 'etcd-0   Unhealthy   context deadline exceeded'],
]);
const ANSWERS_BADLY = messagePattern([
  [
    'etcd',
    /etcdserver: (?:request timed out|leader changed|no leader|too many requests|unhealthy cluster|server stopped|corrupt cluster)/,
    'Error from server: etcdserver: request timed out',
  ],
  [
    'etcd’s client',
    /etcd cluster is unavailable or misconfigured/,
    'client: etcd cluster is unavailable or misconfigured',
  ],
  ['kubeadm', /etcd cluster is not healthy/, 'error execution phase check-etcd: etcd cluster is not healthy'],
  ['etcd’s client', /etcd member \S{1,200} has no leader/, 'client: etcd member https://10.0.0.5:2379 has no leader'],
  [
    'etcdctl',
    /is unhealthy: failed to (?:commit proposal|connect)/,
    'https://10.0.0.5:2379 is unhealthy: failed to commit proposal',
  ],
]);
const MEMBER_FAILS = messagePattern([
  ['etcd', /failed to publish local member/, 'failed to publish local member to cluster through raft'],
  ['etcd', /etcdserver: publish error/, 'etcdserver: publish error: etcdserver: request timed out'],
  ['etcd', /lost leader \w{1,16} at term/, 'raft.node: 1a2b lost leader 3c4d at term 7'],
  ['etcd', /prober detected unhealthy status/, '"msg":"prober detected unhealthy status"'],
  [
    'etcd',
    /health check for peer \w{1,16} could not connect/,
    'rafthttp: health check for peer 3c4d could not connect',
  ],
  ['etcd', /reach the peer ?URL/, '"msg":"failed to reach the peer URL"'],
  ['etcd', /timed out waiting for read index/, 'timed out waiting for read index response'],
  ['etcd', /failed to recover v3 backend/, 'failed to recover v3 backend from snapshot'],
  [
    'etcd',
    /failed to find database snapshot/,
    "failed to find database snapshot file (snap: snapshot file doesn't exist)",
  ],
  ['etcd', /wal: crc mismatch/, 'wal: crc mismatch'],
  ['etcd', /walpb: crc mismatch/, 'walpb: crc mismatch'],
  ['etcd', /member \w{1,16} has already been bootstrapped/, 'member 1a2b has already been bootstrapped'],
  ['etcd', /request cluster ID mismatch/, 'rafthttp: request cluster ID mismatch (got 1a2b want 3c4d)'],
  ['etcd', /serving \/health false/, 'serving /health false; no leader'],
  ['etcd', /failed to get read index/, 'failed to get read index from Raft'],
  ['etcd', /rafthttp: failed to dial/, 'rafthttp: failed to dial 3c4d on stream Message'],
  ['etcd', /the connection to peer \w{1,16} is unhealthy/, 'rafthttp: the connection to peer 3c4d is unhealthy'],
  ['etcd', /peer became inactive \(message send/, 'peer became inactive (message send to peer failed)'],
]);
const IS_LATE = messagePattern(
  /(?:failed|leader failed) to send out heartbeat on time|slow fdatasync|wal: sync duration of|waiting for ReadIndex response took too long/,
);
const SLOW_REQUEST = messagePattern(
  /apply request took too long.{0,40}"took":"([\d.]{1,20})s"|took too long \(([\d.]{1,20})s\) to execute/,
);
const HEALTH_CHECK_FAILS = messagePattern(
  /probe (?:for .{1,300} )?failed.{0,80}statuscode: 500|"Probe failed".{0,400}statuscode: 500/,
);
/** An API server opens and drops connections to etcd all day. */
const HUNG_UP = /operation was canceled|context canceled|use of closed network connection|code = Canceled/;
const CONTROL_PLANE = /api-?server|etcd|k3s|rke2/;

const CHECK_MEMBERS: Fix = {
  title: 'Check etcd’s members, quorum and disk latency',
  detail: 'Each member’s log says which it is, and so does: etcdctl endpoint status --cluster',
};

export const etcdUnhealthy: Rule = {
  cause: 'api.etcd-unhealthy',
  about: {
    when: 'An API server, aggregated ones too, cannot use its etcd; or etcd’s own log shows no leader, lost peers or a disk that is too slow; or a probe finds that only cached reads are answered.',
    notFor:
      'Requests that take etcd less than a second, one late heartbeat, or an application that cannot connect to an etcd of its own.',
  },
  explains: [...POD_EFFECTS, 'api.unreachable', 'api.service-ip-unreachable', 'api.aggregated-unavailable'],
  followsOutage: true,
  replaces: ['container.dependency-unreachable'],
  tier: etcdByProbe.tier,
  detect: (world, request) => [
    ...etcdByProbe.detect(world, request),
    ...ownReads(world),
    ...failures(world),
    ...slowness(world),
  ],
};

function ownReads(world: World): Detection[] {
  return clientErrors(world, OWN_ERRORS.storage, () => ({
    brief: 'etcd does not answer',
    summary: 'The API server answers, but not a read that needs its etcd. Watches stay open and deliver nothing.',
    fixes: [CHECK_MEMBERS],
  })).map((detection) => ({
    ...detection,
    certainty: 'likely',
    toSettle: 'Ask for /readyz?verbose, and read etcd’s log.',
  }));
}

function failures(world: World): Detection[] {
  return activeMatches(world, STORAGE_FAILS, ANSWERS_BADLY, MEMBER_FAILS, ETCD_DIALLED).flatMap(({ message }) => {
    const details = QUOTA_SPENT.test(message.text) ? undefined : describeError(world, message);
    return details ? apiDetection(world, message, details) : [];
  });
}

function describeError(world: World, message: Message): DetectionDetails | undefined {
  const { text } = message;
  const fixes = [CHECK_MEMBERS];
  const answer = captured(/etcdserver: (request timed out|leader changed|no leader|too many requests)/, text);
  if (MEMBER_FAILS.test(text))
    return {
      brief: 'etcd member is failing',
      summary: 'An etcd member has lost its peers, its leader or its data.',
      fixes,
    };
  const isSure = STORAGE_FAILS.test(text) || ANSWERS_BADLY.test(text);
  if (!isSure && !isFailedDial(message)) return undefined;
  const why = answer ? `it answers "${answer}"` : whyCallFailed(text);
  return {
    certainty: isSure ? 'confirmed' : 'likely',
    brief: 'cannot use etcd',
    summary: `An API server cannot use its etcd${why ? `: ${why}` : ''}.`,
    toSettle: 'Read etcd’s own log, and check that the server’s --etcd-servers can be reached from where it runs.',
    reliesOn: etcdBehind(world, message),
    affects: !message.subject && STORAGE_FAILS.test(text) ? failingApiServers(world) : undefined,
    fixes,
    ...(answer ? {} : unlessRecovered(world, message)),
  };
}

function isFailedDial({ text, subject }: Message): boolean {
  if (HUNG_UP.test(text) || (subject && !CONTROL_PLANE.test(subject.name))) return false;
  if (text.includes('unary invoker') && !/DeadlineExceeded|Unavailable/.test(text)) return false;
  return !!subject || /createTransport|unary invoker|etcd-endpoints|Error from server|apiserver/.test(text);
}

function etcdBehind(world: World, { text, subject }: Message): ObjectRef[] {
  const hosts = [...text.matchAll(/(?:\/\/|[\s"{[])([\w.-]{1,253}):2379\b/g)].flatMap(([, host]) => host ?? []);
  const pod = world.pod(subject);
  const given = (pod?.containers.flatMap((each) => settingsOf(pod, each)) ?? []).filter(
    ({ address }) => address.port === 2379,
  );
  return [...hosts, ...given.map(({ address }) => address.host)].flatMap((host) => {
    const target = resolveAddress(world, host, subject?.namespace);
    return target ? backendsOf(world, target.ref) : [];
  });
}

/** A log of failed etcd checks that does not say whose it is belongs to a server whose probe gets 500. */
export function failingApiServers(world: World): ObjectRef[] {
  const probed = world.matching(HEALTH_CHECK_FAILS).flatMap(({ message }) => message.subject ?? []);
  const named = probed.filter(({ name }) => /api-?server/.test(name));
  if (named.length > 0) return named;
  // A server that waits for its etcd keeps running.
  return probed.filter((ref) => world.pod(ref)?.containers.every(({ state }) => state?.type === 'running'));
}

function slowness(world: World): Detection[] {
  const late = activeMatches(world, IS_LATE, SLOW_REQUEST).map(({ message }) => message);
  const count = late.reduce((sum, message) => sum + (message.count ?? 1), 0);
  return late.map((message) =>
    apiDetection(world, message, {
      severity: count > 1 ? 'warning' : 'info',
      certainty: 'likely',
      tier: 'secondary',
      brief: 'etcd is too slow',
      summary: 'etcd falls behind with its heartbeats or its requests, most often because its disk is slow.',
      toSettle: 'Check etcd_disk_wal_fsync_duration_seconds: its 99th percentile should be under 10 ms.',
      fixes: [{ title: 'Give etcd a fast disk of its own, and CPU that it need not share' }],
    }),
  );
}
