// Gives endings their ages, and finds those that only their age gives away.
import type { Section } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Disconnect } from './client-errors';
import { Lines, type Line } from './lines';
import type { Request, Traces } from './requests';
import { isStreamingCommand } from './wordings';

/** kubectl logs this as it prints a watch's error as a row, which has no time of its own. */
export const TABLE_FALLBACK = messagePattern(/Falling back to hardcoded types/);
const WATCH_CLOSE = messagePattern(/Watch close(?: - \S{1,200} total |".{1,600} totalItems=)(\d+)/);
const CURL_DONE = messagePattern(/Connection #\d+ to host \S{1,300} left intact/);
const ERROR_EVENT = messagePattern(/"ERROR", ?"object"/);
const ENDS_BY_ITSELF = /timeout|--max-time|\s-m\s?\d|\s--\s(?!\S*sh$)|\scp\s|\|/;
/** For a connection and a login before the stream starts, and a clock that counts whole seconds. */
const SLACK_MS = 2000;

export class Ages {
  private readonly fallbacks: Lines;
  private readonly closes: Lines;
  private readonly curlEnds: Lines;
  private readonly errorEvents: Lines;

  constructor(
    world: World,
    private readonly traces: Traces,
  ) {
    this.fallbacks = Lines.showing(world, TABLE_FALLBACK);
    this.closes = Lines.showing(world, WATCH_CLOSE);
    this.curlEnds = Lines.showing(world, CURL_DONE);
    this.errorEvents = Lines.showing(world, ERROR_EVENT);
  }

  /** The endings of one output, one for each stream whose request it shows. */
  of(section: Section | undefined, said: readonly Disconnect[]): Disconnect[] {
    const requests = this.traces.streams(section);
    // Among a controller's many watches, nothing says which one ended.
    if (new Set(requests.map(({ url, client }) => client === 'go' && url.split('?')[0])).size > 1) return [...said];
    if (requests.length === 0) return this.untraced(section, said);
    const first = requests[0]?.line.position ?? 0;
    const before = said.filter(({ line }) => line.position < first);
    let taken = before.length;
    const traced = requests.flatMap((request, index) => {
      const until = requests[index + 1]?.line.position ?? Infinity;
      const from = taken;
      while ((said[taken]?.line.position ?? Infinity) < until) taken++;
      const own = said.slice(from, taken);
      const close = this.closes.after(request.line);
      const ending = own.find(({ how }) => how !== 'cut') ?? own[0] ?? this.cleanEnd(request, until);
      if (!ending) return [];
      const items = close && close.position < until ? Number(WATCH_CLOSE.exec(close.text)?.[1]) : 0;
      const aged = { isBusy: items > 0, ...ending, request, ...this.age(request, ending.line, requests.length === 1) };
      if (aged.how !== 'cut' && aged.how !== 'early') return [aged];
      const { askedMs = Infinity } = request;
      if (aged.ageMs === undefined) return aged.how === 'early' ? [] : [aged];
      if (aged.ageMs > askedMs - SLACK_MS) return [];
      // Nothing on curl's side ends a watch cleanly before the time that it asked for.
      return [request.client === 'curl' && request.askedMs ? { ...aged, how: 'cut' as const } : aged];
    });
    return [...before, ...traced];
  }

  private cleanEnd({ line, client, answer, url }: Request, until: number): Disconnect | undefined {
    const end = client === 'curl' ? this.curlEnds.after(line) : this.closes.after(line);
    const isExplained = answer?.isOk === false || (this.errorEvents.after(line)?.position ?? Infinity) < until;
    if (isExplained || !url.includes('watch')) return undefined;
    return end && end.position < until ? { how: 'early', line: end, isOfTool: client === 'curl' } : undefined;
  }

  private age(request: Request, line: Line, isOnlyOne: boolean): Partial<Disconnect> {
    const meter = request.client === 'curl' ? this.traces.meterAt(line) : undefined;
    if (meter) {
      const { ageMs, quietMs } = meter;
      return { ageMs, quietMs, isBusy: ageMs - quietMs > Math.max(SLACK_MS, ageMs / 2), clock: meter.line };
    }
    const at = line.at ?? this.fallbacks.before(line, 3)?.at;
    if (at !== undefined && request.sentAt !== undefined && at >= request.sentAt) return { ageMs: at - request.sentAt };
    const elapsed = isOnlyOne ? this.traces.elapsed(line.message.section) : undefined;
    return { ageMs: elapsed?.ms, clock: elapsed?.line };
  }

  /** kubectl says the end of one session up to three times, and that of `get --watch` not at all. */
  private untraced(section: Section | undefined, said: readonly Disconnect[]): Disconnect[] {
    const command = section?.command ?? '';
    const elapsed = this.traces.elapsed(section);
    if (!elapsed || said.some(({ at }) => at !== undefined)) return [...said];
    const timed = { ageMs: elapsed.ms, clock: elapsed.line };
    const ending = said.find(({ how }) => how !== 'cut') ?? said.at(-1);
    if (ending) return [{ ...ending, ...timed }];
    const isEndless = isStreamingCommand(command) && !ENDS_BY_ITSELF.test(command);
    return isEndless ? [{ how: 'early', line: elapsed.line, isOfTool: true, ...timed }] : [];
  }
}
