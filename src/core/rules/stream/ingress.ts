// The Ingress of this cluster through which a route reaches the API server.
import { lookUp } from '../../analysis/look-up';
import { frontOf } from '../../analysis/streams/front';
import { annotationsOf, INGRESS_CLASSES, INGRESSES, type IngressFacts } from '../../kinds/ingress';
import type { RequestEvidence } from '../../model/detection';
import type { Fix } from '../../model/finding';
import { CLUSTER } from '../../model/ref';
import type { Route } from '../../model/stream';
import { fieldsOf, itemsOf } from '../../model/wire';
import { stringOf } from '../../util/json';
import type { World } from '../../world/world';

interface Controller {
  /** As its IngressClass has it. */
  name: string;
  prefix: string;
  /** The API server ends a watch within an hour by itself. */
  hour: string;
}

const CONTROLLERS: readonly Controller[] = [
  { name: 'k8s.io/ingress-nginx', prefix: 'nginx.ingress.kubernetes.io/', hour: '3600' },
  { name: 'nginx.org/ingress-controller', prefix: 'nginx.org/', hour: '3600s' },
];
const UNIT_SECONDS: Partial<Record<string, number>> = { m: 60, h: 3600, d: 86_400 };

/** Only where nginx answers, under a name that an Ingress serves, and that Ingress may be what cuts after `cutMs`. */
export function raiseIngressTimeouts(
  world: World,
  request: RequestEvidence,
  route: Route | undefined,
  cutMs: number,
): Fix[] {
  const [, host, path = ''] = /^https?:\/\/([^/:[]+)(?::\d+)?(\/.*)?$/.exec(route?.server ?? '') ?? [];
  if (!host || /^[\d.]+$/.test(host) || !frontOf(route).products.some((name) => name.endsWith('nginx'))) return [];
  for (const kind of ['Ingress', 'IngressClass']) lookUp(world, request, CLUSTER, kind);
  const ingress = serving(world, host, `${path}/api/`);
  const controller = ingress && controllerOf(world, ingress);
  if (!ingress || !controller) return [];
  const { prefix, hour } = controller;
  const present = annotationsOf(ingress.fields);
  const setting = (key: string): number => secondsIn(present[prefix + key]);
  // nginx reads no annotation for TLS that it only passes on, and a longer timeout is not the one that cuts.
  if (present[`${prefix}ssl-passthrough`] === 'true' || setting('proxy-read-timeout') > (cutMs / 1000) * 1.2 + 1)
    return [];
  const short = ['proxy-read-timeout', 'proxy-send-timeout'].filter((key) => setting(key) < secondsIn(hour));
  if (short.length === 0) return [];
  const { ref } = ingress;
  return [
    {
      title: `Raise the proxy timeouts of Ingress ${ref.name} to an hour`,
      detail: `It serves ${host}, from namespace ${ref.namespace}. Its controller reloads nginx, and new connections get the new timeouts.`,
      actions: [
        { type: 'annotate', target: ref, annotations: Object.fromEntries(short.map((key) => [prefix + key, hour])) },
      ],
    },
  ];
}

/** An exact host wins over a wildcard, and then the longest path. A tie names none. */
function serving(world: World, host: string, path: string): IngressFacts | undefined {
  const wildcard = host.replace(/^[^.]+/, '*');
  const [best, ...others] = world
    .summariesAnywhere(INGRESSES)
    .flatMap((ingress) =>
      itemsOf(fieldsOf(ingress.fields.spec).rules)
        .filter((rule) => rule.host === host || rule.host === wildcard)
        .flatMap((rule) =>
          itemsOf(fieldsOf(rule.http).paths).flatMap((entry) => {
            const prefix = `${stringOf(entry.path) ?? ''}/`.replace(/\/+$/, '/');
            const isMatch = entry.pathType !== 'Exact' && path.startsWith(prefix);
            return isMatch ? { ingress, isExact: Number(rule.host === host), length: prefix.length } : [];
          }),
        ),
    )
    .sort((a, b) => b.isExact - a.isExact || b.length - a.length);
  const isTied = others.some(
    ({ ingress, isExact, length }) => ingress !== best?.ingress && isExact === best?.isExact && length === best.length,
  );
  return isTied ? undefined : best?.ingress;
}

/** By its class, or else by the annotations that it already has. */
function controllerOf(world: World, ingress: IngressFacts): Controller | undefined {
  const annotations = annotationsOf(ingress.fields);
  const named = fieldsOf(ingress.fields.spec).ingressClassName ?? annotations['kubernetes.io/ingress.class'];
  const ofClass = world
    .summaries(INGRESS_CLASSES)
    .find((each) =>
      named
        ? each.ref.name === named
        : annotationsOf(each.fields)['ingressclass.kubernetes.io/is-default-class'] === 'true',
    );
  if (ofClass) return CONTROLLERS.find(({ name }) => name === fieldsOf(ofClass.fields.spec).controller);
  const used = CONTROLLERS.filter(({ prefix }) => Object.keys(annotations).some((key) => key.startsWith(prefix)));
  return used.length === 1 ? used[0] : undefined;
}

/** 0 if it is not set. */
function secondsIn(value: unknown): number {
  const [, count = 0, unit = ''] = /^(\d+)([smhd]?)$/.exec(stringOf(value) ?? '') ?? [];
  return Number(count) * (UNIT_SECONDS[unit] ?? 1);
}
