import { messageOf } from '../../core/model/input-error';
import { PROXY_SCHEMES, proxyAt, proxyFor, type Proxy } from '../http/proxy-choice';
import { basePath, parseUrl } from '../http/urls';
import type { Entry } from './config-file';
import type { ClusterFields } from './config-schema';
import type { LoginFiles, Material } from './files';
import type { HostEnvironment } from './host-environment';

/** The way to an API server, and how it is recognized. */
export interface Cluster {
  name: string;
  server: URL;
  /** In PEM. Without it, the system's authorities are trusted. */
  authority?: string;
  authorityFile?: string;
  serverName?: string;
  isInsecure: boolean;
  proxy?: Proxy;
}

export function clusterOf(entry: Entry<ClusterFields>, { editor, files }: HostEnvironment): Cluster {
  const { name, fields, fault } = entry;
  const isInsecure = fields['insecure-skip-tls-verify'] ?? false;
  const material = materialOf(entry, 'certificate-authority', files);
  if (!fields.server) throw fault(`cluster "${name}" has no server`);
  const scheme = fields.server.includes('://') ? '' : 'http://';
  const server = parseUrl(scheme + fields.server);
  if (server?.protocol !== 'https:' && server?.protocol !== 'http:')
    throw fault(`the server${name && ` of cluster "${name}"`} is not an http or https URL`, 'server');

  const authority = material && server.protocol === 'https:' ? files.readMaterial(material) : undefined;
  if (authority !== undefined && isInsecure)
    throw fault('insecure-skip-tls-verify cannot go with a certificate authority', 'insecure-skip-tls-verify');
  if (authority !== undefined && !authority.includes('-----BEGIN CERTIFICATE-----')) {
    const field = `certificate-authority${fields['certificate-authority'] ? '' : '-data'}`;
    throw fault(`${field} holds no PEM certificate`, field);
  }

  const proxyUrl = fields['proxy-url'];
  const proxy = proxyUrl ? proxyAt(proxyUrl, 'proxy-url') : proxyFor(server, process.env, editor);
  if (proxyUrl && !proxy) throw fault(`proxy-url must be ${PROXY_SCHEMES}`, 'proxy-url');
  const authorityFile = material && 'file' in material ? material.file : undefined;
  const serverName = fields['tls-server-name'] || undefined;
  return { name, server, authority, authorityFile, serverName, isInsecure, proxy };
}

/** What `FIELD` or `FIELD-data` gives. A file is tried at once, while its line is still known. */
export function materialOf<Field extends string>(
  { fields, pathOf, fault }: Entry<Partial<Record<NoInfer<Field | `${Field}-data`>, string | null>>>,
  field: Field,
  files: LoginFiles,
): Material | undefined {
  const [path, text] = [fields[field], fields[`${field}-data`]];
  if (path && text) throw fault(`${field} and ${field}-data are both given`, field);
  if (!path) return text ? { text } : undefined;
  const material = { file: pathOf(path) };
  try {
    files.readMaterial(material);
  } catch (error) {
    throw fault(`${field}: ${messageOf(error)}`, field);
  }
  return material;
}

/** One address can lead to different clusters, as a tunnel's does. Their authorities then differ. */
export function isSameCluster(a: Cluster, b: Cluster): boolean {
  const marks = ({ name, server, authority, serverName, proxy }: Cluster): string =>
    JSON.stringify([
      [name, server.origin, basePath(server), serverName],
      authority?.trim() ?? (proxy?.source === 'proxy-url' && proxy.url.host),
    ]);
  return marks(a) === marks(b);
}
