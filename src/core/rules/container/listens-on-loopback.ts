import { activeMatches } from '../../analysis/active-matches';
import { isServing } from '../../analysis/calls/backends';
import { failedCalls } from '../../analysis/calls/failed-calls';
import { containerWords } from '../../analysis/container-words';
import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { probeFailures } from '../../analysis/probes/failures';
import { probeKills } from '../../analysis/probes/kills';
import { portOf } from '../../analysis/probes/ports';
import { unreadyContainers } from '../../analysis/probes/unready';
import { upstreamIn } from '../../analysis/proxy-errors';
import { routeEvidence } from '../../analysis/routes';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { ContainerFacts, Message, PodFacts } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import { sameRef, type ObjectRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import { hasWord } from '../../util/words';
import { podsSelected } from '../../world/address';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const LOOPBACK = String.raw`(?:127\.0\.0\.1|localhost|\[::1\])`;
const OPENS = String.raw`\b(?:listen\w{0,3}|running (?:on|at)|serving|start(?:ed|ing)|bound|local:)`;
const ON_LOOPBACK = messagePattern(
  new RegExp(
    String.raw`${OPENS}.{0,60}?${LOOPBACK}(?::|"?,? port )(\d{2,5})\b|${LOOPBACK}:(\d{2,5}) .{1,50} LISTEN\b`,
    'i',
  ),
);
/** Many servers that take every address print a localhost URL as well. */
const ON_ALL = messagePattern(
  /(?:listening|running|serving|network:|bound)\b.{0,60}(?:0\.0\.0\.0|\[::\]|\/\/(?:10|172|192)\.\d)/i,
);
const SETS_ADDRESS = new RegExp(
  String.raw`(?:\s-[bp]|\s--?(?:bind|listen|addr|http)[\w.-]{0,12}|runserver|\s(?:\w+_)?(?:BIND|LISTEN|URLS)\w*|\s(?:HTTP_|SERVER_)?ADDR(?:ESS)?)[ =](?:\w+://)?${LOOPBACK}:(\d{2,5})\b`,
);
const SETS_HOST = new RegExp(
  String.raw`\s(?:--(?:host|bind|server\.address)|HOST|SERVER_ADDRESS|BIND_\w+|LISTEN_\w+)[ =]${LOOPBACK}(?:\s|$)`,
);
/** Such a listener is meant to be local, and a log that names no pod may be any program's. */
const AUXILIARY = /\b(?:admin|pprof|profil\w+|debug(?:ger| server)|inspector)\b/i;
/** A refused probe may be from before the server came up. */
const START_SECONDS = 15;

/** A port that is connected to from outside its pod. */
interface Demand {
  subject?: ObjectRef;
  pod?: PodFacts;
  container?: ContainerFacts;
  port?: number;
  isRefused: boolean;
  evidence: Evidence[];
  service?: ObjectRef;
}

export const listensOnLoopback: Rule = {
  cause: 'container.listens-on-loopback',
  about: {
    when: 'A container’s log, command or variables say that it listens on 127.0.0.1, on a port that the kubelet’s probe or a caller is refused on, or that a Service sends to.',
    notFor:
      'A port that only a proxy in the same pod uses, or a server that also takes every address or passes a probe there.',
  },
  explains: ['rollout.stalled', 'container.dependency-unreachable', 'route.upstream-error', 'api.webhook-unavailable'],
  replaces: ['probe.readiness-failing', 'probe.liveness-kills', 'probe.wrong-port'],
  detect: (world, request) =>
    [...ofProbes(world), ...ofServices(world, request), ...ofProxies(world)].flatMap((demand) =>
      describe(world, demand),
    ),
};

function ofProbes(world: World): Demand[] {
  return probeFailures(world).flatMap(({ pod, container, message, isRefused, said }) => {
    const port = Number(/dial tcp (?!127\.|\[::1\])\S{1,45}:(\d{2,5}):/.exec(said)?.[1]);
    if (!isRefused || !port || !staysRefused(world, pod, container)) return [];
    return { subject: message.subject, pod, container, port, isRefused, evidence: [messageEvidence(message)] };
  });
}

/** A probe is also refused before a server is up, and after it has died. */
function staysRefused(world: World, pod?: PodFacts, container?: ContainerFacts): boolean {
  if (!container?.state) return !pod?.ready;
  if (probeKills(world).some((kill) => kill.container === container)) return true;
  const unready = unreadyContainers(world).find((each) => each.container === container);
  const startedAt = container.state.type === 'running' ? container.state.startedAt : undefined;
  const wasReady = (pod?.readyChangedAt ?? 0) > (startedAt ?? Infinity) + 1000;
  return !!unready && !wasReady && (unready.seconds ?? Infinity) >= START_SECONDS;
}

function ofServices(world: World, request: RequestEvidence): Demand[] {
  return world.services.flatMap((service) => {
    const { ref, selector = {}, ports } = service;
    const pod = podsSelected(world, ref.namespace, selector).find((each) => isServing(world, each));
    const [container, another] = pod?.containers.filter(({ role }) => role !== 'init') ?? [];
    if (!pod || !container || another) return [];
    const probed = Object.values(container.probes).map((probe) => probe?.type !== 'exec' && portOf(container, probe));
    return ports.flatMap((each, index) => {
      const port = Number(each.targetPort) || container.ports.find(({ name }) => name === each.targetPort)?.port;
      if (!port || probed.includes(port)) return [];
      const call = failedCalls(world).find(
        (one) =>
          (one.isFatal || one.persists) &&
          one.service === service &&
          one.way?.name === 'refused' &&
          (one.address?.port ?? each.port) === each.port,
      );
      const uses = call?.evidence ?? routeEvidence(world, ref, each);
      const run = `${pod.uid}/${container.restarts}`;
      if (call) request({ type: 'log', pod: pod.ref, container: container.name, previous: false, run }, pod.ref);
      const sends = fieldEvidence(service, ['spec', 'ports', index], `Service ${ref.name} sends to port ${port}`);
      return { subject: pod.ref, pod, container, port, isRefused: !!call, evidence: [sends, ...uses], service: ref };
    });
  });
}

/** A text may show only a proxy's line and the server's. */
function ofProxies(world: World): Demand[] {
  return (world.isExcerpt && world.services.length === 0 ? world.messages : []).flatMap((message) => {
    const upstream = /refused/.test(message.text) ? upstreamIn(message.text) : undefined;
    if (!upstream || /^(?:127\.|localhost$|\[?::1\]?$)/.test(upstream.host)) return [];
    return { port: upstream.port, isRefused: true, evidence: [messageEvidence(message)] };
  });
}

function describe(world: World, demand: Demand): Detection[] {
  const { subject, container, port, isRefused, service } = demand;
  const isOwn = (message: Message): boolean =>
    !subject || !message.subject
      ? isRefused && (!!message.subject || !AUXILIARY.test(message.text))
      : sameRef(world.rolloutOf(message.subject), world.rolloutOf(subject)) &&
        world.pod(message.subject)?.revisionHash === demand.pod?.revisionHash;
  const said = activeMatches(world, ON_LOOPBACK).find(
    ({ message, match }) =>
      isOwn(message) &&
      Number(match[1] ?? match[2]) === port &&
      !/fail|error|cannot|connect|prox/i.test(match[0]) &&
      (isRefused || !match[0].includes('localhost')),
  )?.message;
  const set = setting(demand);
  if (!said && !set) return [];
  if (world.matching(ON_ALL).some(({ message }) => isOwn(message) && message.text.includes(`${port}`))) return [];
  if (!set && !isRefused && said && world.matching(ON_ALL).some(({ message }) => isOwn(message))) return [];
  return [
    {
      subject: subject ?? said?.subject ?? null,
      container: container?.name,
      output: said?.section,
      severity: isRefused || demand.evidence.length > 1 ? 'error' : 'warning',
      certainty: isRefused && (set || !said?.text.includes('localhost')) ? 'confirmed' : 'likely',
      brief: `listens only on 127.0.0.1:${port}`,
      summary: `${containerWords(container?.name)} listens on 127.0.0.1:${port}, which nothing outside its pod can reach.`,
      evidence: [...(said ? [messageEvidence(said)] : []), ...(set ? [set] : []), ...demand.evidence],
      affects: service ? [service] : [],
      fixes: [
        { title: `Make it listen on 0.0.0.0:${port}`, detail: 'Probes and Services connect to the pod’s own IP.' },
      ],
    },
  ];
}

function setting({ pod, container, port, isRefused }: Demand): Evidence | undefined {
  if (!pod || !container) return undefined;
  const variables = container.env.map(({ name, value }) => `${name}=${value}`);
  const words = ` ${[...container.commandLine, ...variables].join(' ')}`;
  const address = SETS_ADDRESS.exec(words);
  const host = SETS_HOST.exec(words);
  // A mere host may be that of a server that it calls.
  const isOwnHost = isRefused || (/bind|listen/i.test(host?.[0] ?? '') && hasWord(words, `${port}`));
  const found = Number(address?.[1]) === port ? address : isOwnHost ? host : null;
  return found ? fieldEvidence(pod, container.specPath, `It is started with ${found[0].trim()}`) : undefined;
}
