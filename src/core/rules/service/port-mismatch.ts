import { isNamedAfter, isServing, lacks } from '../../analysis/calls/backends';
import { failedCalls, type Call } from '../../analysis/calls/failed-calls';
import { deadEnd, isSidePort, showsPortNames, type DeadEnd } from '../../analysis/calls/served-ports';
import { allSettings, changeOf, serviceOf, settingEvidence, type Setting } from '../../analysis/calls/settings';
import { fieldEvidence } from '../../analysis/evidence';
import { oneOfEachRevision } from '../../analysis/rollouts/revisions';
import { routeEvidence } from '../../analysis/routes';
import { setServicePort } from '../../fixes/service-port';
import type { Detection } from '../../model/detection';
import type { PodFacts, ServiceFacts } from '../../model/facts';
import { refKey, sameRef, slashName } from '../../model/ref';
import { listed } from '../../util/format';
import { hasWord } from '../../util/words';
import { podsBehind, podsSelected } from '../../world/address';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { correct } from './correct-setting';
import { CALLS_FAIL, isInUse } from './uses';

const OPENS_PORT = /listen|serving|(?:started|running|starting) .{0,40}(?:on|at|port)\b/i;
const FAILS = /fail|error|cannot|refused/i;

export const portMismatch: Rule = {
  cause: 'service.port-mismatch',
  about: {
    when: 'A Service’s `targetPort` or protocol is not one that its ready pods serve, or a client is given a port that the Service lacks. The finding is about the workload behind the Service, or the client if its address is what is wrong.',
    notFor:
      'A port that a container serves without declaring it, a spare, metrics or management port that nothing calls, a headless Service, or a named port that `describe` shows with endpoints or does not print.',
  },
  explains: CALLS_FAIL,
  *detect(world) {
    for (const service of world.services) if (service.clusterIps.length > 0) yield* deadEnds(world, service);
    const calls = failedCalls(world).filter(({ way }) => way?.name !== 'unresolved');
    const called = new Set<string>();
    for (const call of calls) {
      if (!call.pod || !lacks(call.service, call.address?.port) || !(call.isFatal || call.persists || call.setting))
        continue;
      called.add(refKey(call.service.ref));
      yield describeLack(world, call.service, call.address?.port ?? 0, call.pod, call.setting, call);
    }
    for (const setting of allSettings(world)) {
      const service = setting.variable && serviceOf(world, setting);
      if (lacks(service, setting.address.port) && !called.has(refKey(service.ref)))
        yield describeLack(world, service, setting.address.port ?? 0, setting.pod, setting);
    }
  },
};

function deadEnds(world: World, service: ServiceFacts): Detection[] {
  // One pod clears nearly every Service, which spares a look at all of their endpoints.
  const sample = podsSelected(world, service.ref.namespace, service.selector ?? {}).find((pod) =>
    isServing(world, pod),
  );
  if (sample && !service.ports.some((port) => deadEnd(port, sample))) return [];
  const serving = podsBehind(world, service.ref).filter((pod) => isServing(world, pod));
  const pods = oneOfEachRevision(serving);
  const [pod] = pods;
  if (!pod) return [];
  const ends = service.ports.flatMap((port) => (pods.every((each) => deadEnd(port, each)) && deadEnd(port, pod)) || []);
  const isAllDead = ends.length === service.ports.length;
  return ends.flatMap((end) => {
    const { port } = end.port;
    // DNS and its like are served on both protocols.
    if (service.ports.some((other) => other.port === port && !ends.some((each) => each.port === other))) return [];
    if (end.flaw === 'number' && pods.some((each) => announces(world, each, end.port.targetPort))) return [];
    const isSide = isSidePort(service, end.port);
    const call = failedCalls(world).find(
      (each) =>
        each.service === service &&
        (each.address?.port ? each.address.port === port : isAllDead) &&
        each.way?.name !== 'unresolved' &&
        (each.isFatal || each.persists || (end.isEvident && !isSide)),
    );
    const isMain = (): boolean =>
      end.flaw !== 'number' ||
      isNamedAfter(service.ref, world.rolloutOf(pod.ref)) ||
      !world.services.some((other) => other !== service && podsBehind(world, other.ref).includes(pod));
    const isRouted = end.isEvident && routeEvidence(world, service.ref, end.port).length > 0;
    const isProven =
      call || isRouted || (isAllDead && !isSide && end.isEvident && (isInUse(world, service.ref) || isMain()));
    return isProven ? describeDeadEnd(world, service, pod, end, call) : [];
  });
}

