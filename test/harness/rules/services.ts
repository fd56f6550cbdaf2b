// Deployment `api` calls a Service, behind which stands Deployment `db`.
import * as k from './world';

export const service = (name: string, spec: object = {}) =>
  k.object(
    'Service',
    name,
    { clusterIP: '10.96.5.5', selector: { app: name }, ports: [{ port: 5432, targetPort: 5432 }], ...spec },
    {},
    { creationTimestamp: k.ago(9000) },
  );

export const LISTENS = { ports: [{ containerPort: 5432 }], readinessProbe: { tcpSocket: { port: 5432 } } };

export const server = (name: string, { state = k.running(), container = LISTENS, labels = {}, age = 9000 }: any = {}) =>
  k.pod(`${name}-r1-a`, state, {
    ip: '10.1.0.20',
    container,
    meta: {
      ...k.ownedBy('ReplicaSet', `${name}-r1`),
      labels: { app: name, 'pod-template-hash': 'r1', ...labels },
      creationTimestamp: k.ago(age),
    },
  });

export const CRASHING = k.crashLooping(k.exited(1));
export const UNREADY = { ...k.running(40), ready: false };

export const caller = (state: object, env: Record<string, string> = {}) =>
  k.pod('a', state, { container: { env: Object.entries(env).map(([name, value]) => ({ name, value })) } });

/** What is found when the caller has logged these lines. */
export const hearing = (objects: object[], ...lines: string[]) =>
  k.diagnose(objects, { answers: [k.logOf('a', ...lines)] });

export const thrice = (line: string) => [line, line, line];

export const REFUSED = 'error: dial tcp 10.96.5.5:5432: connect: connection refused';

export const commandOf = ({ first }: any) =>
  first.fixes
    .find(({ command }: any) => command)
    .command.slice(5)
    .join(' ');
