// The ways that a request takes to a container, from the cluster's objects. Every address here is one that they give.
import type { Backend, RouteFacts } from '../../kinds/shared/route';
import type { PodFacts, ServiceFacts, ServicePort } from '../../model/facts';
import { InputError } from '../../model/input-error';
import { fullName, refKey, sameRef, type ObjectRef } from '../../model/ref';
import { podsBehind, resolveAddress, serviceNamed, workloadsSelected } from '../../world/address';
import { podsOfTarget } from '../../world/target-pods';
import type { World } from '../../world/world';
import { deadEnd, isSidePort, showsPort } from '../calls/served-ports';
import { isSameFamily } from '../ip-ranges';
import { portOf } from '../probes/ports';
import { isPortOf, routesOf } from '../routes';
import { backendsFor, type RequestUrl } from './url';

export interface Target {
  ip: string;
  /** Absent if the pod has no port of the name that the Service gives. */
  port?: number;
  pod?: PodFacts;
  isReady: boolean;
  /** What the pod's spec says that it serves, if that is not `port`. */
  otherPort?: number;
  /** Otherwise only a probe shows it. */
  isOtherDeclared?: boolean;
  readiness?: { port: number; path: string; isTls: boolean };
}

export interface RequestPath {
  /** `web:80`. */
  name: string;
  route?: { facts: RouteFacts; backend: Backend };
  /** Absent on a way straight to pods. */
  serviceRef?: ObjectRef;
  service?: ServiceFacts;
  /** The port that is asked for, which the Service may lack. */
  asked?: string;
  port?: ServicePort;
  /** What a caller in the cluster looks up. */
  host?: string;
  /** `needed` by the URL's scheme, or `likely` by the port's name or number. */
  tls?: 'needed' | 'likely';
  targets: Target[];
}

const TLS_PORT = /https|tls|^8?443$/;

/** `home` is the caller's namespace. */
export function pathsOfUrl(world: World, url: RequestUrl, home: string): RequestPath[] {
  const ofRoutes = (isCatchAll: boolean): RequestPath[] =>
    backendsFor(routesOf(world), url, isCatchAll).map((route) => routePath(world, route));
  const named = ofRoutes(false);
  if (named.length > 0) return named;
  const addressee = resolveAddress(world, url.host, home);
  const host = url.isIp ? undefined : url.host;
  const tls = url.isTls ? 'needed' : undefined;
  if (addressee?.type === 'pod') return [{ ...podsPath([addressee], url.port), host, tls }];
  const ref = addressee?.ref ?? (url.isOfCluster ? serviceNamed(url.host, home) : undefined);
  if (ref) return [{ ...servicePath(world, ref, `${url.port}`, true), host, tls }];
  const caught = ofRoutes(true);
  if (caught.length > 0) return caught;
  throw new InputError(`No route, Service or pod that could be read is for ${url.host}${url.path}`);
}

export function pathsOfObject(world: World, ref: ObjectRef): RequestPath[] {
  const facts = routesOf(world).find((each) => sameRef(each.ref, ref));
  const service = world.service(ref);
  const paths = facts
    ? facts.route.backends.map((backend) => routePath(world, { facts, backend }))
    : service
      ? pathsOfService(world, service)
      : pathsOfPods(world, ref);
  if (paths.length === 0) throw new InputError(`${fullName(ref)} has no Service and no TCP port to trace`);
  return [
    ...new Map(paths.map((path) => [`${path.serviceRef && refKey(path.serviceRef)} ${path.name}`, path])).values(),
  ];
}

export function targetPortIn(
  pod: PodFacts | undefined,
  { port, targetPort = `${port}` }: ServicePort,
): number | undefined {
  return (
    Number(targetPort) || pod?.containers.flatMap(({ ports }) => ports).find(({ name }) => name === targetPort)?.port
  );
}

function pathsOfService(world: World, service: ServiceFacts): RequestPath[] {
  const tcp = service.ports.filter(({ protocol }) => protocol === 'TCP');
  if (service.externalName && tcp.length === 0) return [servicePath(world, service.ref, undefined)];
  // Charts offer a port for metrics whether or not the program opens it.
  const main = tcp.filter((port) => !isSidePort(service, port));
  return (main.length > 0 ? main : tcp).map((port) => {
    const [route] = routesOf(world).flatMap((facts) =>
      facts.route.backends.flatMap((backend) =>
        sameRef(backend.ref, service.ref) && (!backend.port || isPortOf(backend, port)) ? { facts, backend } : [],
      ),
    );
    return { ...servicePath(world, service.ref, `${port.port}`), route };
  });
}

