import type { Target } from './layout';

/** `detail` is in words for a hop. `unknown`: the test could not tell, or could not be made. */
export interface Outcome {
  type: 'ok' | 'refused' | 'dropped' | 'failed' | 'unknown';
  detail: string;
  /** Absent if nothing was sent. */
  from?: string;
}

export interface TargetResults {
  target: Target;
  tcp?: Outcome;
  /** Of its `otherPort`. */
  other?: Outcome;
  /** Of its port on the pod's own loopback, if it was refused from outside. */
  inside?: Outcome;
  /** `refused` is an answer that is not TLS. */
  tls?: Outcome;
  readiness?: Outcome & { status?: number };
}

export interface PathResults {
  /** `failed`: the resolver knows no such name. */
  dns?: Outcome & { addresses?: readonly string[] };
  service?: Outcome;
  targets: TargetResults[];
}
