// The calls that containers say have failed, and where each was going.
import type { Detection } from '../../model/detection';
import type { ContainerFacts, Message, PodFacts, ServiceFacts } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import { refKey, sameRef, type ObjectRef } from '../../model/ref';
import { TELEMETRY } from '../../patterns/telemetry';
import { podsBehind, resolveAddress, type Addressee } from '../../world/address';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { activeMatches, linesOf } from '../active-matches';
import { attribute, lineOf } from '../attribution';
import { isCurrentPod } from '../current';
import { logEvidence, messageEvidence } from '../evidence';
import { failedRunOf, failedRuns } from '../failed-runs';
import { FATAL_LINE, fatalLine, firstFatalLine } from '../fatal-line';
import { isDown, leadsNowhere } from './backends';
import { NOT_CONNECTED, type Address, type Way } from './connection-errors';
import { databaseOf } from './databases';
import { isOfApi } from './peer';
import { AGGREGATED_FAILED, KUBELET_FAILED, WEBHOOK_FAILED } from './relayed';
import { allSettings, serviceMeant, serviceOf, settingsOf, type Setting } from './settings';
import { CALL_FAILED, calledAddress, CLOSED_HEALTH_PORT, wayOfCall } from './wordings';

export interface Call {
  subject: ObjectRef | null;
  pod?: PodFacts;
  container?: string;
  /** Absent where the container does not say that the call failed. */
  message?: Message;
  evidence: Evidence[];
  address?: Address;
  way?: Way;
  setting?: Setting;
  target?: Addressee;
  service?: ServiceFacts;
  /** The caller is down and this is its last error, or it is Ready and keeps failing with it. */
  isFatal: boolean;
  /** It is repeated to the end of the log, and so is no retry at start-up. */
  persists: boolean;
  /** The text does not say whose line it is, but shows a death that it may well explain. */
  isBesideDeath?: boolean;
}

const NOT_A_CALL =
  /[Pp]robe (?:failed|errored|for )|pull(?:ing)? (?:and unpack )?image|ErrImagePull|\.sock\b|x509: |Access denied|authentication failed/;
const OF_OTHER_RULES = [WEBHOOK_FAILED, AGGREGATED_FAILED, KUBELET_FAILED, CLOSED_HEALTH_PORT];
const IN_CLUSTER = /\.svc(?:\.cluster\.local)?\b| on (?:10|172)\.\d{1,3}\.0\.10:53/;
const NAMES_A_SERVER =
  /Communications link failure|connect to (?:the )?(?:database|MySQL|Postgres|Redis|Mongo|Rabbit)/i;
const GIVES_UP =
  /connect|reach|dial|giv(?:ing|e) up|gave up|retries|attempts|timed? ?out|unavailable|not (?:available|ready)|resolve|\bhost|link failure|upstream|backend|dependenc|^(?!.*(?:missing|invalid|not set|required)).*exiting/i;
const GOT_THROUGH = /(?<!not |dis)connected to|connection (?:established|succeeded)/i;
/** A container that still runs is stuck on a call only if it has said next to nothing since. */
const LINES_SINCE = 3;
const ERROR_LINE = /wait|retry|fail|error|cannot|unable|unavailable|unreachable|not (?:ready|available)|\bdown\b/i;
const DIALS = /\b(?:nc|wget|curl|nslookup|getent|pg_isready|mysqladmin|redis-cli|wait-for[\w.-]{0,10}) /;
const REPEATS = 3;
/** Retries this early are part of a start. */
const START_SECONDS = 15;
const SLOW_START_SECONDS = 120;

export const failedCalls = onceForEachWorld((world): readonly Call[] => {
  const logged = activeMatches(world, NOT_CONNECTED, CALL_FAILED).flatMap(
    ({ message }) => loggedCall(world, message) ?? [],
  );
  const placeOf = ({ subject, message }: Call): unknown => (subject ? refKey(subject) : message?.section);
  const placed = new Set(logged.filter(({ address, isFatal }) => address && isFatal).map(placeOf));
  const implied = suspectSettings(world)
    .filter(({ pod }) => !placed.has(refKey(pod.ref)))
    .flatMap((setting) => impliedCall(world, setting) ?? []);
  for (const call of implied) placed.add(placeOf(call));
  // A stack trace gives the address on one of its lines only.
  return [
    ...logged.filter((call) => call.address || call.service || (call.isFatal && !placed.has(placeOf(call)))),
    ...implied,
  ];
});

/** The error of a caller that carries on never outranks a real fault. */
export function callerOf(call: Call): Pick<Detection, 'subject' | 'container' | 'severity' | 'output' | 'tier'> {
  const { subject, container, isFatal, message, isBesideDeath } = call;
  if (isBesideDeath) return { subject, output: message?.section, severity: 'error', tier: 'call-beside-crash' };
  if (message && !subject && !message.section?.isLog && !IN_CLUSTER.test(message.text))
    return { subject, output: message.section, severity: 'warning', tier: 'doubtful-aside' };
  const tier = isFatal && subject ? 'workload' : 'background-error';
  return { subject, container, output: message?.section, severity: isFatal ? 'error' : 'warning', tier };
}