function announces(world: World, pod: PodFacts, port: string | undefined): boolean {
  const isOpening = (line: string): boolean => OPENS_PORT.test(line) && !FAILS.test(line) && hasWord(line, port ?? '');
  return pod.containers.some(({ name }) => world.log(pod.ref, name)?.some(isOpening));
}

function describeDeadEnd(world: World, service: ServiceFacts, pod: PodFacts, end: DeadEnd, call?: Call): Detection {
  const { port, flaw, instead } = end;
  const { name } = service.ref;
  const owner = world.rolloutOf(pod.ref);
  const index = service.ports.indexOf(port);
  const target = `${port.targetPort ?? port.port}/${port.protocol}`;
  const served = instead && `${instead.port}/${instead.protocol}`;
  const sends = flaw === 'name' ? `the port named "${port.targetPort}"` : target;
  const has = flaw === 'name' ? `has no port of that name${served ? `; it serves ${served}` : ''}` : `serves ${served}`;
  const isSure = !!call || (flaw === 'name' && showsPortNames(pod));
  const [field, value] = flaw === 'protocol' ? ['protocol', instead?.protocol] : ['targetPort', instead?.port];
  return {
    subject: owner,
    variant: `${name}:${port.port}`,
    severity: 'error',
    certainty: isSure ? 'confirmed' : 'likely',
    brief: `Service ${name} sends to ${target}${served ? `, not ${served}` : ''}`,
    summary: `Service ${name} sends port ${port.port} to ${sends}, but ${slashName(owner)} ${has}.`,
    evidence: [
      fieldEvidence(service, ['spec', 'ports', index], `Service ${name}: port ${port.port} → ${target}`),
      ...(instead ? [fieldEvidence(pod, instead.path, `Pod ${pod.ref.name} serves ${served}`)] : []),
      ...(call?.evidence ?? routeEvidence(world, service.ref, port)),
    ],
    toSettle: isSure ? undefined : `From another pod, connect to ${name}:${port.port}.`,
    affects: [service.ref],
    fixes: [
      value ? setServicePort(service, index, field, value) : { title: `Name a container port "${port.targetPort}"` },
    ],
  };
}

function describeLack(
  world: World,
  service: ServiceFacts,
  port: number,
  caller: PodFacts,
  setting?: Setting,
  call?: Call,
): Detection {
  const { ref, ports } = service;
  const offered = listed(ports.map((each) => `${each.port}`));
  const index = ports.findIndex(({ targetPort }) => targetPort === `${port}`);
  const right = ports[index] ?? (ports.length === 1 ? ports[0] : undefined);
  const [backend] = podsBehind(world, ref);
  const suitsOthers = allSettings(world).some(
    (each) => serviceOf(world, each) === service && each.address.port && !lacks(service, each.address.port),
  );
  // The pods and all their clients agree on the port, and only the Service differs.
  const isOdd = backend && index >= 0 && !suitsOthers && !(setting && changeOf(world, setting));
  const client = world.rolloutOf(caller.ref);
  const subject = isOdd ? world.rolloutOf(backend.ref) : client;
  const ofClient = setting ? correct(world, setting, `:${port}`, right && `:${right.port}`) : [];
  const ofService =
    right && !suitsOthers && (call || isOdd) ? [setServicePort(service, ports.indexOf(right), 'port', port)] : [];
  const fixes = isOdd ? [...ofService, ...ofClient] : [...ofClient, ...ofService];
  return {
    subject,
    variant: `${ref.name}:${port}`,
    severity: call ? 'error' : 'warning',
    certainty: call ? 'confirmed' : 'likely',
    tier: call ? 'workload' : 'secondary',
    brief: `Service ${ref.name} has no port ${port}`,
    summary: `${client.name} calls ${ref.name}:${port}, but that Service has only ${offered}${index >= 0 ? `; ${port} is its targetPort` : ''}.`,
    evidence: [
      ...(call?.evidence ?? []),
      ...(setting ? settingEvidence(world, setting) : []),
      fieldEvidence(service, ['spec', 'ports'], `Service ${ref.name} has ${offered}`),
    ],
    affects: sameRef(subject, client) ? [] : [client],
    fixes: fixes.length > 0 ? fixes : [{ title: `Call ${ref.name} on ${offered}` }],
  };
}
