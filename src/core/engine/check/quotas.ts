// The sums of quota admission, over all that the input creates. A dry run counts one object at a time.
import { requestOf } from '../../analysis/scheduling/capacity';
import type { PodFacts } from '../../model/facts';
import { refKey, type ObjectRef } from '../../model/ref';
import { objectOf, scalarOf, scalarsOf, type JsonObject } from '../../util/json';
import { formatMilli, parseMilli } from '../../util/quantity';
import type { Cluster } from './cluster';
import { fieldAt, type Planned } from './planned';
import { OVER_QUOTA } from './refusals';

interface Account {
  ref: ObjectRef;
  hard: Map<string, number>;
  used: Map<string, number>;
  /** It counts only some pods, and which is left to the server. */
  isScoped: boolean;
  isFromInput: boolean;
}

/** What something takes of a resource of a quota, in thousandths. */
export type Cost = (resource: string, quota: Account) => number;

const OF_PODS = /^(?:(?:count\/)?pods|cpu|memory|ephemeral-storage|hugepages-.+|(?:requests|limits)\.(?!storage$).+)$/;
const MUST_BE_SET = /^(?:(requests|limits)\.)?(cpu|memory)$/;

export class Quotas {
  private readonly accounts = new Map<string, Account>();

  constructor(private readonly cluster: Cluster) {
    const { now, planned } = cluster;
    for (const { ref, refusals } of planned) {
      // For a user who may not list quotas.
      const [, name, , used, hard] = refusals.map(({ text }) => OVER_QUOTA.exec(text)).find(Boolean) ?? [];
      if (name)
        this.open(
          { kind: 'ResourceQuota', namespace: ref.namespace, name },
          { hard: pairsIn(hard), scopes: [] },
          pairsIn(used),
        );
    }
    for (const { ref, hard, used } of now.quotas) this.open(ref, { ...objectOf(cluster.raw(ref)?.spec), hard }, used);
    for (const { ref, after } of planned.filter((each) => each.ref.kind === 'ResourceQuota'))
      this.open(ref, objectOf(after.spec), now.quota(ref.namespace, ref.name)?.used ?? {});
    // Pods that are leaving give their share back.
    for (const pod of now.pods.filter((each) => each.deletedAt !== undefined && isCounted(each)))
      this.charge(pod.ref.namespace, (resource) => podShare(pod, resource), -1);
  }

  /** The refusal that it would get. */
  refusal(namespace: string | undefined, cost: Cost, isAlone = false): string | undefined {
    for (const quota of this.of(namespace)) {
      const usedOf = (resource: string): number => (isAlone ? 0 : (quota.used.get(resource) ?? 0));
      const over = [...quota.hard].filter(
        ([resource, hard]) => cost(resource, quota) > 0 && usedOf(resource) + cost(resource, quota) > hard,
      );
      if (over.length === 0) continue;
      const figures = (amountOf: (resource: string) => number): string =>
        over.map(([resource]) => `${resource}=${exactly(resource, amountOf(resource))}`).join(',');
      const limited = figures((resource) => quota.hard.get(resource) ?? 0);
      return `exceeded quota: ${quota.ref.name}, requested: ${figures((resource) => cost(resource, quota))}, used: ${figures(usedOf)}, limited: ${limited}`;
    }
    return undefined;
  }

  /** For a quota of the input, which no dry run has met. A LimitRange may supply what the pod leaves out. */
  unspecified({ ref: { namespace }, containers, resources }: PodFacts): string | undefined {
    for (const { ref, hard } of this.of(namespace).filter(({ isFromInput, isScoped }) => isFromInput && !isScoped)) {
      const missing = [...hard.keys()].filter((name) => {
        const [, kind, resource] = MUST_BE_SET.exec(name) ?? [];
        const lacks = ({ requests, limits }: Pick<PodFacts['resources'], 'requests' | 'limits'>): boolean =>
          !!resource && !limits[resource] && (kind === 'limits' || !requests[resource]);
        return lacks(resources) && containers.some(lacks);
      });
      if (
        missing.length > 0 &&
        this.cluster.knows('LimitRange', namespace) &&
        this.cluster.applied.namesOf('LimitRange', namespace).length === 0
      )
        return `failed quota: ${ref.name}: must specify ${missing.join(', ')}`;
    }
    return undefined;
  }

