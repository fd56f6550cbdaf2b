import { changeEvidence, fieldEvidence } from '../../analysis/evidence';
import { PROBE_KINDS, probeFailures, type ProbeFailure } from '../../analysis/probes/failures';
import { announcedPort, configuredPorts, handlerOf, portOf } from '../../analysis/probes/ports';
import { standingError, wasReady } from '../../analysis/probes/unready';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { patchContainer } from '../../fixes/container-patch';
import type { Action } from '../../model/action';
import type { Detection } from '../../model/detection';
import type { ContainerFacts, Message, PodFacts } from '../../model/facts';
import type { Certainty, Evidence } from '../../model/finding';
import { LOOSE_OUTPUT, UNNAMED } from '../../model/names';
import { capitalized, listed } from '../../util/format';
import { hasWord } from '../../util/words';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { describeFault, failingProbes, FAULTY_PROBE, passes, type Failing } from './failing';
import { isStillStarting } from './slow-start';

const UNKNOWN_NAME = /strconv\.Atoi: parsing "([^"]{1,63})"|port "?([\w-]{1,63})"? not found/;
const DIALLED = /dial tcp \S{1,50}:(\d{2,5})/;
const REPEATS = 5;
const OTHER_HOST = /\b(?!localhost)[a-z][\w.-]{0,252}:\d{2,5}\b/g;
/** How long a refusal must last, when the container is seen to serve elsewhere and when it is only meant to. */
const SHOWN_SECONDS = 10;
const IMPLIED_SECONDS = 30;
/** Health ports that their programs open without declaring: CoreDNS, Calico, Flux, ingress-nginx, the control plane, Istio. */
const UNDECLARED_BY_CUSTOM = new Set([8181, 9099, 9440, 10_254, 10_256, 10_257, 10_259, 15_020, 15_021]);

/** Where the container serves, if not where it is probed. */
interface Elsewhere {
  port: number;
  /** `listens on`, `declares`. */
  how: string;
  certainty: Certainty;
  evidence: Evidence;
  afterSeconds: number;
}

export const wrongPort: Rule = {
  cause: 'probe.wrong-port',
  about: {
    when: 'A probe names a port that the container lacks, or is refused on one while the container’s log, other probes, last revision or declared ports point to another',
    notFor: 'A slow start, an undeclared port on which the probe passes',
  },
  ...FAULTY_PROBE,
  detect(world) {
    const misnamed = probeFailures(world).flatMap((failure) => describeUnknownName(world, failure));
    const refused = failingProbes(world).flatMap((failing) => {
      const { pod, container, probe, isRefused, seconds } = failing;
      const port = container && portOf(container, probe);
      if (!isRefused || seconds < SHOWN_SECONDS) return [];
      if (!pod || !container || !port) return probe ? [] : describeFromEvents(world, failing);
      const elsewhere = hasAnswered(world, failing, pod, container, port)
        ? undefined
        : servedElsewhere(world, pod, container, port);
      if (!elsewhere || seconds < elsewhere.afterSeconds) return [];
      // A management port is seldom declared, and opens no sooner than the rest.
      const mayOpenYet = elsewhere.how === 'declares' && isStillStarting(world, pod, container, seconds, true);
      return mayOpenYet ? [] : describeRefusal(world, failing, port, elsewhere);
    });
    return [...misnamed, ...refused];
  },
};

/** A text that shows no spec still gives both ports: in the probe's event, and in the log. */
function describeFromEvents(world: World, failing: Failing): Detection[] {
  const { said, message } = failing;
  const { subject, container: name = '', count = 1 } = message;
  const port = Number(DIALLED.exec(said)?.[1]);
  if (!port || !world.isExcerpt) return [];
  const [unplaced, another] = world.observations.answers.flatMap((log) =>
    log.type === 'log' &&
    (!subject || subject.name === UNNAMED || log.pod.kind === LOOSE_OUTPUT) &&
    announcedPort(world, { ref: log.pod }, { name })
      ? log.pod
      : [],
  );
  const ref = subject && world.log(subject, name) ? subject : another ? undefined : unplaced;
  const announced = ref && announcedPort(world, { ref }, { name });
  if (!announced || count < REPEATS || UNDECLARED_BY_CUSTOM.has(port)) return [];
  const lines = world.log(ref, name) ?? [];
  const hasAnsweredOnce = world.messages.some(
    (each) => each.subject?.name === subject?.name && each.text.includes('statuscode'),
  );
  if (hasAnsweredOnce || standingError(lines).length > 0) return [];
  if (announced.port === port || lines.some((line) => /listen|port/i.test(line) && hasWord(line, `${port}`))) return [];
  return [
    describeRefusal(world, failing, port, { ...announced, how: 'listens on', certainty: 'likely', afterSeconds: 0 }),
  ];
}

