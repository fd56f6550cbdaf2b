import { FABRIC8 } from '../../harness/rules/stream-text';
import { testWordings } from '../../harness/rules/text';

testWordings('error stream.upgrade-refused', {
  exec: ['Error from server (BadRequest): Upgrade request required'],
  'a proxy that refuses SPDY': ['$ kubectl exec -it till -- sh', 'Error from server:'],
  'port-forward': ['error: error upgrading connection: Upgrade request required'],
  fabric8: [FABRIC8, "java.net.ProtocolException: Expected HTTP 101 response but was '200 OK'"],
  Python: [
    '  File "/venv/kubernetes/stream/ws_client.py", line 528, in websocket_call',
    'websocket._exceptions.WebSocketBadStatusException: Handshake status 200 OK',
  ],
});
