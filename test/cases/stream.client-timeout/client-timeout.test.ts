import { DECODE, klog, PYTHON_WATCH } from '../../harness/rules/stream-text';
import { testWordings } from '../../harness/rules/text';

const JAVA_WATCH = '\tat io.kubernetes.client.util.Watch.hasNext(Watch.java:182)';
const DOTNET_WATCH = '   at k8s.Watcher`1.WatcherLoop(CancellationToken cancellationToken)';

testWordings('warning stream.client-timeout', {
  'client-go': [klog(`${DECODE} net/http: request canceled (Client.Timeout exceeded while reading body)`)],
  'structured klog': [
    klog('streamwatcher.go:123] "Unable to decode an event from the watch stream" err="context deadline exceeded"'),
  ],
  curl: [
    '$ curl -m 5 "https://k.example.com/api/v1/pods?watch=true"',
    'curl: (28) Operation timed out after 5001 milliseconds with 812 bytes received',
  ],
});

testWordings('error stream.client-timeout', {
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
});
