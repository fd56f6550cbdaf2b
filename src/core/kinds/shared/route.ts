// What an Ingress, a Gateway API route, a Gateway and an OpenShift Route have in common.
import type { OtherFacts } from '../../model/facts';
import type { FieldPath } from '../../model/origin';
import { distinctRefs, type ObjectRef } from '../../model/ref';
import { stringOf } from '../../util/json';
import type { ConditionSignal } from '../conventions/signals';

/** An object that a route names. `path` leads to the name. */
export interface Named {
  ref: ObjectRef;
  path: FieldPath;
}

/** The requests that a rule takes. `other` is a syntax of the controller's own. */
export interface RouteMatch {
  host?: string;
  path?: string;
  type: 'exact' | 'prefix' | 'other';
}

export interface Backend extends Named {
  /** A number, or the name of one of the Service's ports. */
  port?: string;
  portPath?: FieldPath;
  /** The host and path that lead to it. */
  rule: string;
  /** Leaves out those that need a header or a query. */
  matches: readonly RouteMatch[];
  /** What `describe` printed in place of its endpoints. */
  error?: string;
}

export interface Route {
  /** The Services that get a share of its traffic. */
  backends: readonly Backend[];
  /** The Secrets that hold its certificates. */
  secrets: readonly Named[];
  /** Its Gateways. */
  parents: readonly Named[];
  className?: string;
  /** A controller has given it an address or a verdict. Undefined for a manifest. */
  isTaken?: boolean;
  /** Its false conditions, of its present spec. */
  refusals: readonly ConditionSignal[];
}

export type RouteFacts<Whole = object> = OtherFacts<Whole> & { route: Route };

export function matchOf(host: unknown, path: unknown, type: unknown): RouteMatch {
  const isPrefix = type === 'Prefix' || type === 'PathPrefix';
  return {
    host: stringOf(host),
    path: stringOf(path),
    type: type === 'Exact' ? 'exact' : isPrefix ? 'prefix' : 'other',
  };
}

export function withRoute<Whole>(facts: OtherFacts<Whole>, parts: Partial<Route>): RouteFacts<Whole> {
  const route = { backends: [], secrets: [], parents: [], refusals: [], ...parts };
  const uses = distinctRefs([...route.backends, ...route.secrets, ...route.parents].map(({ ref }) => ref));
  return { ...facts, uses, route };
}
