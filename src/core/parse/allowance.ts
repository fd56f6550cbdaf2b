import type { ObjectRef } from '../model/ref';

/** In lines of descriptions and documents; a row or an event counts as `ROW_WEIGHT` of them. */
export const MAX_WEIGHT = 200_000;
export const ROW_WEIGHT = 20;

/** Bounds the objects and events that are kept. Once it is spent, as much again is left for those that may be failing. */
export class Allowance {
  dropped = 0;
  private weight = 0;
  /** What says that these have recovered is kept too. */
  private readonly suspects = new Set<string>();

  get hasRoom(): boolean {
    return this.weight < 2 * MAX_WEIGHT;
  }

  admits(weight: number, about: ObjectRef | undefined, isWell: boolean): boolean {
    const key = `${about?.kind}/${about?.name}`;
    if (!this.hasRoom || (this.weight >= MAX_WEIGHT && isWell && !this.suspects.has(key))) {
      this.dropped++;
      return false;
    }
    if (!isWell) this.suspects.add(structuredClone(key));
    this.weight += weight;
    return true;
  }
}