/** In a fresh install, clients wait for servers that are still starting. */
export function isOrdinaryWait(world: World, { pod, service }: Call): boolean {
  if (!service || !isDown(world, service) || pod?.containers.some((each) => failedRunOf(world, pod, each)))
    return false;
  const servers = podsBehind(world, service.ref);
  const isStarting = ({ createdAt, statusMessages }: PodFacts): boolean =>
    statusMessages.length === 0 && (world.secondsSince(createdAt) ?? Infinity) < SLOW_START_SECONDS;
  return servers.length > 0 && servers.every(isStarting);
}

/** The addresses given to containers that are stuck, and that log an error or whose script makes calls. */
export function suspectSettings(world: World): Setting[] {
  return world.pods
    .filter((pod) => pod.ready === false && isCurrentPod(world, pod))
    .flatMap((pod) =>
      pod.containers.flatMap((container) => {
        if (!isStruggling(world, pod, container)) return [];
        const lines = world.log(pod.ref, container.name) ?? [];
        const last = lines[fatalLine(lines)?.index ?? 0] ?? '';
        const isSuspect =
          DIALS.test(container.commandLine.join(' ')) || CALL_FAILED.test(last) || ERROR_LINE.test(last);
        return isSuspect ? settingsOf(pod, container) : [];
      }),
    );
}

function isStruggling(world: World, pod: PodFacts, container: ContainerFacts): boolean {
  const run = failedRunOf(world, pod, container);
  if (run) return run.reason !== 'OOMKilled';
  const { state, ready } = container;
  if (state?.type !== 'running' || ready) return false;
  return (world.secondsSince(state.startedAt ?? pod.createdAt) ?? Infinity) > START_SECONDS;
}

function loggedCall(world: World, message: Message): Call | undefined {
  const { text, source, section, subject } = message;
  if (source !== 'text' || NOT_A_CALL.test(text) || isOfApi(world, message)) return undefined;
  if (OF_OTHER_RULES.some((each) => each.test(text))) return undefined;
  if (!section?.isLog && (subject || !(IN_CLUSTER.test(text) || isPlainFailure(world, message)))) return undefined;
  const speaker = world.pod(subject) ?? (subject && world.podsOf(subject)[0]);
  if (speaker && !isCurrentPod(world, speaker)) return undefined;
  const said = calledAddress(text);
  const target = said ? resolveAddress(world, said.host, subject?.namespace) : downDatabase(world, message, speaker);
  if (target?.ref.name === 'kubernetes' || /^(?:10\.(?:96|43))\.0\.1$/.test(said?.host ?? '')) return undefined;
  const setting = said && settingFor(world, speaker, said, target);
  // A server passes on the errors of the servers that it calls.
  const isRelayed = !!setting && setting.pod !== speaker;
  const { isLate, isLast } = placeInLog(world, message, speaker);
  return {
    subject: isRelayed ? setting.pod.ref : (speaker?.ref ?? subject ?? null),
    pod: setting?.pod ?? speaker,
    container: isRelayed ? setting.container.name : message.container || soleContainer(speaker),
    message,
    evidence: [messageEvidence(message)],
    address: said && { ...said, port: said.port ?? setting?.address.port },
    way: wayOfCall(text),
    setting,
    target,
    service: target?.type === 'service' ? target : undefined,
    isFatal: !isRelayed && isLast,
    persists: isLate && (message.count ?? 1) >= REPEATS,
    isBesideDeath: !subject && isLast && !TELEMETRY.test(text) && showsDeath(world, message),
  };
}

/** A database's driver often leaves the address out. */
function downDatabase(
  world: World,
  { text, container = '' }: Message,
  pod: PodFacts | undefined,
): ServiceFacts | undefined {
  const service = pod && databaseOf(world, pod, container, text, true)?.service;
  return service && isDown(world, service, pod) ? service : undefined;
}

/** Any program anywhere can fail to connect, so a line of no known pod counts only as an error that names its server. */
function isPlainFailure(world: World, { text, level = 'error', section }: Message): boolean {
  const isGrave = (level === 'error' || level === 'fatal') && !/\b(?:read|write) tcp/.test(text);
  return (
    isGrave &&
    !section?.command &&
    (world.pods.every(({ ready }) => !ready) || onlyCrashes(world)) &&
    (!!calledAddress(text) || NAMES_A_SERVER.test(text)) &&
    !TELEMETRY.test(text)
  );
}

function showsDeath(world: World, { text, level }: Message): boolean {
  return world.pods.length > 0 ? onlyCrashes(world) : level === 'fatal' || FATAL_LINE.test(text);
}

