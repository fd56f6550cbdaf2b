// What the hops of a path come to. A check is a hop, and with a fault also the makings of its finding.
import type { CauseId } from '../../model/cause';
import type { ServiceFacts } from '../../model/facts';
import type { Certainty, Fix } from '../../model/finding';
import type { Hop } from '../../model/hop';
import type { ObjectRef } from '../../model/ref';
import type { Outcome } from './results';

export interface Fault {
  cause: CauseId;
  subject: ObjectRef | null;
  /** `confirmed` by default. */
  certainty?: Certainty;
  summary: string;
  fix: Fix;
  /** In place of `fix`: the `targetPort` that one of a Service's ports should have. */
  retarget?: { service: ServiceFacts; index: number; port: number };
  toSettle?: string;
  /** It is the root only if no other hop fails. */
  isSymptom?: boolean;
  /** A rule's finding of one of these, which cites this object, says more. */
  named?: { causes: readonly CauseId[]; cites: ObjectRef };
}

export interface Check extends Omit<Hop, 'path' | 'state' | 'cause'> {
  isUntested?: boolean;
  fault?: Fault;
}

/** A hop that only the objects tell of. */
export function read(type: Hop['type'], name: string, detail: string, fault?: Fault): Check {
  return { type, name, detail, testedFrom: null, fault };
}

export function untested(type: Hop['type'], name: string, detail: string): Check {
  return { ...read(type, name, detail), isUntested: true };
}

export function tested(type: Hop['type'], name: string, outcome: Outcome, fault?: Fault): Check {
  const isUntested = outcome.type !== 'ok' && !fault;
  return { type, name, detail: outcome.detail, testedFrom: outcome.from ?? null, isUntested, fault };
}
