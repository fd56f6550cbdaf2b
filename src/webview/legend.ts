import type { LaneGroup, LaneView } from '../protocol/timing';

export interface LegendEntry {
  /** The classes that draw it. */
  shape: `segment ${LaneView['segments'][number]['type']}` | `mark ${LaneView['marks'][number]['type']}`;
  name: string;
  /** For a name that is a term of the protocol. */
  meaning?: string;
}

const ENTRIES: LegendEntry[] = [
  { shape: 'segment connect', name: 'connecting' },
  { shape: 'segment tls', name: 'TLS handshake' },
  { shape: 'segment waiting', name: 'waiting' },
  { shape: 'mark headers', name: 'first answer' },
  { shape: 'segment open', name: 'open' },
  { shape: 'segment held', name: 'held back' },
  { shape: 'segment dead', name: 'dead, but not closed' },
  { shape: 'mark event', name: 'update' },
  { shape: 'mark bookmark', name: 'bookmark', meaning: 'a small update that only says “you are up to date”' },
  { shape: 'mark ping', name: 'PING', meaning: 'HTTP/2’s check that the connection is alive' },
  { shape: 'mark goaway', name: 'GOAWAY', meaning: 'HTTP/2’s notice that the connection will close' },
];

/** The shapes that a group draws, and the terms that its words use. */
export function legendOf({ lanes, verdict }: LaneGroup): LegendEntry[] {
  const drawn = new Set(
    lanes.flatMap(({ segments, marks }) => [
      ...segments.map(({ type }) => `segment ${type}`),
      ...marks.map(({ type }) => `mark ${type}`),
    ]),
  );
  const words = [
    ...lanes.map(({ details }) => details),
    ...(verdict ? [...verdict.notes, ...verdict.fixes.map(({ title }) => title)] : []),
  ].join(' ');
  return ENTRIES.filter(({ shape, name, meaning }) => drawn.has(shape) || (meaning && words.includes(name)));
}
