import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { Lab } from '../lab';
import { send } from '../requests';
import { waitFor } from '../wait';
import { authorityPath } from './certificate';

export interface TokenOptions {
  /** It must exist. */
  namespace: string;
  /** Context names and their URLs. The first is the current context. */
  routes: Record<string, string>;
  resources?: string[];
  verbs?: string[];
}

/** Writes a kubeconfig with a bearer token, which crosses a proxy that terminates TLS, and gives its path. */
export async function tokenKubeconfig(lab: Lab, options: TokenOptions): Promise<string> {
  const { namespace, routes } = options;
  const user = `token-${randomUUID().slice(0, 8)}`;
  await createAccount(lab, user, options);
  const token = await tokenOf(lab, namespace, user);
  const authority = await readFile(authorityPath(lab), 'base64');
  const names = Object.keys(routes);
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': names[0],
    contexts: names.map((name) => ({ name, context: { cluster: name, user, namespace } })),
    clusters: names.map((name) => ({
      name,
      cluster: { server: routes[name], 'certificate-authority-data': authority },
    })),
    users: [{ name: user, user: { token } }],
  };
  const path = join(lab.stateDir, `${user}.kubeconfig`);
  await writeFile(path, stringify(config, { lineWidth: 0 }), { mode: 0o600 });
  return path;
}

/** A new token of a ServiceAccount, for a day. */
export async function tokenOf(lab: Lab, namespace: string, name: string): Promise<string> {
  const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`;
  return (await send(lab, 'POST', path, { spec: { expirationSeconds: 86_400 } })).status.token;
}

async function createAccount(lab: Lab, name: string, options: TokenOptions): Promise<void> {
  const { namespace, resources = ['pods'], verbs = ['list', 'watch'] } = options;
  const metadata = { name, namespace };
  const apiGroup = 'rbac.authorization.k8s.io';
  await lab.apply(
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
    { apiVersion: `${apiGroup}/v1`, kind: 'Role', metadata, rules: [{ apiGroups: ['*'], resources, verbs }] },
    {
      apiVersion: `${apiGroup}/v1`,
      kind: 'RoleBinding',
      metadata,
      roleRef: { apiGroup, kind: 'Role', name },
      subjects: [{ kind: 'ServiceAccount', ...metadata }],
    },
  );
  // The authorizer learns of the binding through a watch of its own, a moment later.
  const [resource = '', subresource = ''] = resources[0]?.split('/') ?? [];
  const spec = {
    user: `system:serviceaccount:${namespace}:${name}`,
    resourceAttributes: { namespace, verb: verbs[0], resource, subresource },
  };
  const review = () => send(lab, 'POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', { spec });
  await waitFor(`the permissions of ${name}`, async () => (await review()).status.allowed, { intervalMs: 50 });
}
