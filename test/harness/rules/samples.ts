import * as k from './world';

/** A sample whose last line is `endedAgo` seconds old, with a line every `every` seconds. */
export function sampleOf(name: string, lines: string[], { every = 1, endedAgo = 0 } = {}) {
  const times = lines.map((_, index) => k.NOW - (endedAgo + (lines.length - 1 - index) * every) * 1000);
  const rows = lines.flatMap((text, index) => text.split('\n').map((line) => ({ line, at: times[index] })));
  return { ...k.logOf(name, ...rows.map(({ line }) => line)), times: rows.map(({ at }) => at), sampledAt: k.NOW };
}

export const repeated = (count: number, make: (index: number) => string | string[]) =>
  Array.from({ length: count }, (_, index) => make(index)).flat();

export function readyPod(name: string, seconds = 3600, options: any = {}) {
  const conditions = [{ type: 'Ready', status: 'True', lastTransitionTime: k.ago(seconds) }];
  const meta = { creationTimestamp: k.ago(seconds), ...options.meta };
  return k.pod(name, k.running(seconds), { ...options, meta, status: { conditions, ...options.status } });
}

export const access = (status: number, path = '/orders/7', agent = 'curl/8.5') =>
  `10.1.0.4 - - [01/Mar/2026:11:59:00 +0000] "GET ${path} HTTP/1.1" ${status} 153 "-" "${agent}"`;
