// What the rules share for judging text.
import { attribute } from '../../analysis/attribution';
import type { Disconnect } from '../../analysis/disconnects/client-errors';
import { disconnectLogOf, type ClientDisconnects } from '../../analysis/disconnects/disconnect-log';
import { positionOf, type Line } from '../../analysis/disconnects/lines';
import { periodicityIn, type Periodicity } from '../../analysis/disconnects/periodicity';
import type { DisconnectType } from '../../analysis/disconnects/wordings';
import { quote } from '../../analysis/evidence';
import { failedRunOf } from '../../analysis/failed-runs';
import { fatalLine } from '../../analysis/fatal-line';
import { usualTimeout } from '../../analysis/streams/defaults';
import { seconds } from '../../analysis/streams/describe';
import type { Product } from '../../analysis/streams/front';
import type { CauseId } from '../../model/cause';
import type { Detection } from '../../model/detection';
import type { Evidence, Fix } from '../../model/finding';
import { meterRow } from '../../patterns/curl-meter';
import type { World } from '../../world/world';

export type TextFault = Omit<Detection, 'subject' | 'severity'> & Partial<Pick<Detection, 'severity'>>;

/** A client that does not resume dies of any of these causes. */
export const ENDS_CLIENT: readonly CauseId[] = ['container.crash'];

export const PROBE = 'Run "Watchglass: Probe Watch Streams", or watchglass probe, over the same route.';
export const RESUME: Fix = {
  title: 'On the client: resume from the last resourceVersion',
  detail: 'Any watch can end at any time. Informers resume by themselves; a bare watch needs a loop around it.',
};

const UNATTRIBUTED = {
  certainty: 'possible',
  severity: 'warning',
  toSettle: 'The text does not say which server it was. Check that the connection went to the Kubernetes API.',
} as const;

/** By SIGKILL and SIGTERM. */
const KILLED = [137, 143];
const THROWN =
  /^(?:Caused by: |Exception in thread \S+ |Unhandled exception\. |\s*-+> )?[\w.$:]*(?:Error|Exception|IncompleteRead)\b|^error: |\bpanic|\.rb:\d+:in /;

/** An exception or an exit, as against an error of a client that goes on. */
export function isFatal({ text, message }: Line): boolean {
  return message.level === 'fatal' || (message.level === undefined && THROWN.test(text));
}

/** Informers log every cut and carry on, so in a pod's log only a fatal line can be that pod's fault. */
export function textDetection(
  world: World,
  { line, isOfTool }: Pick<Disconnect, 'line' | 'isOfTool'>,
  details: TextFault,
): Detection {
  const { severity: ceiling, ...fault } = details;
  const said = attribute(world, line.message);
  const speaker = isOfTool ? { subject: null, output: said.output } : said;
  if (isFatal(line) && said.severity === 'error' && (isOfTool || !hadOtherEnd(world, line)))
    return { ...fault, ...speaker, severity: ceiling ?? 'error' };
  const isAside = line.origin.type === 'log';
  return { ...fault, ...speaker, tier: details.tier, severity: isAside ? 'info' : (ceiling ?? 'warning') };
}

/** The pod was killed, or its log has a later fatal line. */
function hadOtherEnd(world: World, { message }: Line): boolean {
  const pod = world.pod(message.subject);
  const container = pod?.containers.find(({ name }) => name === message.container);
  if (!pod || !container) return false;
  const exitCode = failedRunOf(world, pod, container)?.exitCode ?? 0;
  if (KILLED.includes(exitCode)) return true;
  const fatal = fatalLine(world.log(pod.ref, container.name) ?? []);
  const last = message.occurrences?.at(-1)?.origin ?? message.origin;
  return !!fatal && positionOf(world.logOrigin(pod.ref, container.name, fatal.index)) > positionOf(last) + 0.5;
}

