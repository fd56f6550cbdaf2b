import type { Certainty, Severity } from '../core/model/finding';
import type { Health } from '../core/model/health';
import type { FixView } from './fix';

/** Times are seconds on the view's axis. */
export interface LaneView {
  id: string;
  label: string;
  protocol: string;
  segments: { type: 'connect' | 'tls' | 'waiting' | 'held' | 'open' | 'dead'; from: number; to: number }[];
  marks: { type: 'headers' | 'event' | 'bookmark' | 'ping' | 'goaway'; at: number }[];
  end?: { type: 'fine' | 'fault' | 'stopped'; at: number };
  outcome: string;
  isFault: boolean;
  /** Every timing, in words. */
  details: string;
}

/** Lanes, with the verdict that they prove or the question that they answer. */
export interface LaneGroup {
  id: string;
  title: string;
  /** How to read the lanes, for someone who has never heard of a watch. */
  caption: string;
  verdict?: { cause: string; severity: Severity; certainty: Certainty; notes: string[]; fixes: FixView[] };
  lanes: LaneView[];
  line?: { at: number; label: string };
}

export interface Axis {
  seconds: number;
  /** Connecting comes before age 0, and takes at most this long. */
  before: number;
  /** From each stream's own request, on a scale that stretches the first seconds; or on one clock, evenly. */
  type: 'age' | 'clock';
}

export interface RouteTiming {
  context: string;
  health: Health;
  verdict: string;
  steps: [label: string, text: string][];
  axis: Axis;
  groups: LaneGroup[];
}

export interface TimingView {
  title: string;
  /** One, or two that are compared. */
  routes: RouteTiming[];
  /** Present while a probe runs. */
  progress?: { seconds: number; of: number };
  canProbe: boolean;
  gaps: string[];
}
