// What is known of the ports that a container listens on.
import type { ContainerFacts, PodFacts, Probe } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import type { JsonObject } from '../../util/json';
import type { World } from '../../world/world';
import { logEvidence } from '../evidence';
import { withoutHeader } from '../fatal-line';

const PORT_FLAG =
  /(?:\b(?:httpd|nc)\b[^;&|\n]{0,80}? -\w{0,3}p ?|--?(?:(?:http|server|listen)[.-])?port[= ]|--?(?:listen|bind|addr)[\w-]{0,8}[= ][\w.]{0,15}:|http\.server )(?:[\d.]{7,15}:)?(\d{2,5})\b/g;
const PORT_VARIABLE = /^(?:(?:HTTP|SERVER|LISTEN|APP|GRPC)_)?PORT$/;
const LISTENING =
  /\b(?:listening|serving|running|started|starting \w{0,12} ?server)\b.{0,60}?(?:\bport(?:\(s\))?[:=]? ?|[\d\]* a-z]:|\bon )(\d{2,5})\b(?![:.]\d| ?m?s)/i;
const SIDE_DOOR = /metric|prometheus|pprof|debug|dt_socket|jmx|admin|fail|error|cannot|connect|\bpid\b/i;
/** A server says where it listens as it starts. */
const OPENING_LINES = 500;

/** By number, where its name resolves. An exec probe may call its own container too. */
export function portOf(container: ContainerFacts, probe: Probe | undefined): number | undefined {
  if (probe?.type === 'exec')
    return Number(/(?:localhost|127\.0\.0\.1|addr[= ]):(\d{2,5})/.exec(probe.action)?.[1]) || undefined;
  return Number(probe?.port) || container.ports.find(({ name }) => name && name === probe?.port)?.port;
}

/** Those that its command line or its variables tell it to listen on. */
export function configuredPorts({ commandLine, env }: ContainerFacts): number[] {
  const flags = [...commandLine.join(' ').matchAll(PORT_FLAG)].map(([, port]) => port);
  const variables = env.filter(({ name }) => PORT_VARIABLE.test(name)).map(({ value }) => value);
  return [...variables, ...flags].map(Number).filter(Boolean);
}

/** The last port that its log says it listens on, debuggers and metrics aside. */
export function announcedPort(
  world: World,
  pod: Pick<PodFacts, 'ref'>,
  { name }: Pick<ContainerFacts, 'name'>,
): { port: number; evidence: Evidence } | undefined {
  const ports = (world.log(pod.ref, name) ?? []).slice(0, OPENING_LINES).map((line) => {
    const said = LISTENING.test(line) ? withoutHeader(line) : '';
    return SIDE_DOOR.test(said) ? NaN : Number(LISTENING.exec(said)?.[1]);
  });
  const index = ports.findLastIndex(Boolean);
  const port = ports[index];
  return port ? { port, evidence: logEvidence(world, pod.ref, name, index) } : undefined;
}

/** A probe's handler, as the API takes it. */
export function handlerOf({ type, path }: Pick<Probe, 'type' | 'path'>, port: number): JsonObject | undefined {
  if (type === 'exec') return undefined;
  if (type === 'tcp') return { tcpSocket: { port } };
  return type === 'grpc' ? { grpc: { port } } : { httpGet: { port, path, scheme: type.toUpperCase() } };
}
