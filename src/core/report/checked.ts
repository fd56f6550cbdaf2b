// What an all-clear vouches for, so that silence is not taken for health.
import { isServing, MAX_SAMPLED_WORKLOADS, sampledOwners } from '../analysis/log-samples';
import { readings } from '../analysis/usage/readings';
import { definitionOf } from '../kinds/index';
import { isCustomKind } from '../kinds/served';
import { counted, listed } from '../util/format';
import { concerns, type Scope } from '../world/scope';
import type { World } from '../world/world';

export function checkedLines(world: World, scope: Scope = {}): string[] {
  const { coverage, facts, answers } = world.observations;
  if (world.isExcerpt) {
    const logs = answers.filter(({ type }) => type === 'log').length;
    const objects = [
      ...(facts.length > 0 ? [counted(facts.length, 'object')] : []),
      ...(logs > 0 ? [counted(logs, 'log')] : []),
    ];
    return [
      `Checked: ${listed([...objects, 'each line for known errors'])}. Not checked: anything that the text does not show.`,
    ];
  }
  const kinds = [...new Set(coverage.flatMap(({ kind, state }) => (state === 'complete' ? kind : [])))];
  const custom = kinds.filter(isCustomKind).length;
  const shown = [
    ...kinds.flatMap((kind) => (isCustomKind(kind) ? [] : (definitionOf(kind)?.plural ?? kind))).sort(),
    ...(custom > 0 ? [counted(custom, 'custom kind')] : []),
  ];
  const owners = sampledOwners(world, scope);
  const ready = new Set(owners.flatMap((owner) => world.podsOf(owner).filter(isServing)));
  const samples = world.samples.filter(({ pod }) => ready.has(pod));
  const pods = new Set(samples.map(({ pod }) => pod)).size;
  const lines = samples.reduce((sum, { sample }) => sum + sample.lines.length, 0);
  const isTooWide = owners.length > MAX_SAMPLED_WORKLOADS || !(scope.namespace ?? scope.target?.namespace);
  const hasUnreadRelease =
    !(scope.namespace ?? scope.target?.namespace) && world.workloads.some(({ helmRelease }) => helmRelease);
  const { target } = scope;
  const isMeasured = readings(world).some(({ pod }) => target && concerns(world, scope, pod.ref));
  const unchecked = [
    ...(pods > 0 ? [] : [`the logs of ready pods${isTooWide ? ' (diagnose one workload to sample them)' : ''}`]),
    ...(isMeasured ? [] : [`usage against limits${target ? '' : ' (diagnose one workload to read it)'}`]),
    'whether requests get through',
  ];
  return [
    ...(kinds.length > 0 ? [`Checked: the state of ${listed(shown)}.`] : []),
    ...(pods > 0
      ? [
          `Sampled: the logs of ${pods} of ${counted(ready.size, 'ready pod')}, ${counted(lines, 'line')} in all, with no new or dominant error.`,
        ]
      : []),
    `Not checked: ${listed(unchecked)}.`,
    ...(hasUnreadRelease ? ['Helm’s releases are read when you diagnose a namespace or a workload.'] : []),
  ];
}
