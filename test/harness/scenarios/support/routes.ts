/** With no class, which Traefik takes. */
export function ingress(name: string, service: string, port = 80, spec: object = {}) {
  const paths = [{ path: '/', pathType: 'Prefix', backend: { service: { name: service, port: { number: port } } } }];
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name },
    spec: { rules: [{ host: `${name}.example`, http: { paths } }], ...spec },
  };
}
