// The figures of a fix that the user may edit.
import type { Action } from '../model/action';
import type { Resources } from '../model/facts';
import { InputError } from '../model/input-error';
import { clipped } from '../util/format';
import { parseMilli } from '../util/quantity';

export interface Proposal {
  title: string;
  actions: readonly Action[];
}

const MEBIBYTE_MILLI = 2 ** 20 * 1000;

export function amountsOf({ actions }: Proposal): Resources {
  return Object.fromEntries(actions.flatMap((action) => ('amounts' in action ? Object.entries(action.amounts) : [])));
}

/** Edits of anything that the fix does not set are ignored. */
export function withAmounts(proposal: Proposal, edits: Resources): Proposal {
  const edited = (amounts: Resources): Resources =>
    Object.fromEntries(
      Object.entries(amounts).map(([resource, amount]) => {
        const edit = edits[resource];
        return [resource, edit === undefined ? amount : checked(resource, edit.trim())];
      }),
    );
  const [before, after] = [amountsOf(proposal), edited(amountsOf(proposal))];
  const title = proposal.title.replace(
    /(?<= )(?:([\w./-]+)=)?(\d[\w.]*)(?=$|[ ,])/g,
    (whole, named?: string, amount?: string) => {
      const resource = named ?? Object.keys(before)[0] ?? '';
      return before[resource] === amount ? `${named ? `${named}=` : ''}${after[resource]}` : whole;
    },
  );
  const actions = proposal.actions.map((action) =>
    'amounts' in action ? { ...action, amounts: edited(action.amounts) } : action,
  );
  const isLess = Object.keys(before).some((each) => (parseMilli(after[each]) ?? 0) < (parseMilli(before[each]) ?? 0));
  // What the title claims holds only in one direction from the proposed amount.
  const isSame = title === proposal.title;
  return {
    title: isLess ? title.replace(/^Raise/, 'Set') : isSame ? title : title.replace(/, which fits$/, ''),
    actions,
  };
}

function checked(resource: string, amount: string): string {
  const milli = parseMilli(amount);
  const isBytes = /memory|storage/.test(resource);
  const example = isBytes ? '512Mi or 2Gi' : resource.includes('cpu') ? '500m or 2' : '10';
  if (milli === undefined || milli <= 0 || !Number.isFinite(milli))
    throw new InputError(`"${clipped(amount, 40)}" is no amount of ${resource}. Write it like ${example}.`);
  // The server takes `512m`, as half a byte.
  if (isBytes && milli < MEBIBYTE_MILLI)
    throw new InputError(`${amount} of ${resource} is less than 1Mi. Write it like ${example}.`);
  return amount;
}
