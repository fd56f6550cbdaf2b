import type { Row } from '../../protocol/tree';

/** The words that package.json's menus go by: the row's type, and then what can be done with it. */
export function contextValueOf({ type, hasFix, stale, abilities }: Row, isReadOnly: boolean): string {
  return [type, hasFix && 'fix', ...(stale || isReadOnly ? [] : (abilities ?? []))].filter(Boolean).join(' ');
}
