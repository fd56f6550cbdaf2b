import { describe, expect, test } from 'vitest';
import { cutAt } from '../../harness/rules/stream-logs';
import { DECODE, FABRIC8, klog, PYTHON_WATCH } from '../../harness/rules/stream-text';
import { explain, testWordings } from '../../harness/rules/text';

const JAVA_WATCH = '\tat io.kubernetes.client.util.Watch.hasNext(Watch.java:182)';
const DOTNET_WATCH = '   at k8s.Watcher`1.WatcherLoop(CancellationToken cancellationToken)';
const NODE_WATCH = '    at done (/app/node_modules/@kubernetes/client-node/dist/watch.js:71:13)';

testWordings('warning stream.cut', {
  'client-go': [klog('streamwatcher.go:103] Unexpected EOF during watch stream event decoding: unexpected EOF', 'I')],
  'a reset stream': [klog(`${DECODE} stream error: stream ID 9; INTERNAL_ERROR`)],
  fabric8: [`${FABRIC8} java.io.EOFException: null`],
  fluentd: [
    '2024-04-12 08:00:00 +0000 [info]: #0 Exception encountered parsing pod watch event. The connection might have been closed.error reading from socket: Connection reset by peer',
  ],
  'kube-rs': [
    '2024-04-12T08:00:00.1Z  WARN app: retrying error=WatchFailed(ReadEvents(Custom { kind: Other, error: hyper::Error(Body, Custom { kind: UnexpectedEof }) }))',
  ],
  nginx: [
    '2024/04/12 08:00:00 [error] 7#7: *4 upstream prematurely closed connection while reading upstream, request: "GET /api/v1/pods?watch=true HTTP/1.1"',
  ],
});

testWordings('error stream.cut', {
  Python: [
    ...PYTHON_WATCH,
    "urllib3.exceptions.ProtocolError: ('Connection broken: InvalidChunkLength(got length b'')')",
  ],
  Java: ['okhttp3.internal.http2.StreamResetException: stream was reset: CANCEL', JAVA_WATCH],
  Node: ['Error: Premature close', NODE_WATCH],
  '.NET': ['System.IO.IOException: The response ended prematurely.', DOTNET_WATCH],
  Ruby: [
    "/usr/lib/ruby/openssl/buffering.rb:125:in `sysread': Connection reset by peer (Errno::ECONNRESET)",
    "\tfrom /gems/kubeclient-4.9.1/lib/kubeclient/watch_stream.rb:25:in `each'",
  ],
  'kubectl logs': ['$ kubectl logs -f deploy/till', 'listening', 'error: unexpected EOF'],
  'kubectl exec, which says it three times': [
    ...['v2.go:150]', 'v2.go:167]', 'v2.go:129]'].map((at) =>
      klog(`${at} next reader: websocket: close 1006 (abnormal closure): unexpected EOF`),
    ),
    'error: error reading from error stream: next reader: websocket: close 1006 (abnormal closure): unexpected EOF',
  ],
  'Node, with no frame of the client': [
    'pod informer error',
    'Error: aborted',
    '    at connResetException (node:internal/errors:720:14)',
  ],
  Helm: ['Error: UPGRADE FAILED: watch closed before UntilWithoutRetry timeout'],
});

describe('the times of cuts', () => {
  test('one cut says that it cannot say more', () => {
    expect(explain(cutAt(0)).findings[0].summary).toContain('cannot say why');
  });
});
