import * as v from 'valibot';
import type { EvidenceRequest, EvidenceResult, EvidenceTypes, RawEvidence } from '../model/observations';
import { config } from './config';
import { helmRevisions } from './helm-revisions';
import { kubeletStats } from './kubelet-stats';
import { list } from './list';
import { logs } from './logs';
import { nodeEvents } from './node-events';
import { nodePods } from './node-pods';
import { podMetrics } from './pod-metrics';
import { secretNames } from './secret-names';
import type { EvidenceSource } from './source';

const SOURCES: { [T in keyof EvidenceTypes]: EvidenceSource<T> } = {
  log: logs,
  'secret-names': secretNames,
  'node-pods': nodePods,
  'node-events': nodeEvents,
  'pod-metrics': podMetrics,
  'kubelet-stats': kubeletStats,
  list,
  config,
  'helm-revisions': helmRevisions,
};

export function sourceOf<T extends keyof EvidenceTypes>({ type }: { type: T }): EvidenceSource<T> {
  return SOURCES[type];
}

/** The same for a request and for its result. */
export function topicKey(topic: EvidenceRequest | EvidenceResult): string {
  return sourceOf(topic).key(topic);
}

export function summarizeEvidence(raw: RawEvidence): EvidenceResult {
  return sourceOf(raw).summarize(raw);
}

/** Of an entry in a recording's `answers`. */
export const evidenceSchema = v.variant(
  'type',
  Object.values(SOURCES).flatMap(({ schema }) => schema ?? []) as v.VariantOptions<'type'>,
) as v.GenericSchema as v.GenericSchema<RawEvidence>;
