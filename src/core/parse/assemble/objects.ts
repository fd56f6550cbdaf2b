// Summaries of objects that a text shows only in part.
import { isWorkload } from '../../kinds/index';
import { summarize } from '../../kinds/summarize';
import type { ContainerFacts, Facts, PodFacts, WorkloadFacts } from '../../model/facts';
import { hashInName, ownerByName } from '../../model/names';
import { sameRef, type ObjectRef } from '../../model/ref';
import { isObject, objectOf, objectsOf, type JsonObject } from '../../util/json';
import type { MergedObject } from './merge';

const ALWAYS_RESTARTS = ['ReplicaSet', 'StatefulSet', 'DaemonSet', 'ReplicationController'];
/** Pods that use their node's address wherever they run. */
const ON_HOST_NETWORK =
  /^(?:kube-(?:proxy|apiserver|scheduler|controller-manager|flannel|router)|calico-node|weave-net|aws-node|kindnet|canal|(?:[\w-]+-)?node-exporter)-/;

export function factsOf(objects: readonly MergedObject[], exists: (ref: ObjectRef) => boolean): Facts[] {
  const facts = objects.flatMap((shown) => {
    const summary = summarize(completed(shown));
    const isManifest = !isObject(shown.raw.status) && (summary?.type === 'workload' || summary?.type === 'revision');
    const isPartial = !shown.parsed.some(({ view }) => view === 'document');
    return summary && !isManifest ? [{ shown, summary: { ...withOwner(summary, exists), isPartial } }] : [];
  });
  const pods = facts.flatMap(({ summary }) => (summary.type === 'pod' ? summary : []));
  const users = new Map<string, number>();
  for (const { ips, phase } of pods) if (phase === 'Running' && ips[0]) users.set(ips[0], (users.get(ips[0]) ?? 0) + 1);
  const nodeIps = new Set(
    objects.flatMap(({ raw }) => objectsOf(objectOf(raw.status).addresses).map(({ address }) => address)),
  );
  const isHostIp = (ip: string): boolean => nodeIps.has(ip) || (users.get(ip) ?? 0) > 1;
  return facts.map(({ shown, summary }) => {
    // A description lists a condition without its message.
    const statusMessages = summary.statusMessages.filter(
      ({ text, reason, container }) => text && (text !== reason || container !== undefined || summary.type === 'pod'),
    );
    if (summary.type === 'pod') return { ...withUnknowns(summary, shown, isHostIp), statusMessages };
    return { ...(summary.type === 'workload' ? withShownPods(summary, shown, facts) : summary), statusMessages };
  });
}

/** A StatefulSet's description does not count its ready pods, but the text may show those that are not. */
function withShownPods(
  workload: WorkloadFacts,
  { raw }: MergedObject,
  all: readonly { shown: MergedObject; summary: Facts }[],
): WorkloadFacts {
  if (workload.kind !== 'StatefulSet' || objectOf(raw.status).readyReplicas !== undefined) return workload;
  if (!workload.isPartial) return workload;
  const unready = all.filter(
    ({ shown, summary }) =>
      summary.type === 'pod' && sameRef(summary.owner, workload.ref) && isReady(summary, shown) === false,
  );
  const ready = Math.max(0, workload.ready - unready.length);
  return { ...workload, ready, available: ready };
}

function isReady(pod: PodFacts, { raw }: MergedObject): boolean | undefined {
  const status = objectOf(raw.status);
  if (objectsOf(status.conditions).some(({ type }) => type === 'Ready')) return pod.ready;
  const statuses = objectsOf(status.containerStatuses).filter(({ ready }) => typeof ready === 'boolean');
  if (statuses.length > 0) return statuses.every(({ ready }) => ready);
  return pod.phase === 'Pending' ? false : undefined;
}

