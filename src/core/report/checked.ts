// What an all-clear vouches for, so that silence is not taken for health.
import { kindInfo } from '../kinds/index';
import { counted, listed } from '../util/format';
import type { World } from '../world/world';

const MAX_KINDS = 20;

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
  const kinds = [
    ...new Set(coverage.flatMap(({ kind, state }) => (state === 'complete' ? (kindInfo(kind)?.plural ?? kind) : []))),
  ].sort();
  const shown =
    kinds.length > MAX_KINDS ? [...kinds.slice(0, MAX_KINDS), counted(kinds.length - MAX_KINDS, 'more kind')] : kinds;
  return [
    ...(kinds.length > 0 ? [`Checked: the state of ${listed(shown)}.`] : []),
    'Not checked: the logs of ready pods, metrics, and whether requests get through.',
  ];
}
