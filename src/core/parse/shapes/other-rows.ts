// Whether a row of a kind that is not known may hide a fault.
import { isNameCell, type Cell } from './custom-rows';

/** Columns that kubectl prints of its own accord, for `get` and for `top`. */
const OWN_TITLE = /^(?:AGE|CREATED AT|CPU\(cores\))$/;
const STATE_TITLE = /STATUS|STATE|PHASE|HEALTH|REASON|^(?:READY|AVAILABLE|CURRENT|COMPLETIONS)/i;
const WELL = /^(?:(\d+)\/\1|True|Active|Available|Bound|Ready|Running|Completed?|Succeeded|Healthy|Synced)$/;
const AMISS = /^False$|Pending|Fail|Err|Unknown|NotReady|Degraded|Terminating|<unknown>|<pending>/;

export function isKubectlRow(cells: readonly Cell[]): boolean {
  return cells.some(
    ({ title, value }) => OWN_TITLE.test(title) || value === '<none>' || (/^READY$/i.test(title) && /^\d/.test(value)),
  );
}

/** In columns that a user chose, any count may be the one that falls short. */
export function showsNothingAmiss(cells: readonly Cell[]): boolean {
  const hasOwnColumns = cells.some(({ title }) => OWN_TITLE.test(title));
  return cells.every((cell) => {
    const { title, value } = cell;
    if (STATE_TITLE.test(title)) return WELL.test(value);
    return isNameCell(cell) || title === 'SUSPEND' || (hasOwnColumns && !AMISS.test(value));
  });
}
