import { isWorkload } from '../../core/kinds/index';
import { drawsRows } from '../collection';
import { isOfPods, type WatchLoop } from './watch-loop';

/** A route may drop the watches and spare the heartbeat, as a NAT does that forgets quiet connections. */
export class WatchChecker {
  private isBusy = false;

  /** Checks one watch of pods, which nearly every change shows in, and one other in turn. */
  async check(loops: readonly WatchLoop[]): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    const inTurn = loops
      .filter(
        ({ collection: { kind }, checkedAt }) => (drawsRows(kind) || isWorkload(kind.kind)) && checkedAt !== undefined,
      )
      .sort((a, b) => (a.checkedAt ?? 0) - (b.checkedAt ?? 0));
    const due = [inTurn.find(isOfPods), inTurn.find((loop) => !isOfPods(loop))].flatMap((loop) => loop ?? []);
    const missing = await Promise.all(due.map((loop) => loop.isMissingEvents()));
    // They came by the same route, and are as likely to be dead.
    if (missing.includes(true)) for (const loop of loops) loop.replaceWatch();
    this.isBusy = false;
  }
}