  charge(namespace: string | undefined, cost: Cost, times = 1): void {
    for (const quota of this.of(namespace))
      for (const resource of quota.hard.keys())
        quota.used.set(resource, Math.max(0, (quota.used.get(resource) ?? 0) + times * cost(resource, quota)));
  }

  private of(namespace: string | undefined): Account[] {
    return [...this.accounts.values()].filter(({ ref }) => ref.namespace === namespace);
  }

  private open(ref: ObjectRef, spec: JsonObject, used: Readonly<Record<string, string>>): void {
    const hard = amountsOf(scalarsOf(spec.hard));
    const isScoped = !!(spec.scopes ?? spec.scopeSelector);
    const account = { ref, hard, used: amountsOf(used), isScoped, isFromInput: !!this.cluster.inInput(ref) };
    const pods = this.cluster.now.pods.filter((pod) => pod.ref.namespace === ref.namespace && isCounted(pod));
    for (const resource of hard.keys())
      if (!account.used.has(resource) && !isScoped)
        account.used.set(
          resource,
          pods.reduce((sum, pod) => sum + podShare(pod, resource), 0),
        );
    this.accounts.set(refKey(ref), account);
  }
}

export function isCounted({ phase }: PodFacts): boolean {
  return phase !== 'Succeeded' && phase !== 'Failed';
}

/** The server's refusal shows that a scoped quota applies, and what the pod asks for once it has its defaults. */
export function podCost(pod: PodFacts, { refusals }: Planned, isNew: boolean): Cost {
  const [, name, requested] = refusals.map(({ text }) => OVER_QUOTA.exec(text)).find(Boolean) ?? [];
  const said = amountsOf(pairsIn(isNew ? requested : undefined));
  return (resource, { isScoped, ref }) =>
    isScoped && ref.name !== name ? 0 : (said.get(resource) ?? podShare(pod, resource));
}

export function objectCost({ kind, after }: Planned): Cost {
  const counts = kind ? [`count/${kind.plural}${kind.group && `.${kind.group}`}`, kind.group ? '' : kind.plural] : [];
  const storage =
    kind?.kind === 'PersistentVolumeClaim' && scalarOf(fieldAt(after, ['spec', 'resources', 'requests', 'storage']));
  return (resource, { isScoped }) =>
    isScoped
      ? 0
      : counts.includes(resource)
        ? 1000
        : resource === 'requests.storage' && storage
          ? (parseMilli(storage) ?? 0)
          : 0;
}

function podShare(pod: PodFacts, resource: string): number {
  if (!OF_PODS.test(resource)) return 0;
  return requestOf(
    pod,
    resource.replace(/^(?:requests\.|limits\.|count\/)/, ''),
    resource.startsWith('limits.') ? 'limits' : 'requests',
  );
}

function pairsIn(text = ''): Record<string, string> {
  return Object.fromEntries(text.split(',').map((pair) => pair.split('=', 2) as [string, string]));
}

function amountsOf(quantities: Readonly<Record<string, string>>): Map<string, number> {
  return new Map(
    Object.entries(quantities).flatMap(([resource, text]): [string, number][] => {
      const amount = parseMilli(text);
      return amount === undefined ? [] : [[resource, amount]];
    }),
  );
}

function exactly(resource: string, milli: number): string {
  const rounded = formatMilli(resource, milli);
  return parseMilli(rounded) === milli ? rounded : `${Math.ceil(milli / 1000)}`;
}
