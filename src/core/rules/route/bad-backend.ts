import { fieldEvidence } from '../../analysis/evidence';
import { lookUp } from '../../analysis/look-up';
import { serviceIn } from '../../analysis/proxy-errors';
import { backendEvidence, isPortOf, routesOf } from '../../analysis/routes';
import { NO_REAL_BACKEND } from '../../kinds/ingress';
import type { Backend, RouteFacts } from '../../kinds/shared/route';
import type { Detection, DetectionDetails } from '../../model/detection';
import type { Message, ServiceFacts } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import { listed } from '../../util/format';
import { nearestName } from '../../util/nearest-name';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { complaints, fromMessage, isYoungerThan, nameOf, refusal, replaced } from './shared';

const NO_SERVICE = messagePattern([
  [
    'ingress-nginx',
    /for Service "\S{1,127}": no object matching key/,
    'Error obtaining Endpoints for Service "shop/till": no object matching key "shop/till" in local store',
  ],
  ['kubectl', /<error: (?:endpoints|services) "\S{1,63}" not found>/, '/ till:80 (<error: services "till" not found>)'],
  [
    'Traefik',
    /Cannot create service(?:: | error="|","error":")service not found/,
    'ERR Cannot create service error="service not found" serviceName=till',
  ],
  ['Traefik', /kubernetes service not found: /, 'ERR error="kubernetes service not found: shop/till"'],
  ['Traefik', /msg="Service not found for /, 'level=error msg="Service not found for shop/till"'],
  ['GKE', /could not find service "\S{1,127}"/, 'invalid ingress spec: could not find service "shop/till"'],
  [
    'AWS',
    /Failed build model due to .{0,200}Service "\S{1,63}" not found/,
    'Failed build model due to ingress: shop/web: Service "till" not found',
  ],
]);
const NO_PORT = messagePattern([
  [
    'AWS',
    /[Uu]nable to find (?:port [\w-]{1,15}|[\w-]{1,15} port) on service /,
    'unable to find port 81 on service a/b',
  ],
  ['GKE', /could not find port "[^"]{1,120}" in service /, 'could not find port "81" in service "shop/till"'],
  [
    'Traefik',
    /(?:Cannot create service: |(?:error|msg)(?:="|":"))service port not found/,
    'ERR Cannot create service error="service port not found"',
  ],
]);
/** One `kubectl apply` may create the route first. */
const APPLY_SECONDS = 10;
const USE_SERVICE_PORT = 'Give the backend the Service’s port or its name, and not its targetPort';

export const badBackend: Rule = {
  cause: 'route.bad-backend',
  about: {
    when: 'An Ingress, a Gateway API route or an OpenShift Route names a Service or a port that is not there, or its controller says that it cannot resolve a backend. Offers the nearest name or port.',
    notFor:
      'A backend with no weight, an Ingress that only redirects, a load balancer’s action, or any port of an ExternalName Service.',
  },
  replaces: ['object.unhealthy'],
  detect(world, request) {
    const found = routesOf(world).flatMap((facts): Detection[] => {
      const said = facts.ref.kind === 'Gateway' ? undefined : refusal(facts, /^ResolvedRefs\//);
      const faults = facts.route.backends.flatMap((backend): Detection[] => {
        const { ref, port } = backend;
        const service = world.service(ref);
        const isAbsent = !service && (lookUp(world, request, facts.ref, 'Service', ref.namespace) || !!backend.error);
        const fault = service ? wrongPort(world, facts, backend, service) : isAbsent && absent(world, facts, backend);
        if (!fault) return [];
        const evidence = [backendEvidence(facts, backend), ...(fault.evidence ?? []), ...(said ? [said] : [])];
        const variant = service ? `${ref.name}:${port}` : ref.name;
        return [{ subject: facts.ref, variant, severity: 'error', certainty: 'confirmed', ...fault, evidence }];
      });
      if (faults.length > 0 || !said) return faults;
      const title = said.text.includes('RefNotPermitted')
        ? 'Create a ReferenceGrant in the backend’s namespace, from this route’s kind and namespace'
        : 'Correct the name, namespace, kind or port of the backendRef';
      const summary = `${nameOf(facts)} cannot use a backend: ${said.text}`;
      const details = { brief: 'a backend is not resolved', summary, evidence: [said], fixes: [{ title }] };
      return [{ subject: facts.ref, severity: 'error', certainty: 'confirmed', ...details }];
    });
    return [
      ...found,
      ...complaints(world, NO_SERVICE, found).flatMap((message) => saidAbsent(world, message)),
      ...complaints(world, NO_PORT, found).map((message) => ({
        ...fromMessage(message),
        brief: 'a route names a port that its Service lacks',
        summary: 'An Ingress or a route names a port that its Service does not have.',
        fixes: [{ title: USE_SERVICE_PORT }],
      })),
    ];
  },
};

function absent(world: World, facts: RouteFacts, { ref, path, rule }: Backend): DetectionDetails {
  const { name, namespace } = ref;
  const names = world.services.flatMap((each) => (each.ref.namespace === namespace ? each.ref.name : []));
  const near =
    nearestName(name, names) ?? names.find((each) => name.startsWith(`${each}-`) || each.startsWith(`${name}-`));
  const meant = near ? world.service({ ...ref, name: near }) : world.services.find((each) => each.ref.name === name);
  const hint = near ? `; the nearest name is "${near}"` : meant ? `; namespace ${meant.ref.namespace} has one` : '';
  return {
    severity: !meant && isYoungerThan(world, facts, APPLY_SECONDS) ? 'info' : 'error',
    brief: `no Service ${name}`,
    summary: `${nameOf(facts)} sends ${rule || 'requests'} to the Service "${name}", which does not exist${hint}.`,
    evidence: meant ? [fieldEvidence(meant, ['metadata', 'name'], `Service ${meant.ref.name} exists`)] : [],
    reliesOn: [ref],
    fixes: [
      near
        ? { title: `Send it to the Service ${near}`, actions: replaced(world, facts, path, name, near) }
        : { title: `Create the Service ${name}${namespace ? ` in ${namespace}` : ''}, or correct the backend’s name` },
    ],
  };
}

function wrongPort(world: World, facts: RouteFacts, backend: Backend, service: ServiceFacts): DetectionDetails | false {
  const { port, portPath, rule } = backend;
  const { ports, externalName, ref } = service;
  if (!port || externalName || ports.length === 0 || ports.some((each) => isPortOf(backend, each))) return false;
  const isNumber = /^\d+$/.test(port);
  // A table shows neither the names of ports nor their targets.
  if (!isNumber && service.isPartial && ports.every(({ targetPort }) => !targetPort)) return false;
  const target = ports.find(({ targetPort }) => targetPort === port);
  const right = target ?? (ports.length === 1 ? ports[0] : undefined);
  const offered = listed(ports.map((each) => `${each.port}${each.name ? ` (${each.name})` : ''}`));
  const value = isNumber ? right?.port : right?.name;
  const actions =
    value && portPath ? replaced(world, facts, portPath, isNumber ? Number(port) : port, value) : undefined;
  // Unlike the others, ingress-nginx also takes a targetPort.
  const mayWork = !!target && facts.ref.kind === 'Ingress' && /nginx/.test(facts.route.className ?? '');
  return {
    severity: mayWork ? 'info' : 'error',
    brief: `Service ${ref.name} has no port ${port}`,
    summary: `${nameOf(facts)} sends ${rule || 'requests'} to port ${port} of Service ${ref.name}, which has only ${offered}${target ? `; ${port} is its targetPort` : ''}.`,
    evidence: [fieldEvidence(service, ['spec', 'ports'], `Service ${ref.name} has ${offered}`)],
    fixes: [right ? { title: `Send it to port ${value ?? right.port}`, actions } : { title: USE_SERVICE_PORT }],
  };
}

function saidAbsent(world: World, message: Message): Detection[] {
  const service = serviceIn(message.text);
  if (!service || NO_REAL_BACKEND.test(message.text) || world.service(service)) return [];
  const { name } = service;
  return [
    {
      ...fromMessage(message),
      variant: name,
      brief: `no Service ${name}`,
      summary: `An Ingress or a route names the Service "${name}", which does not exist.`,
      fixes: [{ title: `Create the Service ${name} in the route’s namespace, or correct the backend’s name` }],
    },
  ];
}
