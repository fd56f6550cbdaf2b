// When the ConfigMaps and Secrets of a workload were written, and by whom.
import { CONFIG_KINDS, type ConfigKind, type ConfigObject } from '../evidence/config';
import type { KeyChange } from '../evidence/config-history';
import type { PodFacts, Reference } from '../model/facts';
import type { EvidenceRequest } from '../model/observations';
import type { ObjectRef } from '../model/ref';
import type { World } from '../world/world';

/** Of each kind, for one workload. */
const MAX_OBJECTS = 20;
/** The cluster puts these in every pod. */
const BUILT_IN = /^(?:kube-root-ca\.crt|openshift-service-ca\.crt|istio-ca-root-cert)$/;

export interface ConfigEdit {
  object: ObjectRef & { kind: ConfigKind };
  at: number;
  /** Absent where the server kept no record of the write. */
  manager?: string;
  /** Those that changed if `changes` is set. Otherwise all that the manager owns, of which some changed. */
  keys: readonly string[];
  /** It made the object, perhaps in place of a deleted one. */
  isCreation: boolean;
  /** It may have changed only labels or annotations. */
  mayBeMetadata: boolean;
  /** Masked. Only for a ConfigMap that was also read before the edit. */
  changes?: readonly KeyChange[];
  /** What is known of the object now. */
  current: ConfigObject;
}

/** Oldest first. Empty until they have been read, which is done for a diagnosis's target and for what fails. */
export function configEdits(world: World, workload: ObjectRef): ConfigEdit[] {
  return CONFIG_KINDS.flatMap((kind) => {
    const answer = world.answer({ type: 'config', kind, workload: configUser(world, workload), names: [], lines: [] });
    return (answer?.objects ?? []).flatMap((object) =>
      editsOf({ kind, namespace: workload.namespace, name: object.name }, object),
    );
  }).sort((a, b) => a.at - b.at);
}

function editsOf(object: ConfigEdit['object'], current: ConfigObject): ConfigEdit[] {
  const { createdAt, writes, history } = current;
  const edit = (at: number, keys: readonly string[], more?: Partial<ConfigEdit>): ConfigEdit => ({
    object,
    at,
    manager: writes.find((write) => write.at === at)?.manager,
    keys,
    isCreation: at === createdAt,
    mayBeMetadata: false,
    current,
    ...more,
  });
  const recorded = [
    ...(createdAt === undefined || writes.some(({ at }) => at === createdAt) ? [] : [edit(createdAt, current.keys)]),
    ...writes.map(({ at, keys, manager, ownsMetadata }) =>
      edit(at, keys, { manager, mayBeMetadata: !!ownsMetadata && at !== createdAt }),
    ),
  ];
  if (!history) return recorded;
  // From then on the values themselves tell, so a write that changed none is no edit.
  const seen = [...new Set(history.changes.map(({ at }) => at))].flatMap((time) => {
    const changes = history.changes.filter(({ at }) => at === time);
    const keys = changes.map(({ key }) => key);
    return time > history.since ? edit(time, keys, { changes }) : [];
  });
  return [...recorded.filter(({ at }) => at <= history.since), ...seen];
}

/** The workload whose config a pod or a Job has: a CronJob stands for its Jobs. */
export function configUser(world: World, member: ObjectRef): ObjectRef {
  const rollout = world.rolloutOf(member);
  const owner = world.workload(rollout)?.owner;
  return owner?.kind === 'CronJob' ? owner : rollout;
}

export function podsOfUser(world: World, user: ObjectRef): readonly PodFacts[] {
  return user.kind === 'CronJob' ? world.jobsOf(user).flatMap(({ ref }) => world.podsOf(ref)) : world.podsOf(user);
}

export function isConfig({ kind, name }: Reference): boolean {
  return kind !== 'PersistentVolumeClaim' && !BUILT_IN.test(name);
}

/** `lines` are the errors that it fails with. */
export function configRequests(world: World, member: ObjectRef, lines: readonly string[] = []): EvidenceRequest[] {
  const workload = configUser(world, member);
  const references = podsOfUser(world, workload)
    .toSorted((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0))
    .flatMap((pod) => pod.references.filter(isConfig));
  return CONFIG_KINDS.flatMap((kind) => {
    const names = [...new Set(references.flatMap((each) => (each.kind === kind ? each.name : [])))];
    if (names.length === 0 || !world.canFetch) return [];
    return {
      type: 'config',
      kind,
      workload,
      names: names.slice(0, MAX_OBJECTS),
      lines: kind === 'Secret' ? [] : lines,
    };
  });
}
