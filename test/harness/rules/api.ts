export const etcdDial = (tail: string) =>
  `W0301 10:00:00.000000       1 logging.go:59] [core] grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:2379"}. Err: connection error: desc = "transport: ${tail}"`;

export const PODS = '/api/v1/namespaces/shop/pods';

export const python = (host: string, port: number, cause: string, path = PODS) =>
  `urllib3.exceptions.MaxRetryError: HTTPSConnectionPool(host='${host}', port=${port}): Max retries exceeded with url: ${path} (Caused by ${cause})`;

export const REFUSED = `NewConnectionError('<urllib3.connection.HTTPSConnection object at 0x7f>: Failed to establish a new connection: [Errno 111] Connection refused')`;

export const FABRIC8 =
  'io.fabric8.kubernetes.client.KubernetesClientException: Operation: [list]  for kind: [Pod]  with name: [null]  in namespace: [shop]  failed.';

export const NODE_FRAME =
  '    at Request.callback (/app/node_modules/@kubernetes/client-node/dist/gen/api/coreV1Api.js:91:21)';
