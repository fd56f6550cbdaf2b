import { deliveryOf, isDeliveryTest, type StreamSet } from '../../analysis/streams/measure';
import type { Protocol, StreamRecord } from '../../model/stream';

export interface Deliveries {
  held: StreamRecord[];
  prompt: StreamRecord[];
  /** Updates are held, and not only the first answer. */
  holdsEvents: boolean;
  /** Some are still under way. */
  isPending: boolean;
}

export function deliveriesOn(set: StreamSet, protocol: Protocol): Deliveries {
  const streams = set.streams.filter(
    (stream) => stream.protocol === protocol && (!set.probe || isDeliveryTest(stream)),
  );
  const held = streams.filter((stream) => deliveryOf(set, stream)?.state === 'held');
  return {
    held,
    prompt: streams.filter((stream) => deliveryOf(set, stream)?.state === 'prompt'),
    holdsEvents: held.some((stream) => deliveryOf(set, stream)?.what === 'event'),
    isPending: streams.some((stream) => !stream.ending && !deliveryOf(set, stream)),
  };
}
