// How clients and proxies say that a stream ended, and how to know that it was one of Kubernetes.
import { messagePattern, type MessagePattern } from '../../patterns/message-pattern';

/**
 * `lost`: the peer fell silent. `deadline`: the client gave up. `idle` and `lifetime`: a proxy names its own timeout.
 * `early`: a clean end before its time, which is a fault only if its age fits a timeout.
 */
export type DisconnectType = 'cut' | 'early' | 'goaway' | 'lost' | 'deadline' | 'idle' | 'lifetime';

/** One pattern that matches what any of these does. */
export function anyOf(...patterns: RegExp[]): MessagePattern {
  return messagePattern(new RegExp(patterns.map(({ source }) => source).join('|')));
}

/** Each of these is a line of one kind of client. Having a pattern of their own, no flood of resets crowds them out. */
export const WATCH_ENDED = anyOf(
  /EOF during watch stream|[Uu]nable to decode an event from the watch stream/,
  /very short watch|Unexpected watch close|watch closed before Until/,
  /IO Exception during (?:hasNext|next)|Exception encountered parsing \w{3,12} watch event/,
);
export const SESSION_ENDED = anyOf(
  /next reader: |error reading from error stream|lost connection to pod/,
  /Websocket Ping failed|error: websocket: close 1006|error creating (?:error|forwarding) stream for port/,
);

