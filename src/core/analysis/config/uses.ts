// How an edit of a ConfigMap or a Secret reaches a container.
import type { ContainerFacts, PodFacts, Reference } from '../../model/facts';
import type { ConfigEdit } from '../config-edits';

export interface ConfigUse {
  reference: Reference;
  /** The edit's keys that it takes. */
  keys: readonly string[];
  /** Those that it names, and that the object no longer has. */
  removed: readonly string[];
  /** The kubelet updates a whole volume in place. A variable or a subPath is set when the container starts. */
  isSetAtStart: boolean;
}

export function usesOf(pod: PodFacts, container: ContainerFacts, edit: ConfigEdit): ConfigUse[] {
  const { object, current } = edit;
  return pod.references.flatMap((reference) => {
    if (reference.kind !== object.kind || reference.name !== object.name) return [];
    const isVariable = container.specPath.every((step, index) => reference.path[index] === step);
    const mounts = container.mounts.filter(({ volume }) => reference.via === `volume ${volume}`);
    return (isVariable ? [undefined] : mounts).flatMap((mount) => {
      const named =
        reference.keys.length === 0 && mount?.subPath && !mount.subPath.includes('$(')
          ? [mount.subPath]
          : reference.keys;
      const keys = named.length > 0 ? edit.keys.filter((key) => named.includes(key)) : edit.keys;
      const lacking = reference.optional ? [] : reference.keys.filter((key) => !current.keys.includes(key));
      const removed = edit.changes ? lacking.filter((key) => keys.includes(key)) : lacking;
      const isSetAtStart = !mount || !!mount.subPath;
      return keys.length + removed.length > 0 ? { reference, keys, removed, isSetAtStart } : [];
    });
  });
}

/** Of the run that it is in, or that last failed. Undefined while it cannot start. */
export function startedAt({ state, lastTermination }: ContainerFacts): number | undefined {
  if (state?.type !== 'waiting') return state?.startedAt;
  return state.reason === 'CrashLoopBackOff' ? lastTermination?.startedAt : undefined;
}

/** The uses through which a running container still has what the edit replaced. */
export function staleUses(pod: PodFacts, container: ContainerFacts, edit: ConfigEdit): ConfigUse[] {
  const start = startedAt(container) ?? Infinity;
  const isOlder = container.state?.type === 'running' && start < edit.at;
  if (!isOlder || container.role === 'init' || pod.deletedAt !== undefined) return [];
  return usesOf(pod, container, edit)
    .map((use) => ({ ...use, keys: use.keys.filter((key) => !isRestored(edit, key, start)) }))
    .filter(({ isSetAtStart, keys }) => isSetAtStart && keys.length > 0);
}

/** The key again has the value that it had at `time`, as after a rollback. */
function isRestored({ current: { history } }: ConfigEdit, key: string, time: number): boolean {
  const changes = history?.changes.filter((change) => change.key === key && change.at > time) ?? [];
  const [first] = changes;
  return !!history && history.since <= time && !!first?.isExact && first.before === changes.at(-1)?.after;
}

/** The uses through which a container has met the edit, its init containers' too: they often prepare its files. */
export function freshUses(pod: PodFacts, container: ContainerFacts, edit: ConfigEdit): ConfigUse[] {
  const inits = pod.containers.filter((each) => each.role === 'init' && each !== container);
  return [container, ...inits].flatMap((each) => {
    const isNewer = (startedAt(each) ?? Infinity) >= edit.at;
    return usesOf(pod, each, edit).filter(({ isSetAtStart }) => isNewer || (!isSetAtStart && each === container));
  });
}
