import type { Route, StreamRecord } from '../../../src/core/model/stream';
import * as k from './world';

let ids = 0;

/** Times in seconds. `at` is when it starts; it ends `how` at `age`. */
export function stream({
  at = 0,
  asked = 80,
  age = asked,
  how = 'clean',
  headers = 0.02,
  events = [],
  ...more
}: any): StreamRecord {
  const marks = events.map((time: number) => ({ type: 'event', atMs: time * 1000 }));
  const timings = { startedAt: k.NOW + at * 1000, timeoutSeconds: asked, sentMs: 0, headersMs: headers * 1000 };
  return {
    id: `s${ids++}`,
    name: 'pods',
    protocol: 'http/1.1',
    ...timings,
    marks,
    events: marks.length,
    ending: { how, atMs: age * 1000 },
    ...more,
  };
}

export const cut = (at: number, age: number, more = {}) => stream({ at, age, how: 'cut', ...more });

export function probed(streams: StreamRecord[], route: Partial<Route> = {}) {
  const whole = { server: 'https://k8s.example', roundTripMs: 5, protocols: [], headers: {}, ...route };
  const probe = {
    context: 'ctx',
    namespace: 'n',
    startedAt: k.NOW,
    durationSeconds: 65,
    state: 'finished',
    route: whole,
    checks: [],
    streams,
  } as const;
  return k.diagnose([], { probes: [{ ...probe, checks: [] }] });
}