function hasAnswered(
  world: World,
  { kind, said }: Failing,
  pod: PodFacts,
  container: ContainerFacts,
  port: number,
): boolean {
  const dialled = DIALLED.exec(said)?.[1];
  const isRedirected = !!dialled && Number(dialled) !== port;
  const isOnIt = PROBE_KINDS.filter((each) => portOf(container, container.probes[each]) === port);
  const isStatusFromIt = ({ text, container: name }: Message): boolean =>
    name === container.name && text.includes('statuscode') && isOnIt.some((each) => text.startsWith(capitalized(each)));
  return (
    isRedirected ||
    (isOnIt.includes('readiness') && (!!container.ready || wasReady(pod, container) || hasReadyTwin(world, pod))) ||
    (kind !== 'startup' && isOnIt.includes('startup')) ||
    (kind === 'readiness' && isOnIt.includes('liveness') && passes(world, pod, container, 'liveness')) ||
    world.messagesAbout(pod).some(isStatusFromIt)
  );
}

const readyRevisions = onceForEachWorld((world) => new Set(world.pods.filter(({ ready }) => ready).map(revisionOf)));

function revisionOf({ ref, owner, revisionHash }: PodFacts): string {
  return `${ref.namespace}/${owner?.name ?? ref.name}/${revisionHash}`;
}

function hasReadyTwin(world: World, pod: PodFacts): boolean {
  return readyRevisions(world).has(revisionOf(pod));
}

function servedElsewhere(world: World, pod: PodFacts, container: ContainerFacts, port: number): Elsewhere | undefined {
  const lines = world.log(pod.ref, container.name) ?? [];
  const configured = configuredPorts(container);
  const settings = [...container.commandLine, ...container.env.map(({ value = '' }) => value)];
  // A script may have the port as the default of a variable that is set to another.
  const isOverridden = container.env.some(
    ({ name, value }) =>
      name.endsWith('PORT') &&
      configured.includes(Number(value)) &&
      settings.some((text) => text.includes(`${name}:-${port}`)),
  );
  const isMeant = !isOverridden && settings.some((text) => hasWord(text.replace(OTHER_HOST, ''), `${port}`));
  const announced = announcedPort(world, pod, container);
  if (isMeant || announced?.port === port || lines.some((line) => /listen/i.test(line) && hasWord(line, `${port}`)))
    return undefined;

  const isDeclared = (number: number): boolean =>
    pod.containers.some(({ ports }) => ports.some((each) => each.port === number));
  const moved = movedBy(world, pod, container, port, isDeclared(port));
  if (moved) return moved;
  if (UNDECLARED_BY_CUSTOM.has(port) || standingError(lines).length > 0) return undefined;
  // Of two declared ports, one may simply open later.
  const isRival = (other: number | undefined): other is number =>
    !!other && other !== port && !(isDeclared(port) && isDeclared(other));
  const afterSeconds = isDeclared(port) ? IMPLIED_SECONDS : SHOWN_SECONDS;
  if (announced && isRival(announced.port))
    return { ...announced, how: 'listens on', certainty: 'confirmed', afterSeconds };
  const implied = (other: number, how: string, field: string, text: string): Elsewhere => ({
    port: other,
    how,
    certainty: 'likely',
    evidence: fieldEvidence(pod, [...container.specPath, field], text),
    afterSeconds: IMPLIED_SECONDS,
  });
  for (const kind of isDeclared(port) ? [] : PROBE_KINDS) {
    const other = portOf(container, container.probes[kind]);
    if (isRival(other) && passes(world, pod, container, kind))
      return implied(other, 'answers on', `${kind}Probe`, `${capitalized(kind)} probe passes on port ${other}`);
  }
  const rival = configured.find(isRival);
  if (rival) return implied(rival, 'is set to listen on', 'name', `Its command or variables give port ${rival}`);
  const declared = container.ports.filter(({ protocol }) => protocol === 'TCP');
  const main = declared.find(({ name = '' }) => /^(?:http|web|grpc|health)/.test(name)) ?? declared[0];
  // Programs with many ports often leave their health port undeclared.
  if (!main || isDeclared(port) || (declared.length > 1 && !world.canFetch)) return undefined;
  return implied(main.port, 'declares', 'ports', `It declares only ${listed(declared.map((each) => `${each.port}`))}`);
}

