// The requests for streams that a trace of kubectl or curl shows, and how long their answers took.
import type { Section } from '../../model/facts';
import { meterRow } from '../../patterns/curl-meter';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import { Lines, linesShowing, positionOf, type Line } from './lines';
import { anyOf, namesStreamUrl } from './wordings';

const ROUND_TRIP = messagePattern(/round_trippers\.go:\d+\] (?:"Request"|"Response"|Response Status|GET |POST |curl )/);
/** From -v=9, the time follows the answer's headers. */
const TRIP_TIME = messagePattern(/milliseconds=(\d+) getConnectionMilliseconds/);
const CURL_REQUEST = messagePattern(/(?:> GET \/|^GET \/api|^GET \/oapi)\S{0,2000} HTTP\/[12]/);
const CURL_ANSWER = messagePattern(/< HTTP\/([12])[.\d]{0,2} (\d{3})/);
const METER = messagePattern(/--:--:--/);
/** As bash, zsh and GNU time print it. */
const ELAPSED = anyOf(
  /(?:^real\t|^real )\s*(\d[\d.,hms ]{0,20})/,
  /s system \d{1,4}% cpu ([\d:.]{1,12}) total/,
  /system ([\d:.]{1,12})elapsed/,
);

export interface Request {
  /** A line of the trace, or the command itself. */
  line: Line;
  url: string;
  client: 'curl' | 'go';
  sentAt?: number;
  askedMs?: number;
  answer?: { line: Line; isOk: boolean; waitMs?: number; protocol?: 'h2' | 'http/1.1' };
}

export interface Meter {
  line: Line;
  ageMs: number;
  quietMs: number;
}

export class Traces {
  private readonly trips: Lines;
  private readonly tripTimes: Lines;
  private readonly curlRequests: Lines;
  private readonly curlAnswers: Lines;
  private readonly meter: Lines;
  private readonly timings: Lines;
  private readonly known = new Map<Section | undefined, Request[]>();

  constructor(world: World) {
    this.trips = Lines.showing(world, ROUND_TRIP);
    this.tripTimes = Lines.showing(world, TRIP_TIME);
    this.curlRequests = Lines.showing(world, CURL_REQUEST);
    this.curlAnswers = Lines.showing(world, CURL_ANSWER);
    this.meter = Lines.showing(world, METER);
    this.timings = new Lines([...linesShowing(world, ELAPSED), ...zshTimings(world)]);
  }

  /** Every request of an output, for a stream or not. */
  requests(section: Section | undefined): Request[] {
    let requests = this.known.get(section);
    if (!requests) this.known.set(section, (requests = [...this.ofGo(section), ...this.ofCurl(section)]));
    return requests;
  }

  streams(section: Section | undefined): Request[] {
    return this.requests(section).filter(({ url }) => namesStreamUrl(url));
  }

  /** What curl's meter showed as that line was written. It is drawn once more at the end. */
  meterAt(line: Line): Meter | undefined {
    const [next, previous] = [this.meter.after(line, 2), this.meter.before(line, 3)];
    const last = next && (next.at ?? 0) >= (previous?.at ?? 0) ? next : previous;
    if (last?.at === undefined || !meterRow(last.text)) return undefined;
    const received = (row: Line): string | undefined => meterRow(row.text)?.shape.split(' ')[0];
    const rows = this.meter.of(line.message.section).filter(({ position }) => position <= last.position);
    const changed = rows.findLastIndex((row, index) => row.at === undefined || !isSameSpell(row, rows[index + 1]));
    function isSameSpell(row: Line, following: Line | undefined): boolean {
      return !following || (received(row) === received(following) && (row.at ?? 0) <= (following.at ?? 0));
    }
    // The bytes came at some time in the second before the row that first shows them.
    const since = Math.max(0, (rows[changed + 1]?.at ?? 0) - 1000);
    return { line: last, ageMs: last.at, quietMs: last.at - since };
  }

  /** What `time` said of the command. */
  elapsed(section: Section | undefined): { line: Line; ms: number } | undefined {
    const [line, ...others] = this.timings.of(section);
    const clock = line && ELAPSED.exec(line.text)?.slice(1).find(Boolean);
    return line && clock && others.length === 0 ? { line, ms: durationMs(clock) } : undefined;
  }

