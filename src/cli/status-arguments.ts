// The arguments of `rollout status`, which are kubectl's.
import { AWAITED_KINDS, type Selection, type StatusRequest } from '../app/rollout-status/request';
import { parseDuration, parseTarget } from '../app/values';
import { kindSpelled } from '../core/kinds/index';
import { InputError } from '../core/model/input-error';
import type { Values } from './flags';
import { wrongUsage } from './usage';

export function statusRequest(values: Values, operands: string[]): StatusRequest {
  const { timeout = '0', watch = true, revision = '0', 'fail-after': failAfter } = values;
  if (!/^\d+$/.test(revision)) throw new InputError(`--revision takes a number, not "${revision}"`);
  const failFast = values['fail-fast'] || failAfter !== undefined;
  if (failFast && !watch) throw new InputError('--watch=false does not wait, so it cannot fail fast');
  return {
    ...selectionOf(values, operands),
    timeoutMs: parseDuration('--timeout', timeout),
    watch,
    revision: Number(revision),
    failFast,
    failAfterMs: failAfter === undefined ? undefined : parseDuration('--fail-after', failAfter),
  };
}

function selectionOf({ filename = [], recursive, kustomize, selector }: Values, operands: string[]): Selection {
  const files = filename.flatMap((list) => list.split(','));
  if (kustomize && (files.length > 0 || recursive)) throw new InputError('-k cannot go with -f or -R');
  if (files.filter((file) => file === '-').length > 1) throw new InputError('-f - may be given only once');
  if (kustomize || files.length > 0) {
    if (operands.length > 0) throw new InputError(`Give ${kustomize ? '-k' : '-f'} or a kind, not both`);
    return { files, isRecursive: recursive, kustomization: kustomize, selector };
  }
  const named = namedIn(operands);
  if (selector && named.some(({ name }) => name)) throw new InputError('Give -l or a name, not both');
  return { named, selector };
}

/** `deploy/a sts/b`, `deploy a b`, `deploy` or `deploy,sts`. */
function namedIn(operands: string[]): NonNullable<Selection['named']> {
  const [kinds, ...names] = operands;
  if (!kinds) throw wrongUsage('rollout status takes KIND/NAME, a kind, -f or -k');
  // A name that is empty, as from an unset variable, must not stand for every workload.
  if (names.includes('')) throw new InputError('A name is empty');
  if (operands.some((operand) => operand.includes('/')))
    return operands.map((operand) => parseTarget([operand])).map(({ kind, name }) => ({ kind: awaited(kind), name }));
  return [...new Set(kinds.split(','))]
    .map(awaited)
    .flatMap((kind) => (names.length > 0 ? names.map((name) => ({ kind, name })) : [{ kind }]));
}

function awaited(spelling: string): string {
  const kind = kindSpelled(spelling)?.kind;
  if (kind && AWAITED_KINDS.includes(kind)) return kind;
  throw new InputError(`Cannot wait for kind "${spelling}"; it takes ${AWAITED_KINDS.join(', ').toLowerCase()}`);
}