/** Judges each client by the endings that `pick` finds in it. */
export function fromStories(
  pick: (client: ClientDisconnects) => readonly Disconnect[] | undefined,
  describe: (endings: readonly Disconnect[]) => TextFault,
): (world: World) => Detection[] {
  return (world) =>
    disconnectLogOf(world).clients.flatMap((client) => {
      const endings = pick(client) ?? [];
      return proofOf(endings).map((proof) =>
        textDetection(world, proof, { ...describe(endings), ...(proof.isUnattributed && UNATTRIBUTED) }),
      );
    });
}

/** The one that weighs most, if there is any. */
export function proofOf(endings: readonly Disconnect[]): Disconnect[] {
  const proof = endings.findLast(({ line }) => isFatal(line)) ?? endings[0];
  return proof ? [proof] : [];
}

export function ended(how: DisconnectType): (client: ClientDisconnects) => Disconnect[] {
  return ({ endings }) => endings.filter((ending) => ending.how === how);
}

export function lineEvidence({ text, origin }: Line, note?: string): Evidence {
  return { text: quote(text), origin, note };
}

/** A few different lines, and for the first its request and its age. A repeat would be quoted with the wrong time. */
export function endingEvidence(endings: readonly Disconnect[]): Evidence[] {
  const distinct = new Set(endings.map(({ line }) => line.message));
  const lines = [...distinct].slice(0, 3).map(({ text, origin }) => ({ text: quote(text), origin }));
  const { request, clock, ageMs, line } = endings.find((ending) => ending.ageMs !== undefined) ?? endings[0] ?? {};
  return [
    ...lines,
    ...(request ? [lineEvidence(request.line, 'the request')] : []),
    ...(clock && ageMs && clock !== line ? [clockEvidence(clock, ageMs)] : []),
  ];
}

function clockEvidence(clock: Line, ageMs: number): Evidence {
  const evidence = lineEvidence(clock, `ended after ${seconds(ageMs)}`);
  return meterRow(clock.text) ? { ...evidence, text: `curl’s meter stopped at ${seconds(ageMs)}` } : evidence;
}

/** Text gives a timeout with a start-up or a reconnection added. */
export function secondsOf(ms: number, isBusy = false): number {
  return usualTimeout(ms, isBusy)?.seconds ?? Math.round(ms / 1000);
}

export function beatEvidence({ ms, of, endings }: Periodicity): Evidence {
  const [count, length] = [endings.length, seconds(ms)];
  const streams = count === 1 ? 'The stream' : `${count} streams`;
  const texts = {
    age: `${streams} ended at an age of ${length}`,
    silence: `${streams} ended after ${length} of silence`,
    interval: `${count} cuts came ${length} apart`,
  };
  return { text: texts[of] };
}

export function defaultEvidence(ms: number, isBusy = false): Evidence[] {
  const usual = usualTimeout(ms, isBusy);
  return usual ? [{ text: `${usual.seconds} s is the default of ${usual.products}` }] : [];
}

/** Data that arrived at all times would have moved the ends of an idle timeout apart. */
export function isLifetime({ endings, of }: Periodicity): boolean {
  return of !== 'silence' && endings.filter(({ isBusy }) => isBusy).length >= Math.min(2, endings.length);
}

/** A timeout that a proxy's own log names. The youngest stream that it ended was the quietest, and so gives its length. */
export function loggedTimeout(
  client: ClientDisconnects,
  how: DisconnectType,
): { endings: Disconnect[]; proxy: Product; ms?: number } | undefined {
  const endings = ended(how)(client);
  const text = endings[0]?.line.text;
  if (text === undefined) return undefined;
  const proxy = text.includes('upstream timed out') ? 'nginx' : / [cs]D[ -]/.test(text) ? 'HAProxy' : 'Envoy';
  const ages = endings.flatMap(({ ageMs }) => ageMs ?? []);
  return { endings, proxy, ms: ages.length > 0 ? Math.min(...ages) : (periodicityIn(endings) ?? client.period)?.ms };
}