function completed({ ref: { kind, ...names }, raw, parsed }: MergedObject): JsonObject {
  const metadata = { ...objectOf(raw.metadata), ...names };
  if (!isObject(raw.status) || (kind !== 'ReplicaSet' && !isWorkload(kind))) return { ...raw, kind, metadata };
  // What is not shown is taken to be in order, so that it raises no alarm.
  const { replicas } = raw.status;
  const assumed = { observedGeneration: objectOf(raw.metadata).generation ?? 1 };
  // The API leaves out a count of 0.
  const counts = parsed.some(({ view }) => view === 'document')
    ? {}
    : { readyReplicas: replicas, availableReplicas: replicas, updatedReplicas: replicas };
  const shown = Object.entries(raw.status).filter(([, value]) => value !== undefined);
  return { ...raw, kind, metadata, status: { ...assumed, ...counts, ...Object.fromEntries(shown) } };
}

function withOwner(facts: Facts, exists: (ref: ObjectRef) => boolean): Facts {
  return facts.owner ? facts : { ...facts, owner: ownerByName(facts.ref, exists) };
}

function withUnknowns(pod: PodFacts, shown: MergedObject, isHostIp: (ip: string) => boolean): PodFacts {
  const { ref, owner, node, hostIp, ips, containers } = pod;
  const [ip] = ips;
  const looksOnHost =
    !!ip && (ip === hostIp || isHostIp(ip) || ref.name.endsWith(`-${node}`) || ON_HOST_NETWORK.test(ref.name));
  const isSpecShown = !!hostIp || !pod.isPartial;
  const restarted = containers.some(({ role, lastTermination }) => role === 'app' && lastTermination?.exitCode === 0);
  return {
    ...pod,
    containers: containers.map((each) => withBackOff(pod.isPartial ? withRestartPolicy(each, pod) : each)),
    ready: isReady(pod, shown),
    hostNetwork: pod.hostNetwork || looksOnHost || (isSpecShown ? false : undefined),
    restartPolicy:
      pod.restartPolicy ??
      (restarted || (ALWAYS_RESTARTS.includes(owner?.kind ?? '') && pod.phase !== 'Succeeded') ? 'Always' : undefined),
    revisionHash: pod.revisionHash ?? (owner?.kind === 'ReplicaSet' ? hashInName(owner) : undefined),
  };
}

/** `describe` does not print a container's own `restartPolicy`, but its state may show it. */
function withRestartPolicy(container: ContainerFacts, pod: PodFacts): ContainerFacts {
  const { name, role, state, restarts, probes } = container;
  const appStarts = pod.containers.flatMap((each) =>
    each.role === 'app' && each.state && each.state.type !== 'waiting' ? (each.state.startedAt ?? Infinity) : [],
  );
  const outlivesInit =
    state?.type === 'terminated' ? (state.finishedAt ?? 0) > Math.min(...appStarts) : state?.type === 'running';
  const isSidecar = Object.values(probes).some(Boolean) || (appStarts.length > 0 && outlivesInit);
  if (role === 'init' && isSidecar) return { ...container, role: 'sidecar', restartPolicy: 'Always' };
  // Under Always, the first restart comes at once.
  const hasEnded = !!name && state?.type === 'terminated' && state.exitCode === 0 && restarts === 0;
  return role === 'app' && hasEnded ? { ...container, restartPolicy: 'OnFailure' } : container;
}

/** A fragment may show a back-off and not the exit before it, or a failed run and not what came after. */
function withBackOff(container: ContainerFacts): ContainerFacts {
  const { state, lastTermination, ready } = container;
  if (state?.type === 'waiting' && state.reason === 'CrashLoopBackOff')
    return { ...container, lastTermination: lastTermination ?? {} };
  const hasFailed = !!lastTermination?.exitCode || lastTermination?.reason === 'OOMKilled';
  return !state && !ready && hasFailed
    ? { ...container, state: { type: 'waiting', reason: 'CrashLoopBackOff' } }
    : container;
}
