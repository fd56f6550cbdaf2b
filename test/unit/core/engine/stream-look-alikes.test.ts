import { expect, test } from 'vitest';
import { DECODE, klog } from '../../../harness/rules/stream-text';
import { explain } from '../../../harness/rules/text';

const GOAWAY = 'http2: server sent GOAWAY and closed the connection; LastStreamID=71, ErrCode=NO_ERROR, debug=""';

const MISSES: Record<string, string[]> = {
  'a database’s EOF': ['2024/04/12 08:00:00 [mysql] packets.go:36: unexpected EOF'],
  'an application’s reset in a followed log': ['$ kubectl logs -f deploy/till', 'read: connection reset by peer'],
  'an EOF from no known command': ['error: unexpected EOF'],
  'a download': ['$ curl https://example.com/big.iso', 'curl: (18) transfer closed with 9120 bytes remaining to read'],
  'a Python download': ['urllib3.exceptions.ProtocolError: Connection broken: IncompleteRead(0 bytes read)'],
  'a file watcher': ['2024-04-12T08:00:00Z ERROR config watcher: unexpected EOF'],
  'another server’s GOAWAY': [klog(`pull.go:40] Get "https://registry.example.com/v2/": ${GOAWAY}`)],
  'a gRPC peer': [klog('client.go:40] watch of pods failed: rpc error: code = Unavailable desc = unexpected EOF')],
  'a normal close': [klog('reflector.go:357] Watch close - *v1.Pod total 18 items received', 'I')],
  'a client that stops': [
    klog(`${DECODE} context canceled`),
    klog(`${DECODE} read tcp a->b: use of closed network connection`),
  ],
  'an event that cannot be decoded': [klog(`${DECODE} unable to decode watch event: no kind "Widget" is registered`)],
  'an upgrade without permissions': ['error: unable to upgrade connection: Forbidden (user=kubernetes, verb=create)'],
  'a fallback to SPDY': [
    klog('fallback.go:56] RemoteCommand fallback: unable to upgrade streaming request: Upgrade request required', 'I'),
  ],
  'another WebSocket': ['Error: Unexpected server response: 200'],
  'a website’s timeout': [
    '2024/04/12 08:00:00 [error] 7#7: *4 upstream timed out (110: Connection timed out) while reading upstream, request: "GET /watch?v=1 HTTP/1.1"',
    'haproxy[9]: 10.1.0.4:41822 [12/Apr/2024:08:00:00.120] mysql mysql/db1 1/0/50004 4210 cD 9/9/8/3/0 0/0',
  ],
  prose: [
    'Last week we saw "Unexpected EOF during watch stream event decoding" a lot.',
    'Is too old resource version something to worry about?',
  ],
};

test.each(Object.entries(MISSES))('no fault of streams in %s', (_, lines) => {
  const endsInError = /^error: /i.test(lines.at(-1) ?? '');
  expect(explain(...lines).outline).toEqual(endsInError ? ['warning unknown.error'] : []);
});