/** The most specific first. None of them proves by itself that the stream was a cluster's. */
export const WORDINGS: readonly (readonly [DisconnectType, MessagePattern])[] = [
  ['idle', anyOf(/upstream timed out \(\d+: [\w ]{1,30}\) while (?:reading upstream|proxying)/, /stream_idle_timeout/)],
  ['lifetime', anyOf(/response_timeout|max_duration_timeout|max_stream_duration_reached/)],
  [
    'goaway',
    anyOf(
      /server sent GOAWAY|graceful shutdown GOAWAY|GOAWAY received|recv?eived GOAWAY|received from peer.{0,9}GOAWAY/,
      /ERR_HTTP2_GOAWAY_SESSION|ConnectionShutdownException|GoAway\(b"|"GOAWAY" frame/,
    ),
  ],
  [
    'lost',
    anyOf(
      /http2: client connection lost|didn't receive pong|keep-alive timed out|KeepAliveTimedOut|read ETIMEDOUT/,
      /read: (?:connection timed out|operation timed out|no route to host)|read tcp \S{1,120} i\/o timeout/,
      /\[Errno 110\] Connection timed out|TimeoutError\(110|\(110, 'ETIMEDOUT'\)|Os \{ code: 110|Errno::ETIMEDOUT/,
      /Connection timed out \(Read failed\)|(?:socket|transport connection|Recv failure): Connection timed out/,
      /SSL_read: Connection timed out|Connection timed out \(os error 110\)/,
    ),
  ],
  [
    'deadline',
    anyOf(
      /Client\.Timeout (?:exceeded|or context cancellation) while reading body|watch stream(?:: |" err=")context deadline exceeded/,
      /ReadTimeoutError|Read timed out|SocketTimeoutException|The read operation timed out|httpx\.ReadTimeout/,
      /(?:asyncio|futures)\.[\w.]{0,12}TimeoutError|^TimeoutError$|Timeout on reading data from socket/,
      /aborted due to timeout|ESOCKETTIMEDOUT|BodyTimeoutError|UND_ERR_BODY_TIMEOUT|HTTP::TimeoutError|Net::ReadTimeout/,
      /TaskCanceledException|HttpClient\.Timeout|[{ ]kind: TimedOut|source: TimedOut|Kind\(TimedOut\)/,
      /Operation timed out after \d+ milliseconds with \d/,
    ),
  ],
  [
    'cut',
    anyOf(
      /[Uu]nexpected EOF|UnexpectedEof|stream error: stream ID|[Cc]onnection reset|ConnectionReset|ECONNRESET/,
      /forcibly closed by the remote|websocket: close 1006|watch=true"?: EOF|end of file before message length/,
      /watch stream: (?:got short buffer|unexpected end of JSON)|error creating (?:error|forwarding) stream for port/,
      /very short watch|Unexpected watch close|watch closed before Until|lost connection to pod/,
      /IncompleteRead|InvalidChunkLength|ChunkedEncodingError|Response ended prematurely|payload is not completed/,
      /ServerDisconnectedError|incomplete chunked read|Connection to remote host was lost|Connection broken: /,
      /EOFException|stream was reset: |unexpected end of stream|IO Exception during (?:hasNext|next)|Received RST_STREAM/,
      /Software caused connection abort|HttpClosedException|SSL peer shut down incorrectly|ConnectionClosedError/,
      /Premature close|ERR_STREAM_PREMATURE_CLOSE|Error: aborted|TypeError: terminated|other side closed|NGHTTP2_INTERNAL/,
      /error reading from socket|EOFError|error reading a body from connection|hyper::Error\(Body|IncompleteMessage/,
      /response ended prematurely|Unable to read data from the transport|HTTP\/2 server reset the stream/,
      /transfer closed with|was not closed cleanly|curl: \((?:18|56|92)\)|upstream prematurely closed connection/,
    ),
  ],
];

/** The request never became a stream. */
export const NEVER_OPENED =
  /dial tcp|TLS handshake|awaiting headers|[Cc]onnect timed out|ConnectTimeout|[Cc]onnection refused|while connecting|Max retries exceeded|CONNECT tunnel|from proxy after CONNECT/;

export const API_PATH = /\/(?:api\/v1|apis\/[a-z][\w.-]{0,80}\/v\d\w{0,10}|oapi\/v1)\//;
const API_QUERY =
  /[?&](?:watch\b(?!=(?:false|0))|follow=[Tt]rue)|\/v\d\w{0,10}\/watch\/|\/(?:exec|attach|portforward)\b/;

export function namesStreamUrl(text: string): boolean {
  return API_PATH.test(text) && API_QUERY.test(text);
}

/** Frames and loggers of the code that reads a cluster's streams. */
export const STREAM_READER = anyOf(
  /kubernetes(?:_asyncio)?[\\/](?:base[\\/])?(?:watch[\\/]watch|stream[\\/]ws_client)\.py|kopf[\\/][\w\\/]{0,20}watching\.py/,
  /in iter_resp_lines|Exec Failure|KubernetesJobWatcher|kubernetes[\\/][\w\\/]{0,12}pod_(?:manager|launcher)\.py/,
  /WatchConnectionManager|WatcherWebSocketListener|AbstractWatchManager|WatchHTTPManager|ExecWebSocketListener/,
  /kubernetes\.client\.(?:util\.Watch|util\.WebSocket|informer\.)|ReflectorRunnable|client\.WatcherException|LogWatchCallback/,
  /client-node[\\/]dist[\\/](?:watch|cache|log|web-socket-handler)\.js|kubeclient[\\/]watch_stream|kubernetes_metadata_watch/,
  /k8s\.Watcher|k8s\.LineSeparatedHttpContent|KubeOps\.[\w.]{1,40}Watcher|k8s\.Kubernetes\.StreamConnect/,
  /kube_runtime::|kube::runtime|kube_client::|WatchFailed\(|ReadEvents\(|HyperError\(hyper::Error\(Body/,
);

/** A program's own words before an error whose stack has only the runtime's frames, as Node's have. */
export const WATCH_TROUBLE = messagePattern(
  /informer (?:error|failed|stopped)|watch error|watcher error|watch failed|watch ended|error watching|while watching|running watch/i,
);

export function isStreamingCommand(command = ''): boolean {
  if (!/\b(?:kubectl|oc|k)\b/.test(command)) return false;
  if (/\slogs?\s/.test(command)) return /\s(?:-f|--follow)\b/.test(command);
  return /\s(?:-w\b|--watch\b|(?:exec|attach|port-forward|rsh|cp)\s)/.test(command);
}

/** kubectl's own last word, as against the output that it was passing on. */
export const KUBECTL_ERROR =
  /(?:^|\.go:\d+\] )error: (?:unexpected EOF$|stream error: |http2: |net\/http: |read tcp |context deadline)/;