function pathsOfPods(world: World, ref: ObjectRef): RequestPath[] {
  const pods = podsOfTarget(world, ref).filter(isUp);
  if (pods.length === 0 && !world.object(ref)) throw new InputError(`Found no ${fullName(ref)}`);
  const ofTemplate = (service: ServiceFacts): boolean =>
    workloadsSelected(world, service.ref).some((workload) => sameRef(workload.ref, ref));
  const services = world.services.filter(
    (service) => ofTemplate(service) || podsBehind(world, service.ref).some((pod) => pods.includes(pod)),
  );
  if (ref.kind !== 'Pod' && services.length > 0) return services.flatMap((service) => pathsOfService(world, service));
  const [pod] = pods;
  const ports = [
    ...services.flatMap((service) => service.ports).map((port) => port.protocol === 'TCP' && targetPortIn(pod, port)),
    ...(pod?.containers ?? []).flatMap((container) => [
      ...container.ports.map(({ port, protocol }) => protocol === 'TCP' && port),
      container.probes.readiness?.type !== 'exec' && portOf(container, container.probes.readiness),
    ]),
  ];
  return ports.flatMap((port) => (port ? podsPath(pods, port) : []));
}

function routePath(world: World, route: NonNullable<RequestPath['route']>): RequestPath {
  return { ...servicePath(world, route.backend.ref, route.backend.port), route };
}

function servicePath(world: World, serviceRef: ObjectRef, asked: string | undefined, isByName = false): RequestPath {
  const service = world.service(serviceRef);
  const tcp = service?.ports.filter(({ protocol }) => protocol === 'TCP') ?? [];
  const declared = tcp.find(({ port, name }) => !asked || asked === `${port}` || asked === name);
  // With no address of its own, it passes no port on: a caller dials what the name resolves to.
  const isDirect = isByName && service?.clusterIps.length === 0 && Number(asked) > 0;
  const port = isDirect ? { name: declared?.name, port: Number(asked), targetPort: asked, protocol: 'TCP' } : declared;
  return {
    name: `${serviceRef.name}${(port?.port ?? asked) ? `:${port?.port ?? asked}` : ''}`,
    serviceRef,
    service,
    asked,
    port,
    host: `${serviceRef.name}.${serviceRef.namespace}.svc`,
    tls: [port?.name, port?.port].some((word) => TLS_PORT.test(`${word}`)) ? 'likely' : undefined,
    targets: port && service ? targetsOf(world, service, port) : [],
  };
}

/** Those that get its traffic. If none does, those that would, since their tests may tell why. */
function targetsOf(world: World, service: ServiceFacts, port: ServicePort): Target[] {
  const pods = podsBehind(world, service.ref).filter(isUp);
  const primary = service.clusterIps[0] ?? pods[0]?.ips[0];
  const isOfFamily = (ip: string): boolean => !primary || isSameFamily(ip, primary);
  const listed = world.ownedBy(service.ref).flatMap((slice) => {
    if (slice.type !== 'endpoints') return [];
    // Slices that are kept by hand have ports of their own.
    const own = slice.ports?.find(({ name }) => name === (port.name ?? ''))?.port;
    return slice.ports && !own ? [] : slice.endpoints.map((endpoint) => ({ ...endpoint, own }));
  });
  const ready = listed.filter((endpoint) => endpoint.ready && isOfFamily(endpoint.ip));
  const isUnlisted = !world.covers('EndpointSlice', service.ref.namespace);
  const waiting = pods.map((pod) => ({
    ip: pod.ips.find(isOfFamily) ?? '',
    pod: pod.ref,
    ready: isUnlisted && !!pod.ready,
    own: undefined,
  }));
  return (ready.length > 0 ? ready : waiting).map(({ ip, pod: podRef, ready: isReady, own }) => {
    const pod = world.pod(podRef);
    const served = own ?? targetPortIn(pod, port);
    const readiness = readinessOf(pod, served);
    const target = { ip, port: served, pod, isReady, readiness };
    if (!pod || own || (served && showsPort(pod, served))) return target;
    const declared = deadEnd(port, pod)?.instead?.port;
    const isAlone = pod.containers.filter(({ role }) => role !== 'init').length === 1;
    return { ...target, otherPort: declared ?? (isAlone ? readiness?.port : undefined), isOtherDeclared: !!declared };
  });
}

function podsPath(pods: readonly PodFacts[], port: number): RequestPath {
  return {
    name: `${pods[0]?.ref.name}:${port}`,
    tls: TLS_PORT.test(`${port}`) ? 'likely' : undefined,
    targets: pods
      .filter(isUp)
      .map((pod) => ({ ip: pod.ips[0] ?? '', port, pod, isReady: !!pod.ready, readiness: readinessOf(pod, port) })),
  };
}

/** That of the container which has the port, or else the first that is by HTTP. */
function readinessOf(pod: PodFacts | undefined, served: number | undefined): Target['readiness'] {
  const probed = (pod?.containers ?? []).flatMap((container) => {
    const { readiness } = container.probes;
    const port = portOf(container, readiness);
    if (!port || (readiness?.type !== 'http' && readiness?.type !== 'https')) return [];
    const serves = port === served || container.ports.some((each) => each.port === served);
    return { serves, readiness: { port, path: readiness.path ?? '/', isTls: readiness.type === 'https' } };
  });
  return (probed.find(({ serves }) => serves) ?? probed[0])?.readiness;
}

function isUp({ phase, ips, deletedAt }: PodFacts): boolean {
  return phase === 'Running' && ips.length > 0 && deletedAt === undefined;
}
