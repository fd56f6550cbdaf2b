export const STREAM_ENDINGS = [
  /** The response ended properly. That proves nothing: compare its age with `timeoutSeconds`. */
  'clean',
  /** The connection closed in the middle of the response. */
  'cut',
  /** A TCP reset. */
  'reset',
  /** The server's own end was overdue and nothing closed, so we gave up. */
  'silence',
  /** An error status, or an ERROR event such as 410 Gone. */
  'refused',
  /** No usable response: the connection, the handshake or the parsing failed. */
  'failed',
  /** We closed it. */
  'cancelled',
] as const;

export interface StreamEnding {
  how: (typeof STREAM_ENDINGS)[number];
  atMs: number;
  status?: number;
  detail?: string;
}

export interface StreamMark {
  type: 'event' | 'bookmark';
  atMs: number;
}

/** The timings of one watch request. Every `…Ms` counts from `startedAt`, on a monotonic clock. */
export interface StreamRecord {
  /** What was watched, such as `pods in shop`. Reconnects share it. */
  name: string;
  protocol: 'http/1.1' | 'h2';
  startedAt: number;
  timeoutSeconds: number;
  connectMs?: number;
  tlsMs?: number;
  headersMs?: number;
  /** The first and the latest marks; `events` counts them all. */
  marks: StreamMark[];
  events: number;
  ending?: StreamEnding;
}
