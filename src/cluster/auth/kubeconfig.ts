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
import {
  flagsOf,
  overridden,
  overriddenCluster,
  overriddenName,
  type Overrides,
  type RequestOverrides,
} from './overrides';
import { userOf, type User } from './user';

/** No kubeconfig says which cluster to read. That is a finding, not a usage error. */
export class NoClusterError extends Error {}

export interface ClusterChoice {
  /** A file named by the user, in place of KUBECONFIG. */
  kubeconfig?: string;
  context?: string;
  overrides?: Overrides;
}

export interface ContextInfo {
  name: string;
  namespace: string;
  server: string;
  current: boolean;
}

/** One context, ready to be dialled. */
export interface ResolvedContext {
  /** Its name, with any overrides of its cluster or its user. */
  context: string;
  namespace: string;
  server: URL;
  /** The file that the user named, if any. */
  kubeconfig?: string;
  /** For commands, where the context's name is not enough. They hold no secret. */
  flags?: readonly string[];
  /** The file that names the current context. */
  leadingFile?: string;
  cluster: Cluster;
  user: User;
  requests?: RequestOverrides;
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
  const { overrides = {} } = choice;
  const hasServer = !!overrides.cluster?.server;
  const { contexts, clusters, users, currentContext, file } = loadMerged(choice.kubeconfig, host, overrides);
  const name = choice.context ?? currentContext;
  if (!name && !hasServer && !overrides.context?.cluster)
    throw new NoClusterError('The kubeconfig has no current context');
  const context = chosen(contexts, 'context', name);
  const fields = context?.fields ?? {};
  const ownCluster = chosen(clusters, 'cluster', overrides.context?.cluster) ?? named(clusters, fields.cluster);
  if (context && !ownCluster && !hasServer)
    throw context.fault(`context "${name}" names cluster "${fields.cluster ?? ''}", which is not there`, 'cluster');
  const ownUser = chosen(users, 'user', overrides.context?.user) ?? named(users, fields.user);
  const written = overriddenCluster(ownCluster, overrides.cluster);
  const cluster = clusterOf(written, host);
  return {
    context: overriddenName(name, cluster.server, overrides),
    namespace: fields.namespace || inClusterConfig(host.files)?.contexts[0]?.fields.namespace || 'default',
    server: cluster.server,
    kubeconfig: choice.kubeconfig && absolutePath(choice.kubeconfig, host),
    flags: flagsOf(name, overrides),
    leadingFile: file,
    cluster,
    user: userOf(overridden(ownUser, overrides.user), cluster, written.fields, host.files),
    requests: overrides.requests,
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

/**
 * By kubectl's rules: absent files are skipped, and with no context to use, a pod's own account is next. A server that
 * the user gave needs no file. A cluster or a user of their choice is never paired with the pod's.
 */
function loadMerged(explicit: string | undefined, host: LoginHost, overrides: Overrides = {}): Config {
  const hasServer = !!overrides.cluster?.server;
  const candidates = kubeconfigFiles(explicit, host);
  const files = candidates.filter((file) => existsSync(file));
  if (explicit && files.length === 0) throw new InputError(`Cannot read kubeconfig ${explicit}: no such file`);
  const untrusted = files.find((file) => isUntrusted(file, host));
  if (untrusted) throw new InputError(`Kubeconfig ${untrusted} can run programs, and ${TRUST_ADVICE}`);
  const configs = files.map((file) => readConfig(file, host.files));
  const isChosen = hasServer || !!(overrides.context?.cluster ?? overrides.context?.user);
  const pod =
    isChosen || configs.some(({ currentContext }) => currentContext) ? undefined : inClusterConfig(host.files);
  if (pod) configs.push(overrides.user?.token ? { ...pod, users: [] } : pod);
  if (configs.length === 0 && !hasServer) throw new NoClusterError(`No kubeconfig found at ${candidates.join(' or ')}`);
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

/** The entry that the user asked for by name, if they asked for one. */
function chosen<Fields>(
  entries: readonly Entry<Fields>[],
  what: string,
  name: string | undefined,
): Entry<Fields> | undefined {
  if (!name) return undefined;
  const entry = named(entries, name);
  if (entry) return entry;
  const known = [...new Set(entries.map((each) => each.name))].slice(0, 10);
  throw new InputError(`The kubeconfig has no ${what} "${name}"; it has: ${known.join(', ') || 'none'}`);
}
