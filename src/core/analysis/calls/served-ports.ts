// Whether a Service's port leads to one that its pods serve. A container need not declare the ports that it listens on.
import type { ContainerFacts, PodFacts, ServiceFacts, ServicePort } from '../../model/facts';
import type { FieldPath } from '../../model/origin';

export interface Listener {
  port: number;
  protocol: string;
  path: FieldPath;
  isDeclared: boolean;
  /** A probe, the command line or a PORT variable bears it out. */
  isAttested: boolean;
}

export interface DeadEnd {
  port: ServicePort;
  flaw: 'name' | 'number' | 'protocol';
  /** What the pod serves instead. */
  instead?: Listener;
  /** The specs show it, with no failed call. */
  isEvident: boolean;
}

const MESH_PROXY = /^(?:istio-proxy|linkerd-proxy|envoy|daprd|kuma-sidecar)/;
const SIDE_PORT = /metric|health|admin|manage|prom|debug|probe|status/i;
const SIDE_SERVICE = /metrics(?!-server)|exporter|prometheus|-(?:monitor(?:ing)?|telemetry|stats|admin|debug|jmx)$/;
const SIDE_PURPOSE = /monitor|telemetry|stats|jmx|pprof|actuator|mgmt|scrape|exporter/;
/** Exporters, debuggers and mesh proxies. */
const SIDE_NUMBER = /^(?:9(?:09[01]|1\d\d|40[24]|464|779)|2112|5005|5556|6060|150[0-9]0)$/;
const LISTENS_ON = /(?:\s-p|--port|--listen[\w-]{0,10}|http\.server)[ =](?:[\d.]{0,15}:)?(\d{2,5})\b/;
const OVER_TCP = /^(?:https?|grpc|tcp)/;

/** Undefined where the pod may well serve it. */
export function deadEnd(port: ServicePort, pod: PodFacts): DeadEnd | undefined {
  const containers = pod.containers.filter(({ role, name }) => role !== 'init' && name);
  const { targetPort, protocol } = port;
  if (containers.length === 0) return undefined;
  const apps = containers.filter(({ name }) => !MESH_PROXY.test(name));
  const listeners = apps.flatMap(listenersOf);
  const instead =
    listeners.find((each) => each.port === port.port) ?? listeners.find(({ isAttested }) => isAttested) ?? listeners[0];
  const target = targetPort ?? `${port.port}`;
  const declared = containers
    .flatMap(({ ports }) => ports)
    .filter((each) => each.name === target || `${each.port}` === target);
  if (declared.some((each) => each.protocol === protocol)) return undefined;
  const same = listeners.find((each) => each.port === (declared[0]?.port ?? Number(target)));
  if (same && same.protocol !== protocol) {
    // A UDP port is often declared without its protocol, which makes it TCP on paper only.
    const isProbed = apps.some((each) => probedPorts(each).includes(same.port));
    const isEvident = protocol === 'TCP' || isProbed || OVER_TCP.test(port.name ?? '');
    return { port, flaw: 'protocol', instead: same, isEvident };
  }
  if (!targetPort || declared.length > 0) return undefined;
  if (!/^\d+$/.test(targetPort)) {
    const isUnresolved = port.hasEndpoints === false || (!port.hasEndpoints && showsPortNames(pod));
    return isUnresolved ? { port, flaw: 'name', instead, isEvident: true } : undefined;
  }
  if (!instead || containers.some((each) => mentions(each, Number(targetPort)))) return undefined;
  const isAccountedFor = apps.every((each) => each.ports.length > 0 || listenersOf(each).length > 0);
  const isBorneOut = instead.isAttested || (instead.isDeclared && instead.port === port.port);
  return { port, flaw: 'number', instead, isEvident: isAccountedFor && isBorneOut };
}

export function hasMeshProxy(pod: PodFacts | undefined): boolean {
  return !!pod?.containers.some(({ name }) => MESH_PROXY.test(name) && name !== 'daprd');
}

/** A container declares it, or has it in a probe, its command or a variable. */
export function showsPort({ containers }: PodFacts, port: number): boolean {
  return containers.some((each) => each.ports.some((declared) => declared.port === port) || mentions(each, port));
}

/** `describe` prints them only since kubectl 1.34. */
export function showsPortNames({ isPartial, containers }: PodFacts): boolean {
  return !isPartial || containers.some(({ ports }) => ports.some(({ name }) => name));
}

/** For scraping or management. Libraries open such ports undeclared, and charts offer them whether or not one does. */
export function isSidePort({ ref }: ServiceFacts, { name = '', port, targetPort = `${port}` }: ServicePort): boolean {
  const words = `${name} ${targetPort}`;
  return (
    SIDE_SERVICE.test(ref.name) ||
    SIDE_PORT.test(words) ||
    SIDE_PURPOSE.test(words) ||
    (targetPort === `${port}` && SIDE_NUMBER.test(targetPort))
  );
}

function listenersOf(container: ContainerFacts): Listener[] {
  const { ports, specPath, commandLine } = container;
  const declared = ports.flatMap(({ name = '', port, protocol }, index) =>
    SIDE_PORT.test(name)
      ? []
      : {
          port,
          protocol,
          path: [...specPath, 'ports', index],
          isDeclared: true,
          isAttested: mentions(container, port),
        },
  );
  if (ports.length > 0) return declared;
  // In the arguments of a client, such a flag names the server's port.
  const port = Number(LISTENS_ON.exec(commandLine.join(' '))?.[1]);
  const isAttested = probedPorts(container).includes(port);
  return port ? [{ port, protocol: 'TCP', path: [...specPath, 'command'], isDeclared: false, isAttested }] : [];
}

function probedPorts({ probes, ports }: ContainerFacts): number[] {
  return [probes.readiness, probes.liveness, probes.startup].flatMap((probe) =>
    probe?.port ? (ports.find(({ name }) => name === probe.port)?.port ?? Number(probe.port)) : [],
  );
}

function mentions(container: ContainerFacts, port: number): boolean {
  const own = container.env.filter(({ name }) => /PORT|LISTEN|BIND|OPTS|URLS/i.test(name)).map(({ value }) => value);
  const words = [...container.commandLine, ...own].join(' ').split(/\D+/);
  return probedPorts(container).includes(port) || words.includes(`${port}`);
}