/** People paste a crashing pod's log after its status, without the command that would say whose it is. */
const onlyCrashes = onceForEachWorld((world): boolean => {
  const runs = failedRuns(world);
  const crashing = new Set(runs.map(({ pod }) => pod));
  return (
    runs.length > 0 &&
    runs.every(
      ({ pod, container, reason, exitCode = 1, message }) =>
        exitCode < 126 && reason !== 'OOMKilled' && !message && !world.log(pod.ref, container.name),
    ) &&
    world.pods.every((pod) => pod.ready || pod.phase === 'Succeeded' || crashing.has(pod))
  );
});

function soleContainer(pod: PodFacts | undefined): string | undefined {
  return pod?.containers.length === 1 ? pod.containers[0]?.name : undefined;
}

function settingFor(world: World, pod: PodFacts | undefined, said: Address, target?: Addressee): Setting | undefined {
  if (!pod) return undefined;
  const meant = target?.ref ?? serviceMeant(said.host, pod.ref.namespace);
  const fits = (each: Setting): boolean =>
    each.address.host === said.host || sameRef(serviceMeant(each.address.host, each.pod.ref.namespace), meant);
  const own = pod.containers.flatMap((container) => settingsOf(pod, container));
  const fitting = own.filter(fits);
  if (fitting.length > 0 || !pod.ready || own.length === 0)
    return fitting.find(({ address }) => address.port === said.port) ?? fitting[0];
  const others = allSettings(world).filter((each) => each.pod.ref.namespace === pod.ref.namespace && fits(each));
  return others.length === 1 ? others[0] : undefined;
}

function placeInLog(world: World, message: Message, pod: PodFacts | undefined): { isLate: boolean; isLast: boolean } {
  if (message.section?.isSample) return { isLate: true, isLast: true };
  const name = message.container ?? '';
  const lines = pod && world.log(pod.ref, name);
  if (!pod || !lines) return { isLate: true, isLast: !pod?.ready && attribute(world, message).severity === 'error' };
  const lineAt = (index: number): number => lineOf(world.logOrigin(pod.ref, name, index));
  const line = linesOf(message).at(-1) ?? 0;
  const isLate = line >= lineAt(firstFatalLine(lines));
  const speakers = pod.containers.filter((each) => !name || !each.name || each.name === name);
  const isStuck = speakers.some((each) => isStruggling(world, pod, each)) || (!pod.ready && !speakers[0]?.state);
  const fatal = fatalLine(lines);
  const hasOtherEnd = !!fatal?.readsAsError && lineAt(fatal.index) > line && !GIVES_UP.test(lines[fatal.index] ?? '');
  const since = lines.filter((_, index) => lineAt(index) > line);
  const isFatalLine = !!fatal && lineAt(fatal.index) === line;
  const hasExited = speakers.some((each) => !each.state || failedRunOf(world, pod, each));
  const hasMovedOn =
    since.some((each) => GOT_THROUGH.test(each)) ||
    (TELEMETRY.test(message.text) && !(hasExited && isFatalLine)) ||
    (!hasExited &&
      (!isFatalLine || message.level === 'warning') &&
      since.length >= LINES_SINCE &&
      (message.count ?? 1) < REPEATS);
  return { isLate, isLast: isLate && isStuck && !hasOtherEnd && !hasMovedOn };
}

/** An address that leads nowhere, in a container that logs an error about it, or whose script calls it and says nothing. */
function impliedCall(world: World, setting: Setting): Call | undefined {
  const { pod, container, address, variable } = setting;
  const service = serviceOf(world, setting);
  const meant = service?.ref ?? serviceMeant(address.host, pod.ref.namespace);
  if (!meant) return undefined;
  const isAbsent = !service && meant.namespace === pod.ref.namespace && world.covers('Service', meant.namespace);
  if (service ? !leadsNowhere(world, service, address.port, pod) : !isAbsent) return undefined;
  const lines = world.log(pod.ref, container.name);
  const last = fatalLine(lines ?? []);
  const line = lines?.[last?.index ?? 0] ?? '';
  const isNamed = ERROR_LINE.test(line) && line.split(/[^\w-]/).includes(address.port === 2379 ? 'etcd' : meant.name);
  // Of several addresses, one that does not exist may be an optional one.
  const complains = isNamed || (CALL_FAILED.test(line) && (!!service || settingsOf(pod, container).length === 1));
  const script = container.commandLine.join(' ');
  const isScripted = DIALS.test(script) && (!variable || script.includes(variable.name));
  if (!complains && !(isScripted && (lines ? !last?.readsAsError || GIVES_UP.test(line) : container.role === 'init')))
    return undefined;
  return {
    subject: pod.ref,
    pod,
    container: container.name,
    evidence: complains && last ? [logEvidence(world, pod.ref, container.name, last.index)] : [],
    address,
    setting,
    target: service,
    service,
    isFatal: true,
    persists: true,
  };
}
