import { fieldEvidence, quote } from '../../analysis/evidence';
import { lookUp } from '../../analysis/look-up';
import { healthEvidence } from '../../analysis/object-health';
import { routesOf } from '../../analysis/routes';
import { annotationsOf, INGRESS_CLASSES } from '../../kinds/ingress';
import type { RouteFacts } from '../../kinds/shared/route';
import type { Detection, DetectionDetails, RequestEvidence } from '../../model/detection';
import { fieldsOf } from '../../model/wire';
import { messagePattern } from '../../patterns/message-pattern';
import { listed } from '../../util/format';
import { nearestName } from '../../util/nearest-name';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { complaints, fromMessage, isYoungerThan, nameOf, refusal, replaced } from './shared';

const IGNORED = messagePattern([
  [
    'ingress-nginx',
    /Ignoring ingress because of error while validating ingress class/,
    '"Ignoring ingress because of error while validating ingress class" ingress="shop/web"',
  ],
  ['AWS', /invalid ingress class: /, 'invalid ingress class: IngressClass.networking.k8s.io "alb" not found'],
  ['NGINX Ingress', /All hosts are taken by other resources/, 'All hosts are taken by other resources'],
]);
/** Other controllers, such as Traefik and GKE's, take an Ingress that has no class. */
const NEEDS_CLASS = /ingress-nginx|nginx\.org|ingress\.k8s\.aws/;
const CONTROLLER_SECONDS = 120;
const ADDRESS_SECONDS = 600;
const SET_CLASS = 'Set spec.ingressClassName to a class that kubectl get ingressclass lists';
const NEXT_STEPS: readonly (readonly [reason: RegExp, title: string])[] = [
  [/NotAllowedByListeners/, 'Let the Gateway’s listener take routes of this namespace and kind, in its allowedRoutes'],
  [/NoMatchingListenerHostname/, 'Give the route a hostname that one of the Gateway’s listeners covers'],
  [/NoMatchingParent/, 'Correct the sectionName or port in parentRefs to those of a listener'],
  [/HostAlreadyClaimed/, 'Use another host, or remove the older route that holds this one'],
];

export const notAccepted: Rule = {
  cause: 'route.not-accepted',
  about: {
    when: 'An Ingress has no address, and names a class that does not exist or lacks one that its controller needs; a route’s Gateway does not exist; a route or a Gateway is refused, with the reason; or no controller has taken a Gateway for 2 minutes.',
    notFor: 'An Ingress that only has no address, since some controllers publish none.',
  },
  replaces: ['object.unhealthy'],
  detect(world, request) {
    const found = routesOf(world).flatMap((facts): Detection[] => {
      const fault =
        facts.ref.kind === 'Ingress'
          ? classless(world, request, facts)
          : (refused(facts) ?? orphaned(world, request, facts) ?? unclaimed(world, facts));
      return fault ? [{ subject: facts.ref, severity: 'error', certainty: 'confirmed', evidence: [], ...fault }] : [];
    });
    const said = complaints(world, IGNORED, found).map((message): Detection => {
      // Where there are two controllers, each says this of the other's.
      const mayBeOthers = /is not equal to the expected|no object matching key/.test(message.text);
      return {
        ...fromMessage(message),
        ...(mayBeOthers && { severity: (message.section?.lines ?? 0) > 5 ? 'info' : 'warning', certainty: 'possible' }),
        brief: 'the controller ignores an Ingress',
        summary: `The controller does not take an Ingress: ${quote(message.text.replace(/^.*\berror=/, ''))}`,
        fixes: [
          { title: message.text.includes('hosts are taken') ? 'Use a host that no other Ingress has' : SET_CLASS },
        ],
      };
    });
    return [...found, ...said];
  },
};

