// A trace is planned, which only reads, and then run.
import { setMaxListeners } from 'node:events';
import { before } from '../../cluster/pause';
import { pathsOfObject, pathsOfUrl, type RequestPath } from '../../core/analysis/request-path/layout';
import type { Outcome } from '../../core/analysis/request-path/results';
import { backendsFor, parseUrl } from '../../core/analysis/request-path/url';
import { judgePaths } from '../../core/engine/request-path';
import type { RouteFacts } from '../../core/kinds/shared/route';
import type { PodFacts } from '../../core/model/facts';
import type { Report } from '../../core/model/finding';
import type { Hop } from '../../core/model/hop';
import { InputError, messageOf } from '../../core/model/input-error';
import { fullName, sameRef, type ObjectRef } from '../../core/model/ref';
import { counted } from '../../core/util/format';
import { serviceNamed } from '../../core/world/address';
import { podsOfTarget } from '../../core/world/target-pods';
import type { World } from '../../core/world/world';
import type { Consent, TraceRequest } from '../../protocol/pods';
import { requirePermissions, toOpen, whereWords, type PodAccess } from '../pods/access';
import { planEphemeral } from '../pods/debugging';
import { FromApiServer } from './from-api-server';
import { FromPod } from './from-pod';
import { PathReader } from './read';
import { testPath } from './test-path';
import { OUT_OF_TIME, type Vantage } from './vantage';

/** For reading and testing together. A login and the user's answer do not count. */
const BUDGET_MS = 9000;
const MAX_PATHS = 6;
const MAX_TARGETS = 12;

export interface TraceResult {
  world: World;
  /** `web:80, from pod client-0`. */
  title: string;
  report: Report & { hops: Hop[] };
}

export interface TracePlan {
  /** Absent if it runs nothing in the cluster. */
  consent?: Consent;
  run(stopped?: AbortSignal): Promise<TraceResult>;
}

export async function planTrace(access: PodAccess, request: TraceRequest): Promise<TracePlan> {
  const { client } = access.streams;
  await client.credentials.get();
  const startedAt = performance.now();
  const reading = deadline(BUDGET_MS);
  const reader = new PathReader(client, reading);
  const all = await layOut(reader, request, request.namespace ?? request.from?.namespace ?? client.endpoint.namespace);
  const { world } = reader;
  const paths = all.slice(0, MAX_PATHS);
  const most = Math.floor(MAX_TARGETS / paths.length);
  const gaps = [
    ...reader.gaps,
    ...all.slice(MAX_PATHS).map(({ name }) => `${name} was not traced: a trace follows ${MAX_PATHS} ways`),
    ...paths.flatMap(({ name, targets }) =>
      targets.length > most ? `Only ${most} of the ${targets.length} endpoints of ${name} were tested` : [],
    ),
  ];
  const caller = request.from && callerIn(world, request.from);
  const isTestable = paths.some(({ service, targets }) => service ?? targets[0]);
  if (caller && isTestable) await before(reading, requirePermissions(access.writer, caller.pod.ref, toOpen('exec')));
  const leftMs = BUDGET_MS - (performance.now() - startedAt);
  const redact = (text: string): string => access.redact(reader.redactor.text(text), undefined);
  const title = `${paths.map(({ name }) => name).join(', ')}${caller ? `, from pod ${caller.pod.ref.name}` : ''}`;

  async function run(stopped?: AbortSignal): Promise<TraceResult> {
    const ended = new AbortController();
    const signal = AbortSignal.any([deadline(leftMs), ended.signal, stopped ?? ended.signal]);
    setMaxListeners(0, signal);
    const outside = new FromApiServer(access, signal);
    access.log(`traced ${title}`);
    const vantage = caller && isTestable ? await enter(access, request, caller, signal).catch(unable) : outside;
    const tests = { vantage, outside, caller: caller?.pod, redact, now: client.now() };
    const tested = await Promise.all(
      paths.map(async (path) => ({ path, results: await testPath(tests, path, path.targets.slice(0, most)) })),
    ).finally(() => ended.abort());
    return { world, title, report: { ...judgePaths(world, tested, caller?.pod), gaps } };
  }
  return { consent: caller && isTestable ? consentFor(access, request, caller, paths) : undefined, run };
}