/** The rollout moved the probe away from the server, or the server away from the probe. */
function movedBy(
  world: World,
  pod: PodFacts,
  container: ContainerFacts,
  port: number,
  isDeclared: boolean,
): Elsewhere | undefined {
  const step = stepThatBrought(world, pod);
  if (!step) return undefined;
  const own = step.changes.filter((change) => change.container === container.name);
  const isSameProgram = own.every(({ area, label }) => area === 'probe' || label.startsWith('ports'));
  for (const change of own) {
    const { area, label, before = '', after = '' } = change;
    const found = {
      evidence: changeEvidence(step, change),
      certainty: 'confirmed',
      afterSeconds: SHOWN_SECONDS,
    } as const;
    const earlier = Number(before) || container.ports.find(({ name }) => name === before)?.port;
    if (/\.(?:port|containerPort)$/.test(label) && after === `${port}` && earlier && isSameProgram)
      return {
        ...found,
        port: earlier,
        how: 'answered on',
        afterSeconds: isDeclared ? IMPLIED_SECONDS : SHOWN_SECONDS,
      };
    const now = configuredPorts(container).find((each) => hasWord(after, `${each}`) && !hasWord(before, `${each}`));
    if ((area === 'env' || area === 'command') && now && hasWord(before, `${port}`))
      return { ...found, port: now, how: 'now listens on' };
  }
  return undefined;
}

function describeRefusal(
  world: World,
  failing: Failing,
  port: number,
  { port: right, how, certainty, evidence }: Elsewhere,
): Detection {
  const { kind, container, kill } = failing;
  return describeFault(world, failing, {
    certainty,
    brief: `${kind} probe on ${port}, not ${right}`,
    summary: `The ${kind} probe tries port ${port}, but ${container?.name ? `container ${container.name}` : 'the container'} ${how} ${right}, so it ${kill || kind === 'liveness' ? 'is killed' : 'is never ready'}.`,
    measured: { port },
    toSettle: certainty === 'confirmed' ? undefined : `See whether anything in the pod ever listens on ${port}.`,
    facts: [evidence],
    fix: { title: `Probe port ${right}`, actions: moveProbes(world, failing, right) },
  });
}

/** All those on the same port, or the next would fail in its turn. */
function moveProbes(world: World, { pod, container, probe }: ProbeFailure, right: number): Action[] | undefined {
  if (!container || !probe || probe.type === 'exec') return undefined;
  const moved = PROBE_KINDS.flatMap((kind) => {
    const each = container.probes[kind];
    const isAlike = each && each.type !== 'exec' && portOf(container, each) === portOf(container, probe);
    return isAlike ? [[`${kind}Probe`, handlerOf(each, right)] as const] : [];
  });
  return patchContainer(world, pod, container, Object.fromEntries(moved));
}

function describeUnknownName(world: World, failure: ProbeFailure): Detection[] {
  const { kind, said, message, pod, container } = failure;
  const name = message.text.includes('errored') && UNKNOWN_NAME.exec(said)?.slice(1).find(Boolean);
  if (!name) return [];
  const ports = container?.ports ?? [];
  const [only] = ports.length === 1 ? ports : [];
  const declared = listed(ports.map((each) => (each.name ? `${each.name} (${each.port})` : `${each.port}`)));
  return [
    describeFault(
      world,
      { ...failure, seconds: Infinity },
      {
        // A liveness probe that cannot run kills nothing.
        severity: kind === 'liveness' ? 'warning' : 'error',
        certainty: 'confirmed',
        brief: `${kind} probe: no port named ${name}`,
        summary: `The ${kind} probe cannot run: the container has no port named "${name}".`,
        facts:
          pod && container && declared
            ? [fieldEvidence(pod, [...container.specPath, 'ports'], `It declares ${declared}`)]
            : [],
        fix: only
          ? { title: `Probe port ${only.port}`, actions: moveProbes(world, failure, only.port) }
          : { title: `Name a port "${name}", or give the probe a number` },
      },
    ),
  ];
}
