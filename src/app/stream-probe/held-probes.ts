import type { ResolvedContext } from '../../cluster/auth/kubeconfig';
import type { ProbeRecord } from '../../core/model/stream';

/** A probe is forgotten in time, since the proxy may have been fixed. */
const SHOWN_MS = 900_000;

/** The last probe that was run from the editor: one route, or two that were compared. It outlives a reconnect. */
export class HeldProbes {
  private probes: readonly ProbeRecord[] = [];
  private keptAt = 0;

  keep(probes: readonly ProbeRecord[]): void {
    this.probes = probes;
    this.keptAt = Date.now();
  }

  /** However old. None if it was of another context, or of another server by that name. */
  last({ context, server }: ResolvedContext): readonly ProbeRecord[] {
    const [first] = this.probes;
    return first?.context === context && (!first.route || first.route.server.startsWith(server.origin))
      ? this.probes
      : [];
  }

  /** What counts now. A probe tests delivery too, so only a later `check` adds anything. */
  current(endpoint: ResolvedContext, check: ProbeRecord | undefined): ProbeRecord[] {
    const held = Date.now() - this.keptAt < SHOWN_MS ? this.last(endpoint).filter(({ failure }) => !failure) : [];
    const isCovered = held.some(({ context }) => context === endpoint.context);
    return check && (!isCovered || check.startedAt > this.keptAt) ? [...held, check] : held;
  }
}
