import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { InputError } from '../../core/model/input-error';
import type { Config, Entry } from './config-file';
import { variable } from './environment';
import type { LoginFiles } from './files';

const ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const NAME = 'in-cluster';

/** The pod's own service account as a kubeconfig, if this runs in a pod that has one. */
export function inClusterConfig(files: LoginFiles): Config | undefined {
  const [host, port] = [variable('KUBERNETES_SERVICE_HOST'), variable('KUBERNETES_SERVICE_PORT')];
  const [tokenFile, authority, namespaceFile] = ['token', 'ca.crt', 'namespace'].map((name) =>
    existsSync(`${ACCOUNT}/${name}`) ? `${ACCOUNT}/${name}` : undefined,
  );
  if (!host || !port || !tokenFile) return undefined;
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const namespace = variable('POD_NAMESPACE') || (namespaceFile && files.read(namespaceFile).trim());
  return {
    currentContext: NAME,
    clusters: [entry({ server, 'certificate-authority': authority })],
    users: [entry({ tokenFile })],
    contexts: [entry({ cluster: NAME, user: NAME, namespace })],
  };
}

function entry<Fields>(fields: Fields): Entry<Fields> {
  return {
    name: NAME,
    fields,
    pathOf: (path) => path,
    fault: (why) => new InputError(`Cannot use this pod's service account: ${why}`),
  };
}
