import { InputError } from '../../core/model/input-error';
import type { Requirement } from '../../core/model/label-selector';

const EXISTENCE = /^(!?)\s*([\w./-]+)$/;
const COMPARISON = /^([\w./-]+)\s*(==?|!=|>|<)\s*([\w.-]*)$/;
const SET = /^([\w./-]+)\s+(in|notin)\s*\(([\w.,\s-]*)\)$/;
const OPERATORS: Record<string, string> = { '!=': 'NotIn', notin: 'NotIn', '>': 'Gt', '<': 'Lt' };

/** A label selector as `-l` takes it. */
export function parseSelector(text: string): Requirement[] {
  if (text.trim() === '') return [];
  return text.split(/,(?![^()]*\))/).map((term) => {
    const [, not, label] = EXISTENCE.exec(term.trim()) ?? [];
    if (label) return { key: label, operator: not ? 'DoesNotExist' : 'Exists', values: [] };
    const [, key, operator = '', values = ''] = COMPARISON.exec(term.trim()) ?? SET.exec(term.trim()) ?? [];
    if (!key) throw new InputError(`-l takes a label selector such as app=web,tier!=db, not "${text}"`);
    return { key, operator: OPERATORS[operator] ?? 'In', values: values.split(',').map((value) => value.trim()) };
  });
}
