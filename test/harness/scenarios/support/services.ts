import { deployment, HTTP_PROBE } from '../../manifests';

export const service = (name: string, spec: object = {}) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name },
  spec: { selector: { app: name }, ports: [{ port: 80, targetPort: 8080 }], ...spec },
});

export const server = (name: string) =>
  deployment(name, { container: { ports: [{ containerPort: 8080 }], readinessProbe: HTTP_PROBE } });

/** Exits unless its one call gets through. */
export const client = (name: string, url: string) =>
  deployment(name, { env: { BACKEND_URL: url }, run: 'wget -q -O- "$BACKEND_URL" || exit 1; exec sleep 86400' });

/** Its pod waits for a Secret that is not there. */
export const unstartable = (name: string) =>
  deployment(name, { container: { envFrom: [{ secretRef: { name: `${name}-tls` } }] } });
