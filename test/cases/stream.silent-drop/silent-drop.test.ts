import { DECODE, FABRIC8, klog, PYTHON_WATCH } from '../../harness/rules/stream-text';
import { testWordings } from '../../harness/rules/text';

const NODE_WATCH = '    at done (/app/node_modules/@kubernetes/client-node/dist/watch.js:71:13)';

testWordings('warning stream.silent-drop', {
  'client-go': [klog(`${DECODE} http2: client connection lost`)],
  'TCP keep-alive': [klog(`${DECODE} read tcp 10.1.0.4:41822->10.0.0.1:443: read: connection timed out`)],
  fabric8: [`${FABRIC8} java.net.SocketTimeoutException: sent ping but didn't receive pong within 30000ms`],
});

testWordings('error stream.silent-drop', {
  Node: ['Error: read ETIMEDOUT', NODE_WATCH],
  Python: [...PYTHON_WATCH, 'TimeoutError: [Errno 110] Connection timed out'],
});
