import type { PodFacts, ServiceFacts } from '../model/facts';
import type { ObjectRef } from '../model/ref';
import { counted } from '../util/format';
import { resolveAddress, serviceNamed } from '../world/address';
import type { World } from '../world/world';

const MAX_PER_LINE = 4;
const ADDRESS =
  /(?<![\w.-])(?:(?<ip>\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:]{3,39}\])|(?<name>[a-z][a-z\d-]{0,62}(?:\.[a-z\d-]{1,63}){0,7}))(?::(?<port>\d{1,5}))?(?![\w-]|\.\w)/g;
const BEFORE_HOST = /(?::\/\/|@|\blookup |\b(?:ENOTFOUND|EAI_AGAIN) |\bhost(?: name)?[ =:]{1,2}["']?|\baddress ["'])$/;
/** Every word fits `ADDRESS`, and few lines have one that counts. */
const MAY_MENTION = new RegExp(String.raw`:\d|\d\.\d|\[[\da-f:]|\.svc|${BEFORE_HOST.source.slice(0, -1)}`);
const CLUSTER_NAME = /\.svc(?:\.cluster\.local)?$/;

export interface Mention {
  host: string;
  port?: number;
  /** Just past it in its line. */
  end: number;
  /** False for `worker:12`, which may be anything. */
  isSurelyHost: boolean;
  isIp: boolean;
}

/** What may be an address. A plain word is none, even if a Service has that name. */
export function mentionsIn(text: string): Mention[] {
  if (!MAY_MENTION.test(text)) return [];
  const mentions: Mention[] = [];
  for (const { groups = {}, index, 0: whole } of text.matchAll(ADDRESS)) {
    const { ip, name = '', port } = groups;
    const isSurelyHost = !!ip || /\.svc\b/.test(name) || BEFORE_HOST.test(text.slice(Math.max(0, index - 16), index));
    if (!isSurelyHost && !port) continue;
    const end = index + whole.length;
    mentions.push({ host: ip ?? name, port: port ? Number(port) : undefined, end, isSurelyHost, isIp: !!ip });
    if (mentions.length === MAX_PER_LINE) break;
  }
  return mentions;
}

export interface Resolution {
  /** `Service etcd, 0 ready endpoints`. */
  text: string;
  isProblem: boolean;
  /** Before this, the address was another's. */
  since?: number;
}

/** What an address stands for now, to a pod in `namespace`. Nothing where that is not known. */
export function resolveMention(world: World, mention: Mention, namespace: string | undefined): Resolution | undefined {
  const { host, port, isSurelyHost, isIp } = mention;
  const found = resolveAddress(world, host, namespace);
  const nameOf = (ref: ObjectRef): string =>
    `${ref.kind} ${ref.namespace === namespace ? '' : `${ref.namespace}/`}${ref.name}`;
  if (!found) {
    const named = CLUSTER_NAME.test(host) ? serviceNamed(host) : undefined;
    if (!named || !world.covers('Service', named.namespace)) return undefined;
    return { text: `no ${nameOf(named)}`, isProblem: true };
  }
  if (found.type === 'service' && !isSurelyHost && !found.ports.some((each) => each.port === port)) return undefined;
  const [state, isProblem] = found.type === 'pod' ? podState(found) : serviceState(world, found, port);
  const text = [nameOf(found.ref), state].filter(Boolean).join(', ');
  return { text, isProblem, since: isIp ? found.createdAt : undefined };
}

function podState({ ready, deletedAt }: PodFacts): [string, boolean] {
  if (deletedAt !== undefined) return ['terminating', true];
  return ready ? ['ready', false] : ['not ready', true];
}

function serviceState(world: World, service: ServiceFacts, port: number | undefined): [string, boolean] {
  if (service.externalName) return [`an alias of ${service.externalName}`, false];
  // A headless Service's name leads straight to its pods, on any port.
  if (port && service.clusterIps.length > 0 && !service.ports.some((each) => each.port === port))
    return [`which has no port ${port}`, true];
  const ready = world.endpointsOf(service.ref)?.filter((endpoint) => endpoint.ready).length;
  return ready === undefined ? ['', false] : [counted(ready, 'ready endpoint'), ready === 0];
}
