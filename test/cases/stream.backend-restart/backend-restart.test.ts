import { describe, expect, test } from 'vitest';
import type { StreamRecord } from '../../../src/core/model/stream';
import { cutAt, klog, PODS } from '../../harness/rules/stream-logs';
import { cut, stream } from '../../harness/rules/streams';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

describe('the times of cuts', () => {
  test('refused connections after a burst make a restart likely, and come after it', () => {
    const refused = `reflector.go:307] Failed to watch *v1.Pod: Get "https://k.example.com${PODS}?watch=true": dial tcp 192.0.2.7:6443: connect: connection refused`;
    const { findings, outline } = explain(...[0, 0.001, 0.002].map(cutAt), klog(1, refused));
    expect(outline).toEqual(['error stream.backend-restart', '→ warning api.unreachable']);
    expect(findings[0].certainty).toBe('likely');
  });
});

const passively = (...streams: StreamRecord[]) => k.diagnose([], { streams });

describe('the explorer’s own watches', () => {
  test('different ages at one instant are a restart; one age at one instant could be either', () => {
    expect(passively(cut(0, 40), cut(15, 25), cut(33, 7.1)).outline).toEqual(['warning stream.backend-restart']);
    expect(passively(cut(0, 40), cut(0, 40), cut(0, 40)).outline).toEqual(['info stream.cut']);
  });

  test('what happened long ago is history', () => {
    expect(passively(cut(0, 40), cut(15, 25), stream({ at: 900 })).outline).toEqual([]);
  });
});
