import type { V1Ingress, V1IngressBackend, V1IngressClass } from '@kubernetes/client-node';
import type { OtherFacts } from '../model/facts';
import type { FieldPath } from '../model/origin';
import { fieldsOf, itemsOf, type Wire } from '../model/wire';
import { scalarOf, stringOf, type JsonObject } from '../util/json';
import type { KindDefinition } from './definition';
import { keepWhole, namedRef, type Identity } from './shared/metadata';
import { matchOf, withRoute, type Backend, type RouteFacts, type RouteMatch } from './shared/route';
import type { Description } from './text/description';
import { given } from './text/values';

export type IngressFacts = RouteFacts<V1Ingress>;

export const INGRESSES: KindDefinition<IngressFacts> = {
  kind: 'Ingress',
  group: 'networking.k8s.io',
  plural: 'ingresses',
  shortName: 'ing',
  namespaced: true,
  load: 'watched',
  summarize: summarizeIngress,
  tables: [
    {
      columns: ['HOSTS', 'ADDRESS', 'PORTS'],
      // With its spaces collapsed, a row that has no address has a port there.
      fields: ({ CLASS, ADDRESS }) => ({
        spec: { ingressClassName: given(CLASS) },
        status: statusOf(ADDRESS?.replace(/^80,$/, '')),
      }),
    },
  ],
  description: { tells: /^(?:Default backend|Ingress Class)$/, fields: describedIngress },
};

export type IngressClassFacts = OtherFacts<V1IngressClass>;

export const INGRESS_CLASSES: KindDefinition<IngressClassFacts> = {
  kind: 'IngressClass',
  group: 'networking.k8s.io',
  plural: 'ingressclasses',
  namespaced: false,
  load: 'on-demand',
  summarize: keepWhole,
  tables: [{ columns: ['CONTROLLER', 'PARAMETERS'], fields: (cells) => ({ spec: { controller: cells.CONTROLLER } }) }],
};

/** The controller answers by itself, or sends this Ingress no share of the traffic. */
const NEEDS_NO_BACKEND =
  /\/(?:(?:permanent|temporal)-redirect=|redirect-to=|canary-weight=0$|\w+-snippet=.*\breturn \d)/s;
/** kubectl prints a default backend that few clusters have, and load balancers' actions pose as Services. */
export const NO_REAL_BACKEND = /default-http-backend|use-annotation/;
const DESCRIBED_BACKEND = /^\s*(?:Default backend:|(\/\S*))?\s*([a-z][a-z\d-]*):([a-z\d-]+) +\((<error: [^>]*>)?/;

/** Before v1 a backend had the first two. Only `describe` gives `error`. */
type IngressBackend = Wire<V1IngressBackend & { serviceName: string; servicePort: string; error: string }>;

function summarizeIngress(raw: Wire<V1Ingress>, identity: Identity): IngressFacts {
  const { namespace } = identity.ref;
  const spec = fieldsOf(raw.spec);
  const backend = (fields: IngressBackend | undefined, at: FieldPath, match: RouteMatch): Backend[] => {
    const { service, serviceName, servicePort, error } = fieldsOf(fields);
    const ref = namedRef('Service', fieldsOf(service).name ?? serviceName, namespace);
    const { name, number } = fieldsOf(fieldsOf(service).port);
    const port = scalarOf(number ?? name ?? servicePort);
    if (!ref || NO_REAL_BACKEND.test(`${ref.name}:${port}`)) return [];
    const portPath = [...at, 'service', 'port', name ? 'name' : 'number'];
    const rule = (match.host ?? '') + (match.path ?? '');
    return [{ ref, path: [...at, 'service', 'name'], port, portPath, rule, matches: [match], error: stringOf(error) }];
  };
  const backends = itemsOf(spec.rules).flatMap(({ host, http }, index) =>
    itemsOf(fieldsOf(http).paths).flatMap((entry, place) =>
      backend(entry.backend, backendPath(index, place), matchOf(host, entry.path, entry.pathType)),
    ),
  );
  const annotations = Object.entries(annotationsOf(raw));
  const needsNone = annotations.some(([key, value]) => NEEDS_NO_BACKEND.test(`${key}=${scalarOf(value)}`));
  return withRoute(keepWhole<V1Ingress>(raw, identity), {
    backends: needsNone
      ? []
      : [...backends, ...backend(spec.defaultBackend, ['spec', 'defaultBackend'], { type: 'other' })],
    secrets: itemsOf(spec.tls).flatMap(({ secretName }, index) => {
      const ref = namedRef('Secret', secretName, namespace);
      return ref ? { ref, path: ['spec', 'tls', index, 'secretName'] } : [];
    }),
    className: stringOf(spec.ingressClassName),
    isTaken: raw.status && itemsOf(fieldsOf(fieldsOf(raw.status).loadBalancer).ingress).length > 0,
  });
}

export function annotationsOf({ metadata }: Wire<Pick<V1Ingress, 'metadata'>>): JsonObject {
  return fieldsOf(fieldsOf(metadata).annotations);
}

function backendPath(rule: number, place: number): FieldPath {
  return ['spec', 'rules', rule, 'http', 'paths', place, 'backend'];
}

function statusOf(address: string | undefined): JsonObject {
  return { loadBalancer: { ingress: address ? [{ hostname: address }] : [] } };
}

function describedIngress(description: Description): JsonObject {
  const rules: JsonObject[] = [];
  const tls: JsonObject[] = [];
  let host: string | undefined;
  for (const entry of description.entries) {
    const { text } = entry.line;
    const [, path, name, port, error] = DESCRIBED_BACKEND.exec(text) ?? [];
    const [, secretName] = /^\s*(\S+) terminates\b/.exec(text) ?? [];
    host = /^\s*([a-z\d*][\w.*-]*)\s*$/.exec(text)?.[1] ?? host;
    if (name) {
      description.place(backendPath(rules.length, 0), entry);
      rules.push({ host, http: { paths: [{ path, backend: { serviceName: name, servicePort: port, error } }] } });
    } else if (secretName) description.place(['spec', 'tls', tls.push({ secretName }) - 1], entry);
  }
  // The shared reader keeps only annotations whose value is one word.
  const annotations = description.entries.flatMap(({ key, value }) => {
    const [, first = key, rest = value] = (key === 'Annotations' && /^(\S+): (.*)/.exec(value)) || [];
    return first?.includes('/') ? [[first, rest]] : [];
  });
  return {
    metadata: { annotations: Object.fromEntries(annotations) as JsonObject },
    spec: { ingressClassName: description.value('Ingress Class', ['spec', 'ingressClassName']), rules, tls },
    status: description.entry('Address') && statusOf(description.value('Address')),
  };
}
