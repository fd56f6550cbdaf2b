// Label selectors and node selector terms, as lists of requirements.
import type { V1LabelSelector, V1LabelSelectorRequirement } from '@kubernetes/client-node';
import { listOf, objectOf, scalarOf, stringOf } from '../util/json';
import type { Labels } from './facts';
import { fieldsOf, itemsOf, type Wire } from './wire';

export interface Requirement {
  key: string;
  operator: string;
  values: readonly string[];
  /** It is an entry of `nodeSelector`. */
  isSelector?: boolean;
}

/** Of a label selector. */
export function requirementsOf(selector: Wire<V1LabelSelector> | undefined): Requirement[] {
  const { matchLabels, matchExpressions } = fieldsOf(selector);
  return [...pairsOf(matchLabels), ...itemsOf(matchExpressions).map(requirementOf)];
}

export function meets(labels: Labels, { key, operator, values }: Requirement): boolean {
  const value = labels[key];
  if (operator === 'Exists' || operator === 'DoesNotExist') return (value !== undefined) === (operator === 'Exists');
  if (operator === 'Gt') return Number(value) > Number(values[0]);
  if (operator === 'Lt') return Number(value) < Number(values[0]);
  return (value !== undefined && values.includes(value)) === (operator === 'In');
}

/** An empty selector matches everything. */
export function matchesSelector(selector: Wire<V1LabelSelector> | undefined, labels: Labels): boolean {
  return requirementsOf(selector).every((each) => meets(labels, each));
}

/** A Service's selector, which selects nothing if it is empty. */
export function selects(selector: Labels, labels: Labels | undefined): boolean {
  const terms = Object.entries(selector);
  return terms.length > 0 && terms.every(([key, value]) => labels?.[key] === value);
}

/** As `kubectl get -l` takes it. */
export function requirementText({ key, operator, values }: Requirement): string {
  if (operator === 'Exists' || operator === 'DoesNotExist') return `${operator === 'Exists' ? '' : '!'}${key}`;
  if (operator === 'In' && values.length === 1) return `${key}=${values[0]}`;
  return `${key} ${operator.toLowerCase()} (${values.join(', ')})`;
}

export function pairsOf(labels: unknown): Requirement[] {
  return Object.entries(objectOf(labels)).map(([key, value]) => ({ key, operator: 'In', values: [textOf(value)] }));
}

export function requirementOf({ key, operator, values }: Wire<V1LabelSelectorRequirement>): Requirement {
  return { key: stringOf(key) ?? '', operator: stringOf(operator) ?? 'In', values: listOf(values).map(textOf) };
}

function textOf(value: unknown): string {
  return typeof value === 'boolean' ? `${value}` : (scalarOf(value) ?? '');
}
