import { messageOf } from '../../core/model/input-error';
import { materialOf, type Cluster } from './cluster';
import type { Entry } from './config-file';
import type { ClusterFields, UserFields } from './config-schema';
import type { CredentialSpec } from './credential-spec';
import type { LoginFiles, Material } from './files';

const CLUSTER_CONFIG = 'client.authentication.k8s.io/exec';
const MODES = ['Never', 'IfAvailable', 'Always'] as const;

/** Who a context logs in as. */
export interface User {
  certificate?: { cert: Material; key: Material };
  token?: string;
  /** It wins over `token` whenever it can be read. */
  tokenFile?: string;
  account?: [user: string, password: string];
  /** What to ask of a plugin or an auth provider. */
  spec?: CredentialSpec;
  impersonation: Record<string, string[]>;
}

export function userOf(entry: Entry<UserFields>, cluster: Cluster, written: ClusterFields, files: LoginFiles): User {
  const impersonation = impersonationOf(entry);
  // As with kubectl, no credential is ever sent in the clear.
  if (cluster.server.protocol === 'http:') return { impersonation };

  const { fields, fault } = entry;
  const { username, password, exec, 'auth-provider': provider } = fields;
  const token = fields.token?.trim() || undefined;
  const tokenFile = tokenFileOf(entry, files);
  const account: User['account'] = username || password ? [username ?? '', password ?? ''] : undefined;
  if (account && (token || tokenFile)) throw fault('a user has a token or a password, not both', 'username');
  if (exec && provider) throw fault('a user has exec or auth-provider, not both', 'exec');
  const [cert, key] = [materialOf(entry, 'client-certificate', files), materialOf(entry, 'client-key', files)];
  if (cert && !key) throw fault('a client certificate needs client-key or client-key-data', 'client-certificate');
  const certificate = cert && key && { cert, key };

  const user = { certificate, token, tokenFile, account, impersonation };
  if (token || tokenFile || account) return user;
  if (provider) return { ...user, spec: providerSpec(entry) };
  return exec && !certificate ? { ...user, spec: pluginSpec(entry, cluster, written) } : user;
}

export function isAnonymous({ certificate, token, tokenFile, account, spec }: User): boolean {
  return !(certificate ?? token ?? tokenFile ?? account ?? spec);
}

function tokenFileOf({ fields, pathOf, fault }: Entry<UserFields>, files: LoginFiles): string | undefined {
  if (!fields.tokenFile) return undefined;
  const file = pathOf(fields.tokenFile);
  try {
    if (!fields.token) files.readMaterial({ file });
  } catch (error) {
    throw fault(`tokenFile: ${messageOf(error)}`, 'tokenFile');
  }
  return file;
}

function impersonationOf({ fields, fault }: Entry<UserFields>): User['impersonation'] {
  // The server takes the key from the header's name, and undoes this escaping.
  const escaped = (key: string): string => encodeURIComponent(key).replaceAll('(', '%28').replaceAll(')', '%29');
  const headers: [string, (string | null | undefined)[] | null | undefined][] = [
    ['user', [fields.as]],
    ['uid', [fields['as-uid']]],
    ['group', fields['as-groups']],
    ...Object.entries(fields['as-user-extra'] ?? {}).map(([key, values]): (typeof headers)[0] => [
      `extra-${escaped(key)}`,
      values,
    ]),
  ];
  const given = headers.flatMap(([name, values]) => {
    // Node writes a header's characters as single bytes, and the server reads UTF-8.
    const encoded = (values ?? []).flatMap((value) => (value ? Buffer.from(value).toString('latin1') : []));
    return encoded.length > 0 ? [[`impersonate-${name}`, encoded] as const] : [];
  });
  if (given.length > 0 && !fields.as)
    throw fault('as-uid, as-groups and as-user-extra need a user in "as"', fields['as-uid'] ? 'as-uid' : 'as-groups');
  return Object.fromEntries(given);
}

function providerSpec({ fields }: Entry<UserFields>): CredentialSpec {
  const { name, config } = fields['auth-provider'] ?? {};
  return { type: 'provider', program: name || 'auth-provider', idToken: config?.['id-token'] || undefined };
}

function pluginSpec(
  { fields, pathOf, fault }: Entry<UserFields>,
  cluster: Cluster,
  written: ClusterFields,
): CredentialSpec {
  const { command, apiVersion, args, env, installHint, interactiveMode, provideClusterInfo } = fields.exec ?? {};
  if (!command) throw fault('exec needs a command', 'exec');
  if (!apiVersion) throw fault('exec needs an apiVersion', 'exec');
  const mode = MODES.find((each) => each === (interactiveMode || 'IfAvailable'));
  if (!mode) throw fault(`interactiveMode must be one of ${MODES.join(', ')}`, 'exec', 'interactiveMode');
  const isPath = command.includes('/') || (process.platform === 'win32' && command.includes('\\'));
  return {
    type: 'plugin',
    program: isPath ? pathOf(command) : command,
    args: args ?? [],
    env: Object.fromEntries((env ?? []).flatMap(({ name, value }) => (name ? [[name, value ?? '']] : []))),
    apiVersion,
    interactiveMode: mode,
    installHint: installHint || undefined,
    cluster: provideClusterInfo ? clusterInfo(cluster, written) : undefined,
  };
}

function clusterInfo({ authority, serverName, isInsecure }: Cluster, written: ClusterFields): object {
  return {
    server: written.server,
    'tls-server-name': serverName,
    'insecure-skip-tls-verify': isInsecure || undefined,
    'certificate-authority-data': authority && Buffer.from(authority).toString('base64'),
    'proxy-url': written['proxy-url'] || undefined,
    'disable-compression': written['disable-compression'] || undefined,
    config: written.extensions?.find(({ name }) => name === CLUSTER_CONFIG)?.extension ?? null,
  };
}
