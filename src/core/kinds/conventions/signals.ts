// Collects what a status of any shape says of its object.
import type { FieldPath } from '../../model/origin';
import { isObject, numberOf, objectOf, stringOf, timeOf, type JsonObject } from '../../util/json';
import { polarityOf, saysFailure, wordsOf, type Polarity } from './words';

/** Deep enough for a route's `status.parents[].conditions[]`. */
const MAX_DEPTH = 4;
const MAX_ITEMS = 200;
const STATE_KEY = /(?:^| )(?:phase|state|status|health|result|compliant)$/;
const ERROR_KEY = /(?:^| )(?:errors?|(?:error|failure) (?:message|reason))$/;
/** These values are a state under any key. */
const STATE_VALUE = /^(?:healthy|unhealthy|degraded|faulted)$/i;
/** It may hold a time or a count, so it only ever explains a failure. */
const DETAIL_KEY = /\b(?:errors?|failures?)(?: (?:messages?|msg|reasons?|info|details?|description))?$/;
/** What is kept there is over, or is a copy of a spec. */
const HISTORY_KEY =
  /^(?:last|previous|prev|old|desired|target|expected)\b|\b(?:history|spec|template|values|at provider)$/;

/** One condition, state field or error field. */
export interface Signal {
  /** A condition's type, or a field's name. */
  name: string;
  /** A condition's status, or a field's value. */
  value: string;
  reason: string;
  message: string;
  path: FieldPath;
  at?: number;
}

export interface ConditionSignal extends Signal {
  polarity?: Polarity;
  observedGeneration?: number;
  /** Cluster API and Knative mark a false condition that is no fault. */
  isInformative: boolean;
}

export interface Signals {
  conditions: ConditionSignal[];
  states: Signal[];
  errors: Signal[];
  /** Errors of members and of the past. They prove no failure, but may say why there is one. */
  details: Signal[];
}

export function signalsOf(status: JsonObject): Signals {
  const signals: Signals = { conditions: [], states: [], errors: [], details: [] };
  collect(status, ['status'], signals);
  return signals;
}

function collect(parent: JsonObject, at: FieldPath, signals: Signals): void {
  if (at.length > MAX_DEPTH) return;
  // A list's items are members or past runs. Only their conditions are sure to be of the present.
  const isOwn = at.length <= 2 && at.every((key) => typeof key === 'string');
  for (const [key, value] of Object.entries(parent)) {
    const path = [...at, key];
    const words = wordsOf(key);
    const field = { name: path.slice(1).join('.'), reason: '', path };
    const detail = DETAIL_KEY.test(words) && errorText(value);
    if (detail && detail.includes(' ')) signals.details.push({ ...field, value: '', message: detail });
    if (/\bconditions?$/.test(words)) signals.conditions.push(...conditionsIn(value, path));
    else if (isOwn && ERROR_KEY.test(words)) {
      const message = errorText(value);
      if (message) signals.errors.push({ ...field, value: '', message });
    } else if (HISTORY_KEY.test(words)) continue;
    else if (isObject(value)) collect(value, path, signals);
    else if (Array.isArray(value))
      value.slice(0, MAX_ITEMS).forEach((item, index) => collect(objectOf(item), [...path, index], signals));
    else if (typeof value === 'string') {
      const isState =
        STATE_KEY.test(words) ||
        (key === 'severity' && !isOwn) ||
        (at.length === 1 && STATE_VALUE.test(value) && !words.endsWith('name'));
      if (value && isState && (isOwn || saysFailure(value)))
        (isOwn ? signals.states : signals.details).push({ ...field, ...explanationIn(parent, key), value });
    } else if (
      at.length === 1 &&
      /^(?:ready|healthy|synced|available|readyToUse)$/.test(key) &&
      typeof value === 'boolean'
    )
      signals.conditions.push(conditionOf({ ...explanationIn(parent, key), type: 'Ready', status: value }, path));
  }
}

function explanationIn(parent: JsonObject, key: string): Pick<Signal, 'reason' | 'message'> {
  const text = (...keys: string[]): string => keys.map((each) => stringOf(parent[each])).find(Boolean) ?? '';
  return {
    reason: text(`${key}Reason`, 'reason'),
    message: text(`${key}Message`, 'message', 'errorMessage', 'error', 'description', 'details', 'msg'),
  };
}

function errorText(value: unknown): string | undefined {
  const first: unknown = Array.isArray(value) ? value[0] : value;
  const text = stringOf(isObject(first) ? (first.message ?? first.error ?? first.reason) : first);
  return text && !/^(?:none|<nil>|null|n\/a|0|false|no errors?)$/i.test(text) ? text : undefined;
}

/** Some operators append to the list, so of each type the last counts. Others keep a map by type, or one alone. */
function conditionsIn(value: unknown, path: FieldPath): ConditionSignal[] {
  const all =
    isObject(value) && stringOf(value.type)
      ? [conditionOf(value, path)]
      : Object.entries(Array.isArray(value) ? value.slice(-MAX_ITEMS) : objectOf(value)).map(([key, item]) =>
          conditionOf({ type: key, ...objectOf(item) }, [...path, Array.isArray(value) ? Number(key) : key]),
        );
  const byTime = all.sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
  return [...new Map(byTime.map((each) => [each.name, each])).values()];
}

function conditionOf(raw: JsonObject, path: FieldPath): ConditionSignal {
  const name = stringOf(raw.type) ?? '';
  // Argo CD lists only the conditions that hold, and gives them no status.
  const status = typeof raw.status === 'boolean' ? `${raw.status}` : (stringOf(raw.status) ?? 'true');
  const value = /^true$/i.test(status) ? 'True' : /^false$/i.test(status) || saysFailure(status) ? 'False' : 'Unknown';
  const reason = stringOf(raw.reason) ?? '';
  return {
    name,
    value,
    reason,
    message: [stringOf(raw.message), errorText(raw.errors)].filter(Boolean).join(': '),
    path,
    at: timeOf(raw.lastTransitionTime) ?? timeOf(raw.lastUpdateTime),
    polarity: polarityOf(name, value === 'True' ? '' : reason),
    observedGeneration: numberOf(raw.observedGeneration),
    isInformative: raw.severity === 'Info',
  };
}
