import { followFiles } from '../../cluster/auth/changes';
import { isSameCluster } from '../../cluster/auth/cluster';
import type { LoginHost } from '../../cluster/auth/host';
import {
  kubeconfigFiles,
  resolveEndpoint,
  type ClusterChoice,
  type ResolvedContext,
} from '../../cluster/auth/kubeconfig';
import { isAnonymous } from '../../cluster/auth/user';
import { messageOf } from '../../core/model/input-error';

export interface FollowerPorts {
  /** The same cluster, with other credentials, another proxy or another namespace. */
  onLogin(endpoint: ResolvedContext): void;
  /** What is about to open is another cluster, although the user chose none. */
  onMove(why: string): void;
  /** The kubeconfig cannot be used as it is now, so the connection stays as it was. */
  onTrouble(why: string): void;
  reopen(): void;
}

/** Keeps the open context in step with the kubeconfig. */
export class FollowedContext {
  private following?: AbortController;
  private last?: { choice: ClusterChoice; endpoint: ResolvedContext };
  private isOpen = false;
  /** The login, or the error, that was last acted on. */
  private known = '';

  constructor(
    private readonly host: LoginHost,
    private readonly ports: FollowerPorts,
  ) {}

  /** Throws if the context cannot be used, and then waits for a kubeconfig in which it can. */
  resolve({ kubeconfig, context }: ClusterChoice): ResolvedContext {
    const choice = { kubeconfig, context };
    const { last } = this;
    const before = last && last.choice.kubeconfig === kubeconfig && last.choice.context === context ? last : undefined;
    this.stop();
    this.last = before;
    this.following = new AbortController();
    const files = (): string[] => [
      ...kubeconfigFiles(kubeconfig, this.host),
      this.last?.endpoint.cluster.authorityFile ?? '',
    ];
    void followFiles(this.host, files, this.following.signal, () => this.onChange(choice));
    try {
      const endpoint = resolveEndpoint(choice, this.host);
      const move = before && moveBetween(before.endpoint, endpoint);
      if (move) this.ports.onMove(move);
      this.adopt(choice, endpoint);
      return endpoint;
    } catch (error) {
      this.known = messageOf(error);
      throw error;
    }
  }

  stop(): void {
    this.following?.abort();
    this.last = undefined;
    this.isOpen = false;
  }

  private adopt(choice: ClusterChoice, endpoint: ResolvedContext): void {
    this.last = { choice, endpoint };
    this.isOpen = true;
    this.known = loginOf(endpoint);
    if (endpoint.user.spec) this.host.issuer.forgetFailures(endpoint.user.spec);
  }

  private onChange(choice: ClusterChoice): void {
    const open = this.isOpen ? this.last?.endpoint : undefined;
    let next: ResolvedContext;
    try {
      next = resolveEndpoint(choice, this.host);
      if (open && !isSuccessor(open, next))
        requireWhole(open, resolveEndpoint({ ...choice, context: open.context }, this.host));
    } catch (error) {
      const why = messageOf(error);
      if (why === this.known) return;
      this.known = why;
      return open ? this.ports.onTrouble(`${why}. Watchglass stays on ${open.context}.`) : this.ports.reopen();
    }
    if (!open || moveBetween(open, next)) return this.ports.reopen();
    // Some plugins rewrite the kubeconfig on every run, and must not be run again for that.
    if (loginOf(next) === this.known) return;
    this.adopt(choice, next);
    this.ports.onLogin(next);
  }
}

function loginOf({ cluster, user, namespace, host }: ResolvedContext): string {
  return JSON.stringify([cluster, user, namespace, host.editor?.isTrusted]);
}

/** A list of files whose first is half written offers the next one's current context, which nobody chose. */
function isSuccessor(open: ResolvedContext, next: ResolvedContext): boolean {
  return next.leadingFile === open.leadingFile && !lacksCredentials(next);
}

/** kubectl writes the users last, so a file that is cut short is often valid without them. */
function lacksCredentials({ user, server }: ResolvedContext): boolean {
  return isAnonymous(user) && server.protocol === 'https:';
}

function requireWhole(open: ResolvedContext, now: ResolvedContext): void {
  if (lacksCredentials(now) && !isAnonymous(open.user))
    throw new Error(`The kubeconfig no longer has credentials for context "${open.context}"`);
}

function moveBetween(before: ResolvedContext, after: ResolvedContext): string | undefined {
  if (before.context !== after.context)
    return `The kubeconfig’s current context changed from ${before.context} to ${after.context}, which Watchglass now shows.`;
  if (isSameCluster(before.cluster, after.cluster)) return undefined;
  return `Context ${after.context} now has another server or authority. Watchglass started over on ${after.server.host}.`;
}