async function layOut(
  reader: PathReader,
  { target, namespace, from }: TraceRequest,
  home: string,
): Promise<RequestPath[]> {
  const routes = (): RouteFacts[] => reader.world.others.filter((facts): facts is RouteFacts => 'route' in facts);
  if (typeof target !== 'string') {
    await Promise.all([
      reader.readRoutes(target.namespace ?? home, true),
      reader.readNamespaces([target.namespace, from?.namespace]),
    ]);
    const backends = routes().find(({ ref }) => sameRef(ref, target))?.route.backends ?? [];
    await reader.readNamespaces(backends.map(({ ref }) => ref.namespace));
    return pathsOfObject(reader.world, target);
  }
  const url = parseUrl(target);
  await Promise.all([reader.readRoutes(home, namespace !== undefined), reader.readNamespaces([home, from?.namespace])]);
  const routed = [false, true].map((isCatchAll) => backendsFor(routes(), url, isCatchAll));
  await reader.readNamespaces(
    routed.flat().flatMap(({ facts, backend }) => [facts.ref.namespace, backend.ref.namespace]),
  );
  // `example.com` has the form of a Service's name too.
  const named = reader.readNamespaces(routed[0]?.length ? [] : [serviceNamed(url.host, home)?.namespace]);
  await (url.isOfCluster ? named : named.catch(() => {}));
  return pathsOfUrl(reader.world, url, home);
}

interface Caller {
  pod: PodFacts;
  container: string;
}

function callerIn(world: World, ref: ObjectRef): Caller {
  const callers = podsOfTarget(world, ref).flatMap((pod) => {
    const running = pod.containers.filter(({ state }) => state?.type === 'running');
    const container = running.find(({ role }) => role === 'app') ?? running[0];
    return container && pod.deletedAt === undefined ? { pod, container: container.name } : [];
  });
  const caller = callers.find(({ pod }) => pod.ready) ?? callers[0];
  if (!caller) throw new InputError(`${fullName(ref)} has no running pod to trace from`);
  return caller;
}

function consentFor(
  { writer }: PodAccess,
  request: TraceRequest,
  caller: Caller,
  paths: readonly RequestPath[],
): Consent {
  const adds = `a debug container that runs ${request.image} is added for them. It ends with the trace, but its entry stays in the pod’s spec.`;
  const endpoints = counted(paths.flatMap(({ targets }) => targets).length, 'endpoint');
  return {
    question: `Run the tests inside pod ${caller.pod.ref.name}?`,
    lines: [
      whereWords(writer, caller.pod.ref),
      `They look up and connect to ${paths.map(({ name }) => name).join(', ')} and ${endpoints}, and GET the readiness path.`,
      request.needsImage
        ? `In the pod, ${adds}`
        : `They use busybox in container ${caller.container}. If it has none, ${adds}`,
    ],
  };
}

async function enter(
  access: PodAccess,
  request: TraceRequest,
  { pod, container }: Caller,
  signal: AbortSignal,
): Promise<Vantage> {
  const own = new FromPod(access.streams, { pod: pod.ref, container }, signal);
  if (!request.needsImage && (await own.hasTools())) return own;
  const { image } = request;
  const way = await before(
    signal,
    planEphemeral(access, { pod: pod.ref, container, image, purpose: 'trace', until: signal }),
  );
  await before(signal, Promise.resolve(way.start?.({ signal, say: () => {} }))).catch((error: unknown) => {
    throw signal.aborted ? new Error(`${image} did not start in time. Trace again once it has`) : error;
  });
  return new FromPod(access.streams, way.place, signal);
}

/** In place of a pod that could not be entered. */
function unable(error: unknown): Vantage {
  const outcome = (): Promise<Outcome> => Promise.resolve({ type: 'unknown', detail: messageOf(error) });
  return { lookUp: outcome, connect: outcome, dial: () => undefined };
}

function deadline(ms: number): AbortSignal {
  const timed = new AbortController();
  setMaxListeners(0, timed.signal);
  setTimeout(() => timed.abort(new InputError(OUT_OF_TIME)), ms).unref();
  return timed.signal;
}