  /** At -v=6 one line has it all. Above that, the answer follows the request. */
  private ofGo(section: Section | undefined): Request[] {
    const trips = this.trips.of(section);
    return trips.flatMap((line, index): Request[] => {
      const status = /(?:status="|Status: | )(\d{3}) [A-Z]/.exec(line.text)?.[1];
      if (!status) return [];
      const previous = trips[index - 1];
      const asked = previous && !/ milliseconds|"Response"/.test(previous.text) ? previous : undefined;
      const ownUrl = urlIn(line.text);
      const url = ownUrl ?? (asked && urlIn(asked.text));
      if (!url) return [];
      const timed = line.text.endsWith('headers=<') ? this.tripTimes.after(line, 30) : line;
      const stated = ownUrl && /milliseconds=(\d+)| in (\d+) milliseconds/.exec(timed?.text ?? '');
      const waitMs = stated ? Number(stated[1] ?? stated[2]) : between(asked, line);
      const sentAt = line.at === undefined ? undefined : line.at - (waitMs ?? 0);
      const answer = { line, isOk: Number(status) < 300, waitMs };
      return [{ line: ownUrl ? line : (asked ?? line), url, client: 'go', sentAt, askedMs: askedMs(url), answer }];
    });
  }

  private ofCurl(section: Section | undefined): Request[] {
    const traced = this.curlRequests.of(section).map((line): Request => {
      const url = /GET (\S+)/.exec(line.text)?.[1] ?? '';
      const reply = this.curlAnswers.after(line);
      const [, version, status] = (reply && CURL_ANSWER.exec(reply.text)) ?? [];
      const answer = reply && {
        line: reply,
        isOk: Number(status) < 300,
        waitMs: between(line, reply) ?? between(this.meter.before(line, 60), this.meter.before(reply, 3)),
        protocol: version === '2' ? ('h2' as const) : ('http/1.1' as const),
      };
      return { line, url, client: 'curl', sentAt: line.at, askedMs: askedMs(url), answer };
    });
    const line = commandLine(section);
    // kubectl -v=9 prints each request as a curl command.
    if (traced.length > 0 || this.trips.of(section).length > 0 || !line || !/\bcurl\s/.test(line.text)) return traced;
    const url = line.text.split(/[\s'"]/).find(namesStreamUrl);
    return url ? [{ line, url, client: 'curl', askedMs: askedMs(url) }] : [];
  }
}

/** zsh starts its timing with the command, so that it reads as the next command. */
function zshTimings({ observations: { sections = [] } }: World): Line[] {
  return sections.flatMap((section, index) => {
    const line = commandLine(section);
    return line && ELAPSED.test(line.text)
      ? [{ ...line, message: { ...line.message, section: sections[index - 1] } }]
      : [];
  });
}

export function commandLine(section: Section | undefined): Line | undefined {
  if (!section?.command || !section.origin) return undefined;
  const { command: text, origin } = section;
  return { message: { source: 'text', text, origin, section }, text, origin, position: positionOf(origin) };
}

function between(from: Line | undefined, to: Line | undefined): number | undefined {
  const ms = (to?.at ?? NaN) - (from?.at ?? NaN);
  // Anything else compares the meter's clock with the wall's.
  return ms >= 0 && ms < 86_400_000 ? ms : undefined;
}

function urlIn(text: string): string | undefined {
  return /https?:\/\/[^\s"']+/.exec(text)?.[0];
}

export function askedMs(url: string): number | undefined {
  const seconds = /timeoutSeconds=(\d+)/.exec(url)?.[1];
  return seconds ? Number(seconds) * 1000 : undefined;
}

const UNITS: Partial<Record<string, number>> = { h: 3_600_000, m: 60_000, ms: 1, µs: 0.001 };

/** `1m2.5s`, `1:02.50` or `62.5`. */
export function durationMs(text: string): number {
  if (text.includes(':')) return text.split(':').reduce((sum, part) => sum * 60 + parseFloat(part), 0) * 1000;
  return [...text.replace(',', '.').matchAll(/([\d.]+)(ms|µs|h|m)?/g)].reduce(
    (sum, [, amount, unit = 's']) => sum + Number(amount) * (UNITS[unit] ?? 1000),
    0,
  );
}
