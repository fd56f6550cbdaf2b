import type { ProbeRecord } from '../core/model/stream';
import type { TimingView } from './timing';

/** The prober thread gets this as its data, runs one probe, and exits. Any message to it cancels the probe. */
export interface ProbeSpec {
  kubeconfig?: string;
  context?: string;
  namespace?: string;
  otherNamespaces?: readonly string[];
  compare?: string;
  durationSeconds: number;
}

/** `probes` comes with the last. */
export type ProberEvent = { type: 'timing'; view: TimingView; markdown: string; probes?: readonly ProbeRecord[] };
