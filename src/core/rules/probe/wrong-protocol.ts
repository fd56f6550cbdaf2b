import { changeEvidence, fieldEvidence, logEvidence } from '../../analysis/evidence';
import { PROBE_KINDS } from '../../analysis/probes/failures';
import { handlerOf, portOf } from '../../analysis/probes/ports';
import { wasReady } from '../../analysis/probes/unready';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { patchContainer } from '../../fixes/container-patch';
import type { Action } from '../../model/action';
import type { Detection } from '../../model/detection';
import type { ContainerFacts, PodFacts, Probe } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import { capitalized } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { describeFault, failingProbes, FAULTY_PROBE, passes, type Failing } from './failing';

/** `tcp` stands for any protocol that a probe cannot speak. */
type Protocol = Exclude<Probe['type'], 'exec'>;

const NAMES: Record<Protocol, string> = { http: 'plain HTTP', https: 'HTTPS', grpc: 'gRPC', tcp: 'another protocol' };
// An event spells out the bytes: a TLS alert begins 15 03, and an HTTP/2 frame with two zeros.
const PROTOCOL_ANSWERS: readonly [RegExp, Protocol][] = [
  [/server gave HTTP response to HTTPS client|looked like an HTTP\/1\.1 header/, 'http'],
  [
    /malformed HTTP [a-z ]{1,12} "\\*x15\\*x03|HTTP request to an HTTPS server|HTTP request was sent to HTTPS port/,
    'https',
  ],
  [/malformed HTTP [a-z ]{1,12} "\\*x00\\*x00|HTTP\/2 only endpoint/, 'grpc'],
  [
    /malformed HTTP|does not look like a TLS handshake|tls: oversized record|not implement the grpc health protocol/,
    'tcp',
  ],
];
const HUNG_UP = /\bEOF\b|connection reset by peer|statuscode: (?:400|415|426|505)/;
const TLS_IN_LOG =
  /HTTP request to an HTTPS server|HTTP request was sent to HTTPS port|received plaintext http traffic on an https channel|not an SSL\/TLS record/i;
const HANDLERS: Partial<Record<string, Protocol>> = { httpGet: 'http', grpc: 'grpc', tcpSocket: 'tcp' };
const PORT_NAMES: readonly [RegExp, Protocol][] = [
  [/^grpc/, 'grpc'],
  [/^https/, 'https'],
  [/^http(?!2)/, 'http'],
  [/redis|mysql|postgres|mongo|amqp/, 'tcp'],
];
/** A server that is starting may hang up too, and a gRPC probe cannot tell a closed port from a wrong one. */
const PERSISTENT_SECONDS = 20;

interface Spoken {
  protocol: Protocol;
  evidence?: Evidence;
}

export const wrongProtocol: Rule = {
  cause: 'probe.wrong-protocol',
  about: {
    when: 'A probe speaks HTTP, HTTPS or gRPC to a port that speaks another. The answer shows it, or the server keeps hanging up and its log, other probes, last revision or port name says why',
    notFor: 'A server that hangs up while it starts, an HTTP error from the right protocol',
  },
  ...FAULTY_PROBE,
  detect: (world) =>
    failingProbes(world).flatMap((failing) => {
      const { said, probe, pod, container, isRefused, seconds } = failing;
      const answered = PROTOCOL_ANSWERS.find(([answer]) => answer.test(said))?.[1];
      const isSuspect = seconds >= PERSISTENT_SECONDS && (probe?.type === 'grpc' ? isRefused : HUNG_UP.test(said));
      if (!answered && !isSuspect) return [];
      const inferred = pod && container ? spokenBy(world, failing, pod, container) : undefined;
      const spoken = answered && (answered !== 'tcp' || !inferred) ? { protocol: answered } : inferred;
      return spoken ? describe(world, failing, spoken, !!answered) : [];
    }),
};

function spokenBy(
  world: World,
  { kind, probe }: Failing,
  pod: PodFacts,
  container: ContainerFacts,
): Spoken | undefined {
  const port = portOf(container, probe);
  if (!probe || probe.type === 'exec' || probe.type === 'tcp' || (kind === 'readiness' && wasReady(pod, container)))
    return undefined;
  const logged = world.log(pod.ref, container.name)?.findLastIndex((line) => TLS_IN_LOG.test(line)) ?? -1;
  if (logged >= 0 && probe.type === 'http')
    return { protocol: 'https', evidence: logEvidence(world, pod.ref, container.name, logged) };
  for (const each of PROBE_KINDS) {
    const other = container.probes[each];
    if (!other || other.type === 'exec' || portOf(container, other) !== port || !passes(world, pod, container, each))
      continue;
    if (other.type === probe.type) return undefined;
    // That a port is open says nothing against an HTTP probe.
    if (other.type === 'tcp' && probe.type !== 'grpc') continue;
    const text = `${capitalized(each)} probe passes: ${other.action}`;
    return { protocol: other.type, evidence: fieldEvidence(pod, [...container.specPath, `${each}Probe`], text) };
  }
  return spokenBefore(world, pod, container, kind, probe) ?? namedProtocol(world, pod, container, probe);
}

function spokenBefore(
  world: World,
  pod: PodFacts,
  container: ContainerFacts,
  kind: string,
  probe: Probe,
): Spoken | undefined {
  const step = stepThatBrought(world, pod);
  const own = step?.changes.filter((change) => change.container === container.name) ?? [];
  if (!step || own.some(({ area }) => area !== 'probe')) return undefined;
  for (const change of own) {
    const [field, handler = '', key] = change.label.split('.');
    const isGone = key === 'port' && change.after === undefined;
    const protocol = key === 'scheme' && change.before === 'HTTPS' ? 'https' : isGone ? HANDLERS[handler] : undefined;
    if (field === `${kind}Probe` && protocol && protocol !== probe.type)
      return { protocol, evidence: changeEvidence(step, change) };
  }
  return undefined;
}

function namedProtocol(world: World, pod: PodFacts, container: ContainerFacts, probe: Probe): Spoken | undefined {
  // gRPC ports are often named http, and a refusal proves nothing.
  if (probe.type === 'grpc') return undefined;
  const port = portOf(container, probe);
  const ofServices = world.services
    .filter(
      ({ ref, selector = {} }) =>
        ref.namespace === pod.ref.namespace &&
        Object.keys(selector).length > 0 &&
        Object.entries(selector).every(([key, value]) => pod.labels?.[key] === value),
    )
    .flatMap(({ ports }) => ports.filter((each) => Number(each.targetPort ?? each.port) === port));
  for (const { name = '' } of [...container.ports.filter((each) => each.port === port), ...ofServices]) {
    const protocol = PORT_NAMES.find(([pattern]) => pattern.test(name))?.[1];
    if (protocol)
      return protocol === probe.type ? undefined : { protocol, evidence: { text: `Port ${port} is named ${name}` } };
  }
  return undefined;
}

function describe(world: World, failing: Failing, { protocol, evidence }: Spoken, isAnswered: boolean): Detection {
  const { kind, said, probe, container } = failing;
  const dialled = /"?(https?):\/\/\S{1,50}?:(\d{2,5})/.exec(said);
  const scheme = dialled?.[1] === 'https' || protocol === 'http' ? 'https' : /grpc health/.test(said) ? 'grpc' : 'http';
  const used = NAMES[probe && probe.type !== 'exec' ? probe.type : scheme];
  const port = (container && portOf(container, probe)) ?? (Number(dialled?.[2]) || undefined);
  const answers = /grpc health/.test(said) ? 'has no gRPC health service' : `speaks ${NAMES[protocol]}`;
  return describeFault(world, failing, {
    certainty: isAnswered ? 'confirmed' : 'likely',
    brief: `${kind} probe speaks ${used}${protocol === 'tcp' ? ' in vain' : `, not ${NAMES[protocol]}`}`,
    summary: `The ${kind} probe speaks ${used} to ${port ? `port ${port}` : 'a port'}, which ${answers}.`,
    toSettle: isAnswered ? undefined : `Forward the port, and try it with ${used}.`,
    facts: evidence ? [evidence] : [],
    fix: {
      title: `Probe it with ${protocol === 'tcp' ? 'a TCP check' : NAMES[protocol]}`,
      actions: port ? switchProbes(world, failing, protocol, port) : undefined,
    },
  });
}

/** All that are like the failing one, or the next would fail in its turn. */
function switchProbes(
  world: World,
  { pod, container, probe }: Failing,
  type: Protocol,
  port: number,
): Action[] | undefined {
  if (!container || !probe || probe.type === 'exec') return undefined;
  const probes = PROBE_KINDS.flatMap((kind) => container.probes[kind] ?? []).filter(
    (each) => portOf(container, each) === port,
  );
  const working = probes.find((each) => each.type === type);
  const switched = PROBE_KINDS.flatMap((kind) => {
    const each = container.probes[kind];
    if (!each || each.type !== probe.type || !probes.includes(each)) return [];
    const handler = { httpGet: null, grpc: null, ...handlerOf({ type, path: each.path ?? working?.path }, port) };
    return [[`${kind}Probe`, handler] as const];
  });
  return patchContainer(world, pod, container, Object.fromEntries(switched));
}
