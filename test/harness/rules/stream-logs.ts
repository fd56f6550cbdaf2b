import { explain } from './text';

export const clock = (seconds: number) =>
  new Date(Date.UTC(2024, 3, 12, 8) + seconds * 1000).toISOString().slice(11, 23);

export const klog = (seconds: number, text: string) => `I0412 ${clock(seconds)}000       1 ${text}`;

export const cutAt = (seconds: number) =>
  klog(seconds, 'streamwatcher.go:103] Unexpected EOF during watch stream event decoding: unexpected EOF');

export const PODS = '/api/v1/namespaces/till/pods';

export const answer = (seconds: number, query: string, ms = 9) =>
  klog(seconds, `round_trippers.go:553] GET https://k.example.com${PODS}?${query} 200 OK in ${ms} milliseconds`);

const closeAt = (seconds: number, items: number) =>
  klog(seconds, `reflector.go:790] Watch close - *v1.Pod total ${items} items received`);

export const watches = (ageSeconds: number, items: number, asked: number) =>
  [0, 1, 2].flatMap((turn) => [
    answer(turn * (ageSeconds + 0.1), `timeoutSeconds=${asked}&watch=true`),
    closeAt(turn * (ageSeconds + 0.1) + ageSeconds, items),
  ]);

const meter = (seconds: number, bytes: number) =>
  `100 ${bytes}    0 ${bytes}    0     0   4120      0 --:--:--  ${clock(seconds).slice(1, 8).replace(/^8/, '0')} --:--:--     0`;

export const trace = (
  query: string,
  seconds: number,
  { isBusy = false, header = '< Transfer-Encoding: chunked' } = {},
) => [
  `> GET ${PODS}?${query} HTTP/1.1`,
  '< HTTP/1.1 200 OK',
  header,
  ...Array.from({ length: seconds }, (_, second) => meter(second + 1, 41_000 + (isBusy ? second * 300 : 0))),
  '* transfer closed with outstanding read data remaining',
  'curl: (18) transfer closed with outstanding read data remaining',
];

/** The outline, with the seconds that each finding measured. */
export function verdict(...lines: string[]): string[] {
  const { outline, findings } = explain(...lines);
  return outline.map((row, index) =>
    [row, findings[index].certainty, findings[index].measured?.seconds].join(' ').trim(),
  );
}
