import type { Route } from '../../model/stream';

export type Product = 'nginx' | 'ingress-nginx' | 'HAProxy' | 'Rancher' | 'Envoy' | 'cloud load balancer';

/** What answers in front of the API server. */
export interface Front {
  /** Outermost first. Empty if nothing gives itself away. */
  products: Product[];
  /** False if the API server's own certificate came through: anything in between then only passes TCP along. */
  endsTls: boolean;
  description: string;
}

/** nginx's streams, window and frame size. ingress-nginx hides the Server header, but not these. */
const NGINX_H2_SETTINGS = '128/65536/16777215';
const CLOUD_HOST =
  /\.(?:amazonaws\.com(?:\.cn)?|azmk8s\.io|cloudapp\.azure\.com|gke\.goog|k8s\.ondigitalocean\.com)(?:[:/]|$)/;

export function frontOf(route: Route | undefined): Front {
  if (!route) return { products: [], endsTls: true, description: 'not known' };
  const { headers, certificate, server, h2Settings } = route;
  const says = `${headers.server ?? ''} ${headers.via ?? ''}`;
  const isRancher = server.includes('/k8s/clusters/') || 'x-api-cattle-auth' in headers;
  const isNginx = /nginx|openresty/i.test(says) || h2Settings === NGINX_H2_SETTINGS;
  const isIngress =
    /Ingress Controller/.test(certificate?.subject ?? '') || (isNginx && (isRancher || !headers.server));
  const seen: [Product, boolean][] = [
    ['cloud load balancer', /awselb|cloudflare|google|azure/i.test(says) || CLOUD_HOST.test(server)],
    ['ingress-nginx', isIngress],
    ['nginx', isNginx && (!isIngress || !isRancher)],
    ['Envoy', /envoy/i.test(says) || 'x-envoy-upstream-service-time' in headers],
    ['HAProxy', /haproxy/i.test(says)],
    ['Rancher', isRancher],
  ];
  const products = seen.flatMap(([product, isSeen]) => (isSeen ? [product] : []));
  const isOwnCertificate = /^(?:kube-apiserver|k3s|apiserver|minikube|kubernetes)$/.test(certificate?.subject ?? '');
  const endsTls = !isOwnCertificate || says.trim() !== '';
  const named = products.join(', then ') + (headers.server ? ` (Server: ${headers.server})` : '');
  const unnamed = endsTls ? 'nothing that names itself' : 'the API server itself, or a TCP proxy that cannot be seen';
  const through = route.proxy ? `the proxy ${route.proxy}, then ` : '';
  return { products, endsTls, description: through + (named.trim() || unnamed) };
}
