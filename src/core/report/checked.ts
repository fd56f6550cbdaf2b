// What an all-clear vouches for, so that silence is not taken for health.
import { definitionOf } from '../kinds/index';
import { isCustomKind } from '../kinds/served';
import { counted, listed } from '../util/format';
import type { World } from '../world/world';

export function checkedLines(world: World): string[] {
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
  return [
    ...(kinds.length > 0 ? [`Checked: the state of ${listed(shown)}.`] : []),
    'Not checked: the logs of ready pods, metrics, and whether requests get through.',
  ];
}
