// Routes to Service `db`, behind which stands Deployment `db`.
import { server, service } from './services';
import * as k from './world';

export const BACKEND = [service('db'), server('db')];

export function ingress(name = 'db', port: object = { number: 5432 }, { spec = {}, meta = {}, address = '' } = {}) {
  const paths = [{ path: '/pay', backend: { service: { name, port } } }];
  const loadBalancer = { ingress: address ? [{ ip: address }] : [] };
  return k.object(
    'Ingress',
    'web',
    { rules: [{ host: 'shop.test', http: { paths } }], ...spec },
    { loadBalancer },
    meta,
  );
}

export const refused = (type: string, reason: string, message = 'No.') => ({ type, status: 'False', reason, message });

export function httpRoute(backend: object, ...conditions: object[]) {
  const spec = { parentRefs: [{ name: 'edge' }], rules: [{ backendRefs: [{ name: 'db', port: 5432, ...backend }] }] };
  return k.object('HTTPRoute', 'web', spec, { parents: [{ conditions }] });
}

export function gateway(status: object, meta: object = {}, name = 'edge') {
  const listeners = [{ tls: { certificateRefs: [{ name: 'shop-tls' }] } }];
  return k.object('Gateway', name, { gatewayClassName: 'envoy', listeners }, status, meta);
}

/** The answer to a look-up of a kind. */
export const listOf = (kind: string, objects: object[], namespace?: string) =>
  ({ type: 'list', kind, namespace, facts: k.observe(objects).facts }) as const;

export const describedIngress = (...lines: string[]) => [
  'Name:             web',
  'Labels:           <none>',
  'Namespace:        shop',
  'Address:          192.0.2.7',
  'Ingress Class:    traefik',
  'Default backend:  default-http-backend:80 (<error: endpoints "default-http-backend" not found>)',
  ...lines,
  'Events:           <none>',
];
