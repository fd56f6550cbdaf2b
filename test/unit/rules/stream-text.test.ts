import { describe, expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';

const DECODE = 'streamwatcher.go:109] Unable to decode an event from the watch stream:';
const klog = (text: string, level = 'E') => `${level}0412 08:00:00.000000       1 ${text}`;
const PYTHON_WATCH = [
  'Traceback (most recent call last):',
  '  File "/venv/lib/python3.11/site-packages/kubernetes/watch/watch.py", line 178, in stream',
  '    for line in iter_resp_lines(resp):',
];
const FABRIC8 = '2024-04-12 08:00:00,120 WARN [io.fab.kub.cli.dsl.int.WatchConnectionManager] Exec Failure';
const JAVA_WATCH = '\tat io.kubernetes.client.util.Watch.hasNext(Watch.java:182)';
const DOTNET_WATCH = '   at k8s.Watcher`1.WatcherLoop(CancellationToken cancellationToken)';
const NODE_WATCH = '    at done (/app/node_modules/@kubernetes/client-node/dist/watch.js:71:13)';
const GOAWAY = 'http2: server sent GOAWAY and closed the connection; LastStreamID=71, ErrCode=NO_ERROR, debug=""';

/** The only finding, and texts that must give it. */
const HITS: Record<string, Record<string, string[]>> = {
  'warning stream.cut': {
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
  },
  'error stream.cut': {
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
  },
  'warning stream.silent-drop': {
    'client-go': [klog(`${DECODE} http2: client connection lost`)],
    'TCP keep-alive': [klog(`${DECODE} read tcp 10.1.0.4:41822->10.0.0.1:443: read: connection timed out`)],
    fabric8: [`${FABRIC8} java.net.SocketTimeoutException: sent ping but didn't receive pong within 30000ms`],
  },
  'error stream.silent-drop': {
    Node: ['Error: read ETIMEDOUT', NODE_WATCH],
    Python: [...PYTHON_WATCH, 'TimeoutError: [Errno 110] Connection timed out'],
  },
  'warning stream.goaway': {
    'client-go': [1, 2, 3].map(() => klog(`${DECODE} ${GOAWAY}`)),
    Argo: [`time="2024-04-12T08:00:00Z" level=error msg="failed to sync cluster https://k.example.com: ${GOAWAY}"`],
  },
  'error stream.goaway': {
    Terraform: [`Error: Get "https://k.example.com/apis/apps/v1/deployments": ${GOAWAY}`],
  },
  'warning stream.client-timeout': {
    'client-go': [klog(`${DECODE} net/http: request canceled (Client.Timeout exceeded while reading body)`)],
    'structured klog': [
      klog('streamwatcher.go:123] "Unable to decode an event from the watch stream" err="context deadline exceeded"'),
    ],
    curl: [
      '$ curl -m 5 "https://k.example.com/api/v1/pods?watch=true"',
      'curl: (28) Operation timed out after 5001 milliseconds with 812 bytes received',
    ],
  },
  'error stream.client-timeout': {
    Java: [
      'java.lang.RuntimeException: IO Exception during hasNext method.',
      JAVA_WATCH,
      'Caused by: java.net.SocketTimeoutException: timeout',
    ],
    Python: [
      ...PYTHON_WATCH,
      "urllib3.exceptions.ReadTimeoutError: HTTPSConnectionPool(host='k', port=443): Read timed out.",
    ],
    '.NET': ['System.Threading.Tasks.TaskCanceledException: The operation was canceled.', DOTNET_WATCH],
  },
  'info stream.expired-version': {
    'client-go': [klog('reflector.go:270] watch of *v1.Pod ended with: too old resource version: 5012 (7340)', 'W')],
    fluentd: [
      '2024-04-12 08:00:00 +0000 [info]: 410 Gone encountered. Restarting pod watch to reset resource versions.',
    ],
    curl: ['{"type":"ERROR","object":{"kind":"Status","message":"too old resource version: 1 (675)","code":410}}'],
  },
  'warning stream.expired-version': {
    'a loop': [1, 2, 3, 4, 5, 6].map(
      (second) => `2024-04-12T08:00:0${second}Z WARN watch failed: too old resource version: 5012 (7340)`,
    ),
  },
  'error stream.expired-version': {
    Python: [
      ...PYTHON_WATCH,
      'kubernetes.client.exceptions.ApiException: (410)',
      'Reason: Expired: too old resource version: 5012 (7340)',
    ],
    fabric8: ['io.fabric8.kubernetes.client.WatcherException: too old resource version: 5012 (7340)'],
  },
  'warning stream.version-skew': {
    kubelet: [
      klog('reflector.go:178] Failed to list *v1.Node: Timeout: Too large resource version: 9100, current: 9040'),
    ],
  },
  'error stream.upgrade-refused': {
    exec: ['Error from server (BadRequest): Upgrade request required'],
    'a proxy that refuses SPDY': ['$ kubectl exec -it till -- sh', 'Error from server:'],
    'port-forward': ['error: error upgrading connection: Upgrade request required'],
    fabric8: [FABRIC8, "java.net.ProtocolException: Expected HTTP 101 response but was '200 OK'"],
    Python: [
      '  File "/venv/kubernetes/stream/ws_client.py", line 528, in websocket_call',
      'websocket._exceptions.WebSocketBadStatusException: Handshake status 200 OK',
    ],
  },
  'warning stream.idle-timeout': {
    nginx: [
      '2024/04/12 08:00:00 [error] 7#7: *4 upstream timed out (110: Connection timed out) while reading upstream, request: "GET /api/v1/pods?timeoutSeconds=476&watch=true HTTP/2.0"',
    ],
    HAProxy: [
      'haproxy[9]: 10.1.0.4:41822 [12/Apr/2024:08:00:00.120] kube-api kube-api/cp1 1/0/50004 4210 cD 9/9/8/3/0 0/0',
    ],
    Envoy: ['[2024-04-12T08:00:00.120Z] "GET /api/v1/pods?watch=true HTTP/2" 200 SI 0 0 300002 4 "-" "kubectl"'],
  },
  'warning stream.max-lifetime': {
    Envoy: ['[2024-04-12T08:00:00.120Z] "GET /api/v1/pods?watch=true HTTP/2" 200 UT 0 9120 15000 4 "-" "kubectl"'],
  },
};

describe.each(Object.entries(HITS))('%s', (finding, texts) => {
  test.each(Object.entries(texts))('in the words of %s', (_, lines) => {
    expect(explain(...lines).outline).toEqual([finding]);
  });
});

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
  'a watch that never opened': [
    klog(
      'reflector.go:307] Failed to watch *v1.Pod: Get "https://k/api/v1/pods?watch=true": dial tcp 10.0.0.1:443: i/o timeout',
    ),
  ],
  'a refused forward': [
    klog('portforward.go:409] an error occurred forwarding 8080 -> 80: connect: connection refused'),
    'error: lost connection to pod',
  ],
  'an upgrade without rights': ['error: unable to upgrade connection: Forbidden (user=kubernetes, verb=create)'],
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
  expect(explain(...lines).outline.filter((finding) => finding.includes('stream.'))).toEqual([]);
});
