// The hops before the pods: the route, the name, the Service, its port, its endpoints and the policies.
import { NETWORK_POLICIES } from '../../kinds/network-policy';
import type { PodFacts } from '../../model/facts';
import { fullName, slashName, type ObjectRef } from '../../model/ref';
import { counted, listed } from '../../util/format';
import { podsBehind } from '../../world/address';
import type { World } from '../../world/world';
import { denying } from '../network-policies';
import { read, tested, untested, type Check, type Fault } from './checks';
import type { RequestPath } from './layout';
import type { PathResults } from './results';

const NEEDS_POD = 'only a pod can test this: name one to trace from';

export function routeChecks({ route, service, port }: RequestPath): Check[] {
  if (!route) return [];
  const { facts, backend } = route;
  const name = `${facts.ref.kind} ${facts.ref.name}`;
  const sends = `sends ${backend.rule || 'requests'} to ${backend.ref.name}${backend.port ? `:${backend.port}` : ''}`;
  const failed = (cause: 'route.bad-backend' | 'route.not-accepted', why: string, title: string): Check[] => [
    read('route', name, `${sends}, ${why}`, {
      cause,
      subject: facts.ref,
      summary: `${name} ${sends}, ${why}.`,
      fix: { title },
      named: { causes: [cause], cites: facts.ref },
    }),
  ];
  if (!service) return failed('route.bad-backend', 'which does not exist', 'Correct the name, or create the Service');
  if (!port && !service.externalName)
    return failed('route.bad-backend', 'which has no such port', 'Give the backend a port of the Service');
  const refusal = facts.route.refusals.find(({ name }) => name === 'Accepted' || name === 'Admitted');
  if (refusal) return failed('route.not-accepted', `but is refused (${refusal.reason})`, 'Read the route’s status');
  return [
    untested(
      'route',
      name,
      `${sends}. ${facts.route.isTaken ? 'No request went through its controller' : 'No controller has given it an address'}`,
    ),
  ];
}

export function dnsChecks(
  { host, service, serviceRef }: RequestPath,
  { dns }: PathResults,
  caller?: PodFacts,
): Check[] {
  if (!host || (serviceRef && !service)) return [];
  const { clusterIps = [], externalName } = service ?? {};
  if (!dns || !caller) return [untested('dns', host, dns?.detail ?? NEEDS_POD)];
  const isAstray = clusterIps.length > 0 && dns.addresses?.every((ip) => !clusterIps.includes(ip));
  if (dns.type === 'unknown' || (dns.type === 'ok' && !isAstray)) return [tested('dns', host, dns)];
  const isForeign = externalName && dns.type === 'failed';
  const detail = isAstray ? `${dns.detail}, and not to the Service’s ${clusterIps[0]}` : dns.detail;
  const fault: Fault = {
    cause: 'network.dns',
    subject: (isForeign && serviceRef) || caller.ref,
    summary: `In pod ${caller.ref.name}, ${host}${isForeign ? `, an alias of ${externalName},` : ''} ${detail}.`,
    fix: {
      title: isForeign
        ? 'Correct the Service’s externalName'
        : 'Check the pod’s dnsPolicy and dnsConfig, and that it may reach the cluster’s DNS on port 53',
    },
    // A headless Service has a record only while it has a ready pod.
    isSymptom: clusterIps.length === 0,
  };
  return [tested('dns', host, { ...dns, detail }, fault)];
}

export function serviceChecks(path: RequestPath, { service: outcome, targets }: PathResults): Check[] {
  const { serviceRef: ref, service, route } = path;
  if (!ref) return [];
  if (!service) {
    const fault: Fault = {
      cause: 'service.missing',
      subject: ref,
      summary: `There is no ${fullName(ref)}, so the name ${path.host} does not resolve.`,
      fix: { title: 'Correct the name or its namespace, or create the Service' },
      isSymptom: !!route,
    };
    return [read(route ? 'service' : 'dns', path.host ?? ref.name, 'no Service has this name', fault)];
  }
  const [ip] = service.clusterIps;
  if (service.externalName)
    return [untested('service', ref.name, `an alias of ${service.externalName}, which is not contacted`)];
  if (!ip) return [read('service', ref.name, 'headless: callers connect to the pods themselves')];
  const name = `${ref.name} ${ip}`;
  if (!outcome || outcome.type === 'unknown') return [untested('service', name, outcome?.detail ?? NEEDS_POD)];
  const arePodsReached = targets.length > 0 && targets.every(({ tcp }) => tcp?.type === 'ok');
  const fault: Fault = {
    cause: 'network.service-proxy-down',
    subject: ref,
    certainty: arePodsReached ? 'likely' : 'possible',
    summary: `At the address of Service ${path.name}, ${outcome.detail}${arePodsReached ? ', though its pods answer at their own' : ''}.`,
    fix: { title: 'Check kube-proxy, or what takes its place, on the caller’s node' },
    toSettle: 'Trace from a pod on another node. A Service that has just changed needs some seconds.',
    isSymptom: true,
  };
  return [tested('service', name, outcome, outcome.type === 'ok' ? undefined : fault)];
}

