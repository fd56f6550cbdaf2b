import { healthyUpToSeconds, streamSets, type StreamSet } from '../analysis/streams/measure';
import type { Detection, RequestEvidence } from '../model/detection';
import type { Evidence } from '../model/finding';
import type { World } from '../world/world';
import type { Rule } from './rule';

export type StreamFault = Omit<Detection, 'subject' | 'variant' | 'route'>;

/** A rule that judges each route by itself, be it a probe's streams or the explorer's own watches, and then text. */
export function streamRule(
  head: Omit<Rule, 'detect'>,
  judge: (set: StreamSet, world: World, request: RequestEvidence) => StreamFault | undefined,
  inText: (world: World) => Detection[] = () => [],
): Rule {
  return {
    ...head,
    *detect(world, request) {
      yield* inText(world);
      const sets = streamSets(world.observations);
      for (const set of sets) {
        const fault = judge(set, world, request);
        if (!fault) continue;
        const other = sets.find(({ probe }) => probe && probe.context === set.probe?.comparedWith);
        const evidence = [
          ...fault.evidence,
          ...(other ? blame(set, other, fault, !!judge(other, world, request)) : []),
        ];
        yield { ...fault, evidence, subject: null, variant: set.context, route: set.context };
      }
    },
  };
}

function blame(set: StreamSet, other: StreamSet, fault: StreamFault, isShared: boolean): Evidence[] {
  if (isShared) {
    return [{ text: `${other.context} shows it too, so it lies in the server or in what both routes share` }];
  }
  // The other route is cleared only once it has outlived the age at which this one failed.
  const isCleared = other.probe?.state !== 'running' && healthyUpToSeconds(other) > (fault.measured?.seconds ?? 0);
  return isCleared
    ? [{ text: `${other.context} does not show it, so it lies in what only ${set.context} passes through` }]
    : [];
}
