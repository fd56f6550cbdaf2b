// The Gateway API's kinds, and OpenShift's Route, which came before them.
import type { FieldPath } from '../model/origin';
import { isObject, numberOf, objectOf, objectsOf, scalarOf, stringOf, type JsonObject } from '../util/json';
import { signalsOf } from './conventions/signals';
import type { KindDefinition } from './definition';
import { summarizeByConventions } from './generic';
import { namedRef } from './shared/metadata';
import { matchOf, withRoute, type Backend, type Named, type Route, type RouteFacts } from './shared/route';
import { rowFields } from './text/generic';

const GROUP = 'gateway.networking.k8s.io';

export const HTTP_ROUTES = routeKind('HTTPRoute', GROUP, readRoute);
export const GRPC_ROUTES = routeKind('GRPCRoute', GROUP, readRoute);

export const GATEWAYS: KindDefinition<RouteFacts> = {
  ...routeKind('Gateway', GROUP, (spec, namespace) => ({
    className: stringOf(spec.gatewayClassName),
    secrets: each(spec.listeners).flatMap(({ tls }, index) =>
      each(objectOf(tls).certificateRefs).flatMap((reference, place) =>
        named(reference, 'Secret', namespace, ['spec', 'listeners', index, 'tls', 'certificateRefs', place]),
      ),
    ),
  })),
  shortName: 'gtw',
  follows: HTTP_ROUTES.kind,
  tables: [
    {
      columns: ['CLASS', 'ADDRESS', 'PROGRAMMED'],
      fields: (cells) => ({ ...rowFields(cells), spec: { gatewayClassName: cells.CLASS } }),
    },
  ],
};

export const OPENSHIFT_ROUTES = routeKind('Route', 'route.openshift.io', (spec, namespace) => ({
  // Its port is the pods', which the Service need not have.
  backends: backend(objectOf(spec.to), namespace, ['spec', 'to'], {
    rule: stringOf(spec.host) ?? '',
    matches: [matchOf(spec.host, spec.path, 'Prefix')],
  }),
}));

function routeKind(
  kind: string,
  group: string,
  read: (spec: JsonObject, namespace?: string) => Partial<Route>,
): KindDefinition<RouteFacts> {
  return {
    kind,
    group,
    plural: `${kind.toLowerCase()}s`,
    namespaced: true,
    load: 'add-on',
    summarize(raw, identity, kindOf) {
      const { generation, uid, creationTimestamp } = objectOf(raw.metadata);
      const { conditions } = signalsOf(objectOf(raw.status));
      const isStored = isObject(raw.status) || !!(uid ?? creationTimestamp);
      return withRoute(summarizeByConventions(raw, identity, kindOf), {
        ...read(objectOf(raw.spec), identity.ref.namespace),
        isTaken: isStored ? conditions.some(({ value }) => value !== 'Unknown') : undefined,
        refusals: conditions.filter(
          ({ value, observedGeneration }) =>
            value === 'False' && (observedGeneration ?? Infinity) >= (numberOf(generation) ?? 0),
        ),
      });
    },
  };
}

function readRoute(spec: JsonObject, namespace?: string): Partial<Route> {
  const hosts: unknown[] = [spec.hostnames].flat();
  const host = stringOf(hosts[0]) ?? '';
  return {
    parents: each(spec.parentRefs).flatMap((reference, index) =>
      named(reference, 'Gateway', namespace, ['spec', 'parentRefs', index]),
    ),
    backends: each(spec.rules).flatMap(({ backendRefs, matches }, index) => {
      const rule = host + (stringOf(objectOf(each(matches)[0]?.path).value) ?? '');
      const plain = (each(matches).length > 0 ? each(matches) : [{}]).filter(
        (match) => !match.headers && !match.queryParams,
      );
      const taken = plain
        .map(({ path }) => objectOf(path))
        .flatMap(({ value, type = 'PathPrefix' }) => hosts.map((name) => matchOf(name, value, type)));
      return each(backendRefs).flatMap((reference, place) =>
        backend(reference, namespace, ['spec', 'rules', index, 'backendRefs', place], { rule, matches: taken }),
      );
    }),
  };
}

function backend(
  reference: JsonObject,
  namespace: string | undefined,
  path: FieldPath,
  rule: Pick<Backend, 'rule' | 'matches'>,
): Backend[] {
  const port = { port: scalarOf(reference.port), portPath: [...path, 'port'] };
  const found = reference.weight === 0 ? [] : named(reference, 'Service', namespace, path);
  return found.map((service) => ({ ...service, ...port, ...rule }));
}

/** Nothing if it is of another kind than the one that the field defaults to. */
function named(reference: JsonObject, kind: string, namespace: string | undefined, path: FieldPath): Named[] {
  const isOfKind = (reference.kind ?? kind) === kind && ['', 'core', GROUP].includes(stringOf(reference.group) ?? '');
  const ref = isOfKind && namedRef(kind, reference.name, reference.namespace ?? namespace);
  return ref ? [{ ref, path: [...path, 'name'] }] : [];
}

/** `describe` prints a list of one as it prints an object. */
function each(value: unknown): JsonObject[] {
  return isObject(value) ? [value] : objectsOf(value);
}
