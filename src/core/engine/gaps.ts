import { listGaps } from '../evidence/list';
import { probeGaps } from '../report/probe';
import type { Scope } from '../world/scope';
import type { World } from '../world/world';

/** What could not be read, of what the scope needed. `topics` are the keys of the needs that it raised. */
export function gapsOf(world: World, scope: Scope, topics: ReadonlySet<string>): string[] {
  const namespace = scope.target?.namespace ?? scope.namespace;
  const { coverage, unanswered } = world.observations;
  const lists = listGaps(
    coverage
      // No rule reads the list of namespaces.
      .filter((entry) => entry.kind !== 'Namespace')
      .filter((entry) => !namespace || !entry.namespace || entry.namespace === namespace),
  );
  // What a probe left untested takes nothing from a diagnosis of workloads.
  const probes = scope.target || coverage.length > 0 ? [] : world.observations.probes.flatMap(probeGaps);
  return [
    ...new Set([
      ...lists,
      ...probes,
      ...(world.observations.unread ?? []),
      ...unanswered.filter(({ topic }) => topics.has(topic)).map(({ why }) => why),
    ]),
  ];
}