function classless(world: World, request: RequestEvidence, facts: RouteFacts): DetectionDetails | undefined {
  const { className, isTaken } = facts.route;
  if (isTaken || annotationsOf(facts.fields)['kubernetes.io/ingress.class']) return undefined;
  if (!lookUp(world, request, facts.ref, 'IngressClass')) return addressless(world, facts);
  const classes = world.summaries(INGRESS_CLASSES);
  const names = classes.map(({ ref }) => ref.name);
  const path = ['spec', 'ingressClassName'];
  const offered = names.length > 0 ? `the cluster has ${listed(names)}` : 'the cluster has none';
  const meant = nearestName(className ?? '', names) ?? (names.length === 1 ? names[0] : undefined);
  const title = meant ? `Set its ingressClassName to ${meant}` : names[0] ? SET_CLASS : 'Install an ingress controller';
  if (className) {
    if (names.includes(className)) return undefined;
    return {
      // A controller can be told its class by a flag.
      ...(names.length === 0 && { severity: 'warning', certainty: 'likely', tier: 'secondary' }),
      brief: `no IngressClass ${className}`,
      summary: `No controller takes ${nameOf(facts)}: its IngressClass "${className}" does not exist; ${offered}.`,
      evidence: [fieldEvidence(facts, path, `It has the class ${className}, and no address`)],
      fixes: [{ title, actions: meant ? replaced(world, facts, path, className, meant) : undefined }],
    };
  }
  const ignoresIt = classes.every(
    ({ fields }) =>
      NEEDS_CLASS.test(`${fieldsOf(fields.spec).controller}`) &&
      annotationsOf(fields)['ingressclass.kubernetes.io/is-default-class'] !== 'true',
  );
  if (!ignoresIt || !names[0] || isTaken === undefined || isYoungerThan(world, facts, CONTROLLER_SECONDS))
    return undefined;
  return {
    severity: 'warning',
    certainty: 'likely',
    brief: 'no class',
    summary: `No controller has taken ${nameOf(facts)}: it names no IngressClass, and none is the default; ${offered}.`,
    evidence: [fieldEvidence(facts, path, 'It has no class, and no address')],
    fixes: [{ title }],
  };
}

/** A row gives its age, and not whether it is served. */
function addressless(world: World, facts: RouteFacts): DetectionDetails | undefined {
  const isOverdue = (world.secondsSince(facts.createdAt) ?? 0) > ADDRESS_SECONDS;
  if (!facts.isPartial || facts.route.isTaken !== false || !isOverdue) return undefined;
  return {
    severity: 'info',
    certainty: 'possible',
    brief: 'no address',
    summary: `${nameOf(facts)} has no address: no controller has taken it, or its controller publishes none.`,
    evidence: [
      fieldEvidence(
        facts,
        ['status'],
        `It has ${facts.route.className ? `the class ${facts.route.className}` : 'no class'}`,
      ),
    ],
    toSettle: 'List the classes: kubectl get ingressclass',
    fixes: [],
  };
}

function refused(facts: RouteFacts): DetectionDetails | undefined {
  const said = refusal(facts, /^(?:Accepted|Admitted)\/(?!Pending|BackendNotFound)/);
  // A listener that lacks its certificate is not accepted either.
  if (!said || (facts.ref.kind === 'Gateway' && refusal(facts, /\/InvalidCertificateRef/))) return undefined;
  const title = NEXT_STEPS.find(([reason]) => reason.test(said.text))?.[1];
  return {
    brief: 'not accepted',
    summary: `${nameOf(facts)} is refused: ${said.text}`,
    evidence: [said],
    reliesOn: facts.route.parents.map(({ ref }) => ref),
    fixes: [{ title: title ?? 'Correct the listener or the field that the condition names' }],
  };
}

function orphaned(world: World, request: RequestEvidence, facts: RouteFacts): DetectionDetails | undefined {
  const parent = facts.route.parents.find(
    ({ ref }) =>
      !facts.route.isTaken && !world.object(ref) && lookUp(world, request, facts.ref, ref.kind, ref.namespace),
  );
  if (!parent) return undefined;
  const { name, namespace } = parent.ref;
  const near = nearestName(name, world.namesOf('Gateway', namespace));
  const elsewhere = routesOf(world).find(({ ref }) => ref.kind === 'Gateway' && ref.name === name)?.ref.namespace;
  const hint = near ? `; the nearest name is "${near}"` : elsewhere ? `; namespace ${elsewhere} has one` : '';
  return {
    brief: `no Gateway ${name}`,
    summary: `${nameOf(facts)} names the Gateway "${name}", which does not exist in ${namespace ?? 'its namespace'}${hint}.`,
    evidence: [fieldEvidence(facts, parent.path, `Its parent is ${name}, and no controller has accepted it`)],
    fixes: [
      near
        ? { title: `Attach it to the Gateway ${near}`, actions: replaced(world, facts, parent.path, name, near) }
        : { title: 'Give the Gateway’s name and namespace in parentRefs' },
    ],
  };
}

function unclaimed(world: World, facts: RouteFacts): DetectionDetails | undefined {
  const { className, isTaken } = facts.route;
  const isOverdue = (world.secondsSince(facts.createdAt) ?? 0) > CONTROLLER_SECONDS;
  if (!className || isTaken !== false || !isOverdue) return undefined;
  return {
    severity: 'warning',
    certainty: 'likely',
    brief: 'no controller takes it',
    summary: `No controller has taken ${nameOf(facts)}, whose class is "${className}".`,
    evidence: [
      ...healthEvidence(facts),
      fieldEvidence(facts, ['spec', 'gatewayClassName'], `Its class is ${className}`),
    ],
    fixes: [
      { title: `Check that kubectl get gatewayclass lists ${className} as accepted, and that its controller runs` },
    ],
  };
}
