// Finds the lines that tell of the end of a cluster's stream.
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import { Lines, linesShowing, type Line } from './lines';
import type { Request, Traces } from './requests';
import {
  API_PATH,
  isStreamingCommand,
  KUBECTL_ERROR,
  namesStreamUrl,
  NEVER_OPENED,
  SESSION_ENDED,
  STREAM_READER,
  WATCH_ENDED,
  WATCH_TROUBLE,
  WORDINGS,
  type DisconnectType,
} from './wordings';

export interface Disconnect {
  how: DisconnectType;
  line: Line;
  /** Set only where each such line is the end of another stream. */
  at?: number;
  /** The tool that was run says it, and not the pod whose output it was passing on. */
  isOfTool?: boolean;
  /** Nothing says that the stream was a cluster's. */
  isUnattributed?: boolean;
  request?: Request;
  ageMs?: number;
  quietMs?: number;
  isBusy?: boolean;
  /** The line that gives its age. */
  clock?: Line;
}

/** Lines of a stack trace between an exception and the frame that places it. */
const STACK_DEPTH = 30;
const EXCEPTION = /(?:Error|Exception|IncompleteRead|Timeout)\b|Errno::|error reading from socket|ended prematurely/;
const CURL_SAYS = /(?:^|[\d ])\* [A-Za-z]|^curl: \(/;
const OTHER_PEER = /https?:\/\/|:(?:2379|2380|3306|5432|6379|9092|9200|27017)\b|rpc error|grpc|\betcd\b/i;
/** In a longer line, two words may have nothing to do with each other. */
const ONE_THOUGHT = 700;
const WATCH_WORD = /watch|informer|reflector/i;
const CLUSTER_WORD =
  /kube|k8s|informer|\*v1|\.go:\d+\]|\.0\.1:443\b|resource ?version|\b(?:pods?|namespaces?|configmaps?|deployments?)\b/i;
const MID_BODY = /hyper::Error\(Body|error reading a body|IncompleteRead|InvalidChunkLength/;
const OF_LONG_CONNECTION = /GOAWAY|receive pong|keep-alive timed out/;
/** Whoever brings one stack trace, and nothing else, suspects the cluster. */
const SCRAP_LINES = 60;
/** The pod refused the forwarded port, and kubectl gave the session up. */
export const FORWARD_FAILED = messagePattern(/an error occurred forwarding/);
const CALLS_CLUSTER = messagePattern(/UPGRADE FAILED|INSTALLATION FAILED/);

export function clientDisconnects(world: World, traces: Traces): Disconnect[] {
  const frames = linesShowing(world, STREAM_READER);
  const readers = new Lines(frames);
  const heads = new Lines(frames.filter(({ at }) => at !== undefined));
  const troubles = new Lines(linesShowing(world, WATCH_TROUBLE).filter(({ text }) => CLUSTER_WORD.test(text)));
  const forwardFailures = Lines.showing(world, FORWARD_FAILED);
  const callers = Lines.showing(world, CALLS_CLUSTER);
  const patterns = [WATCH_ENDED, SESSION_ENDED, ...WORDINGS.map(([, wording]) => wording)];
  const stamps = new Set<Line>();

  function place(line: Line, how: DisconnectType): Omit<Disconnect, 'how' | 'line'> | undefined {
    const { text, at, message } = line;
    const { section } = message;
    if (WATCH_ENDED.test(text)) return { at };
    if (SESSION_ENDED.test(text)) return forwardFailures.before(line, 10) ? undefined : { isOfTool: !message.level };
    if (NEVER_OPENED.test(text)) return undefined;
    // A failed attempt to open a watch recurs at the pace of the retries.
    if (namesStreamUrl(text)) return /\bGet "?http|Retrying/.test(text) ? {} : { at };
    if (
      KUBECTL_ERROR.test(text) &&
      (isStreamingCommand(section?.command) || isStreaming(line, 'go') || text.includes(' helpers.go:'))
    )
      return { isOfTool: true };
    if (CURL_SAYS.test(text)) return isStreaming(line, 'curl') ? { isOfTool: true } : undefined;
    if (STREAM_READER.test(text)) return { at };
    // These two end a whole connection, and with it every watch that shares it.
    const endsConnection = /http2: (?:client connection lost|server sent GOAWAY)|shutdown GOAWAY/.test(text);
    if (endsConnection && (API_PATH.test(text) || /:6443\b|\/k8s\/clusters\/|sync cluster/.test(text))) return {};
    if (OTHER_PEER.test(text.replace(/OkHttp \S+/, ''))) return undefined;
    if (text.length < ONE_THOUGHT && WATCH_WORD.test(text) && CLUSTER_WORD.test(text)) return { at };
    if (endsConnection) return !section?.isLog || CLUSTER_WORD.test(text) || callers.near(line, 10) ? {} : undefined;
    if (EXCEPTION.test(text) && readers.near(line, STACK_DEPTH)) return { at: at ?? stampOf(line) };
    const trouble = EXCEPTION.test(text) && troubles.before(line, 2);
    if (trouble) return { at: at ?? trouble.at };
    const isScrap = !section?.command && (section?.lines ?? 0) <= SCRAP_LINES && OF_LONG_CONNECTION.test(text);
    return (how === 'cut' ? MID_BODY.test(text) : isScrap) && !message.subject
      ? { at, isUnattributed: true }
      : undefined;
  }

  function isStreaming(line: Line, client: Request['client']): boolean {
    const requests = traces.requests(line.message.section);
    const last = requests.findLast((request) => request.line.position < line.position);
    return last?.client === client && namesStreamUrl(last.url) && last.answer?.isOk !== false;
  }

  /** The time of the log line that heads a stack trace, given to only one of its chained exceptions. */
  function stampOf(line: Line): number | undefined {
    const head = heads.before(line, STACK_DEPTH * 2);
    if (!head || stamps.has(head)) return undefined;
    stamps.add(head);
    return WORDINGS.some(([, wording]) => wording.test(head.text)) ? undefined : head.at;
  }

  return linesShowing(world, ...patterns).flatMap((line) => {
    const how = WORDINGS.find(([, wording]) => wording.test(line.text))?.[0];
    const placed = how && place(line, how);
    return how && placed ? [{ how, line, ...placed }] : [];
  });
}