export function portChecks(path: RequestPath, { targets }: PathResults): Check[] {
  const { service, port, asked } = path;
  if (!service || service.externalName) return [];
  const failed = (name: string, detail: string, title: string, more?: Partial<Fault>): Check =>
    read('port', name, detail, {
      cause: 'service.port-mismatch',
      subject: service.ref,
      summary: `Service ${service.ref.name} ${detail}.`,
      fix: { title },
      ...more,
    });
  if (!port) {
    const offered = listed(service.ports.map((each) => `${each.port}/${each.protocol}`)) || 'none';
    return [
      failed(`${asked}`, `has no TCP port ${asked}; it has ${offered}`, 'Call a port that it has', {
        isSymptom: !!path.route,
      }),
    ];
  }
  const sends = port.targetPort ?? port.port;
  const name = `${port.port} → ${sends}`;
  const isAstray = ({ target, tcp, other, inside }: (typeof targets)[number]): boolean =>
    target.port ? tcp?.type === 'refused' && other?.type === 'ok' && inside?.type !== 'ok' : !!target.pod;
  const [first] = targets;
  if (!first || !targets.every(isAstray)) return [read('port', name, `sends to port ${sends} of its pods`)];
  const { otherPort, isOtherDeclared } = first.target;
  // A probe may have a port of its own, which answers while the program's is closed.
  const certainty = isOtherDeclared || !first.target.port ? 'confirmed' : 'possible';
  const index = service.ports.indexOf(port);
  const check = failed(
    name,
    `sends port ${port.port} to ${sends}, ${first.target.port ? `which its pods refuse; they answer on ${otherPort}` : 'and its pods have no port of that name'}`,
    index < 0 ? `Call port ${otherPort}: a headless Service passes no port on` : `Name a container port "${sends}"`,
    otherPort && index >= 0 ? { certainty, retarget: { service, index, port: otherPort } } : { certainty },
  );
  return [{ ...check, testedFrom: first.tcp?.from ?? null }];
}

export function endpointChecks(world: World, { service, port, targets }: RequestPath): Check[] {
  if (!service || service.externalName || !port) return [];
  const { ref, selector = {} } = service;
  const pods = podsBehind(world, ref).filter(({ deletedAt }) => deletedAt === undefined);
  const ready = targets.filter(({ isReady }) => isReady).length;
  const name = `${ready} of ${Math.max(pods.length, ready)} ready`;
  if (ready > 0) return [read('endpoints', name, `${counted(ready, 'endpoint')} can get traffic`)];
  if (!world.covers('Pod', ref.namespace) || (!world.covers('EndpointSlice', ref.namespace) && pods.length === 0))
    return [untested('endpoints', 'not known', 'they could not be listed')];
  const labels = Object.entries(selector).map(([key, value]) => `${key}=${value}`);
  const [pod] = pods;
  const detail = pod
    ? pods.some((each) => each.ready)
      ? 'its EndpointSlices list none of its ready pods'
      : 'none of its pods is ready'
    : labels.length > 0
      ? `no pod has the labels ${labels.join(',')}`
      : 'it has no selector, and no endpoints of its own';
  const behind: ObjectRef | undefined = pod && world.rolloutOf(pod.ref);
  return [
    read('endpoints', name, detail, {
      cause: 'service.no-endpoints',
      subject: ref,
      summary: `Service ${ref.name} has no ready endpoint: ${detail}.`,
      fix: { title: behind ? `Diagnose ${slashName(behind)}` : 'Start its workload, or correct its selector' },
      isSymptom: true,
      named: { causes: ['service.selector-mismatch'], cites: ref },
    }),
  ];
}

export function policyChecks(world: World, { targets }: PathResults, caller?: PodFacts): Check[] {
  const served = targets.filter(({ target }) => target.pod && target.port);
  const namespace = served[0]?.target.pod?.ref.namespace;
  if (!namespace) return [];
  const namespaces = [...new Set([namespace, caller?.ref.namespace ?? namespace])];
  if (!namespaces.every((each) => world.covers('NetworkPolicy', each)))
    return [untested('policies', 'not known', 'NetworkPolicies could not be listed')];
  const count = namespaces.flatMap((each) => world.summaries(NETWORK_POLICIES, each)).length;
  const verdicts = served.map(({ target: { pod, port }, tcp, inside }) => ({
    tcp,
    inside,
    port,
    policies: [
      ...(pod && pod !== caller ? denying(world, { direction: 'Ingress', pod, peer: caller, port }) : []),
      ...(caller && pod !== caller ? denying(world, { direction: 'Egress', pod: caller, peer: pod, port }) : []),
    ],
  }));
  const denied = verdicts.filter(({ policies }) => policies.length > 0);
  const blocked = denied.find(({ tcp }) => !caller || tcp?.type !== 'ok');
  const { policies = [], port, tcp, inside } = blocked ?? denied[0] ?? {};
  const [policy] = policies;
  if (!policy) {
    if (count === 0) return [read('policies', 'none', 'no NetworkPolicy applies')];
    return [
      caller
        ? read('policies', `${count} read`, 'none denies it')
        : untested('policies', `${count} read`, `whom they let in depends on the caller, so ${NEEDS_POD}`),
    ];
  }
  const name = listed([...new Set(policies.map(({ ref }) => ref.name))]);
  if (!blocked) return [read('policies', name, 'would deny it, but the connection got through, so it is not enforced')];
  // Some network plugins reject, and a closed port looks the same.
  const isProven = !!caller && tcp?.type === 'dropped';
  const detail = `no rule allows ${caller ? `pod ${caller.ref.name}` : 'any pod'} to reach port ${port}`;
  const check = read('policies', name, detail, {
    cause: 'network.policy-blocks',
    subject: policy.ref,
    certainty: isProven ? 'confirmed' : 'likely',
    summary: `NetworkPolicy ${name} isolates this path, and ${detail}.`,
    fix: { title: `Add a rule that allows it to port ${port}` },
    toSettle: caller ? undefined : 'Trace from the caller’s pod, since not every network plugin enforces policies.',
    isSymptom: !isProven && tcp?.type === 'refused' && !(caller && inside?.type === 'ok'),
  });
  return [{ ...check, testedFrom: isProven ? (tcp.from ?? null) : null }];
}
