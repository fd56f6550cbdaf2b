import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { InputError } from '../../core/model/input-error';
import { clusterOf, type Cluster } from './cluster';
import { readConfig, type Config, type Entry } from './config-file';
import { variable } from './environment';
import { LoginHost } from './host';
import { absolutePath, isUntrusted, TRUST_ADVICE } from './host-environment';
import { inClusterConfig } from './in-cluster';
import { kubeFolder } from './kube-folder';
import { userOf, type User } from './user';

/** No kubeconfig says which cluster to read. That is a finding, not a usage error. */
export class NoClusterError extends Error {}

export interface ClusterChoice {
  /** A file named by the user, in place of KUBECONFIG. */
  kubeconfig?: string;
  context?: string;
}

export interface ContextInfo {
  name: string;
  namespace: string;
  server: string;
  current: boolean;
}

/** One context, ready to be dialled. */
export interface ResolvedContext {
  context: string;
  namespace: string;
  server: URL;
  /** The file that the user named, if any. */
  kubeconfig?: string;
  /** The file that names the current context. */
  leadingFile?: string;
  cluster: Cluster;
  user: User;
  host: LoginHost;
}

export function listContexts(kubeconfig: string | undefined, host: LoginHost): ContextInfo[] {
  const { contexts, clusters, currentContext } = loadMerged(kubeconfig, host);
  return contexts
    .filter((context) => context.name && named(contexts, context.name) === context)
    .map(({ name, fields }) => ({
      name,
      namespace: fields.namespace || 'default',
      server: (named(clusters, fields.cluster)?.fields.server ?? '').replace(/\/\/[^/]*@/, '//'),
      current: name === currentContext,
    }));
}

export function resolveEndpoint(choice: ClusterChoice, host = new LoginHost()): ResolvedContext {
  const { contexts, clusters, users, currentContext, file } = loadMerged(choice.kubeconfig, host);
  const name = choice.context ?? currentContext;
  if (!name) throw new NoClusterError('The kubeconfig has no current context');
  const context = named(contexts, name);
  if (!context) {
    const known = [...new Set(contexts.map((each) => each.name))].slice(0, 10);
    throw new InputError(`The kubeconfig has no context "${name}"; it has: ${known.join(', ') || 'none'}`);
  }
  const { fields, fault } = context;
  const written = named(clusters, fields.cluster);
  if (!written) throw fault(`context "${name}" names cluster "${fields.cluster ?? ''}", which is not there`, 'cluster');
  const cluster = clusterOf(written, host);
  return {
    context: name,
    namespace: fields.namespace || inClusterConfig(host.files)?.contexts[0]?.fields.namespace || 'default',
    server: cluster.server,
    kubeconfig: choice.kubeconfig && absolutePath(choice.kubeconfig, host),
    leadingFile: file,
    cluster,
    user: userOf(named(users, fields.user), cluster, written.fields, host.files),
    host,
  };
}

/** The files that are read, in order, whether or not they exist. */
export function kubeconfigFiles(explicit: string | undefined, host: LoginHost): string[] {
  const listed = explicit ? [explicit] : (variable('KUBECONFIG')?.split(delimiter).filter(Boolean) ?? []);
  return listed.length > 0
    ? [...new Set(listed.map((path) => absolutePath(path, host)))]
    : [join(kubeFolder(), 'config')];
}

/** By kubectl's rules: absent files are skipped, and with no context to use, a pod's own account is next. */
function loadMerged(explicit: string | undefined, host: LoginHost): Config {
  const candidates = kubeconfigFiles(explicit, host);
  const files = candidates.filter((file) => existsSync(file));
  if (explicit && files.length === 0) throw new InputError(`Cannot read kubeconfig ${explicit}: no such file`);
  const untrusted = files.find((file) => isUntrusted(file, host));
  if (untrusted) throw new InputError(`Kubeconfig ${untrusted} can run programs, and ${TRUST_ADVICE}`);
  const configs = files.map((file) => readConfig(file, host.files));
  const pod = configs.some(({ currentContext }) => currentContext) ? undefined : inClusterConfig(host.files);
  if (pod) configs.push(pod);
  if (configs.length === 0) throw new NoClusterError(`No kubeconfig found at ${candidates.join(' or ')}`);
  const leading = configs.find(({ currentContext }) => currentContext);
  return {
    file: leading?.file,
    clusters: configs.flatMap(({ clusters }) => clusters),
    users: configs.flatMap(({ users }) => users),
    contexts: configs.flatMap(({ contexts }) => contexts),
    currentContext: leading?.currentContext,
  };
}

/** The first of a name wins, whole. */
function named<Fields>(entries: readonly Entry<Fields>[], name: string | null | undefined): Entry<Fields> | undefined {
  return entries.find((entry) => entry.name === (name ?? ''));
}
