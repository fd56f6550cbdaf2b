import { captured } from '../../analysis/active-matches';
import { fieldEvidence } from '../../analysis/evidence';
import { routesOf } from '../../analysis/routes';
import { annotationsOf } from '../../kinds/ingress';
import type { Named, RouteFacts } from '../../kinds/shared/route';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { Fix } from '../../model/finding';
import { messagePattern } from '../../patterns/message-pattern';
import { nearestName } from '../../util/nearest-name';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { complaints, fromMessage, isYoungerThan, nameOf, refusal, replaced } from './shared';

const NO_CERTIFICATE = messagePattern([
  [
    'ingress-nginx',
    /Error getting SSL certificate "([\w./-]{1,317})": local SSL certificate/,
    'Error getting SSL certificate "shop/tls": local SSL certificate shop/tls was not found. Using default certificate',
  ],
  [
    'ingress-nginx',
    /rror obtaining X\.?509 certificate: no object matching key "([\w./-]{1,317})"/,
    'Error obtaining X.509 certificate: no object matching key "shop/tls" in local store',
  ],
  [
    'Traefik',
    /Error configuring TLS.{0,340}secret ([\w-]{1,63}\/[\w.-]{1,253}) does not exist/,
    'ERR Error configuring TLS error="secret shop/tls does not exist"',
  ],
  [
    'GKE',
    /Error syncing to GCP: .{0,200}secret \\?"?([\w./-]{1,317})\\?"? does not exist/,
    'Error syncing to GCP: error initializing translator env: secret "tls" does not exist',
  ],
  [
    'NGINX Ingress',
    /TLS secret ([\w./-]{1,317}) is invalid: secret doesn't exist/,
    "TLS secret tls is invalid: secret doesn't exist or of an unsupported type",
  ],
]);
const LOADED = messagePattern(/Adding secret (?:to local store" name="|")([\w./-]{1,317})"/i);
/** These controllers get their certificates elsewhere, whatever Secret is named. */
const NEEDS_NO_SECRET = /^(?:alb|istio|tailscale)\b|certresolver|certificate-arn|appgw-ssl-certificate/;
const ISSUES = /cert-manager\.io\/|tls-acme/;
const ISSUE_SECONDS = 300;

export const missingTls: Rule = {
  cause: 'route.missing-tls',
  about: {
    when: 'An Ingress or a Gateway names a TLS Secret that does not exist, or its controller says that it cannot use one. Offers the nearest name. `info` for the first 5 minutes if cert-manager is to issue it. Only the names of Secrets are read.',
    notFor:
      'A `tls` entry with no Secret, which asks for the default certificate, or a controller that keeps its certificates elsewhere.',
  },
  explains: ['route.not-accepted'],
  replaces: ['object.unhealthy'],
  detect(world, request) {
    const found = routesOf(world).flatMap((facts) => ofRoute(world, request, facts));
    const loaded = new Set(world.matching(LOADED).map(({ match }) => match[1]));
    const standing = complaints(world, NO_CERTIFICATE, found).filter(
      ({ text }) => !loaded.has(captured(NO_CERTIFICATE, text)),
    );
    const said = standing.map((message): Detection => {
      const [name = '', namespace] = (captured(NO_CERTIFICATE, message.text) ?? '').split('/').reverse();
      return {
        ...fromMessage(message),
        variant: name,
        brief: `no TLS Secret ${name}`,
        summary: `An Ingress names the TLS Secret "${name}", which its controller does not find.`,
        reliesOn: [{ kind: 'Secret', namespace: namespace ?? message.subject?.namespace, name }],
        fixes: [create(name)],
      };
    });
    return [...found, ...said];
  },
};

function ofRoute(world: World, request: RequestEvidence, facts: RouteFacts): Detection[] {
  const { secrets, className = '', isTaken } = facts.route;
  const settings = [className, ...Object.keys(annotationsOf(facts.fields))].join(' ');
  const isGateway = facts.ref.kind === 'Gateway';
  const said = isGateway ? refusal(facts, /^ResolvedRefs\/(?:InvalidCertificateRef|RefNotPermitted)/) : undefined;
  // A Gateway's controller reports on its Secrets.
  if (isGateway ? isTaken && !said : NEEDS_NO_SECRET.test(settings)) return [];
  const base = { subject: facts.ref, severity: 'error', certainty: 'confirmed' } as const;
  const missing = secrets.flatMap(({ ref, path }): Detection[] => {
    const names = ref.name.includes('/') ? undefined : secretNames(world, request, facts, ref);
    if (!names || names.includes(ref.name)) return [];
    const isIssued = ISSUES.test(settings);
    // cert-manager keeps the next key in a Secret of nearly that name.
    const near = isIssued
      ? undefined
      : nearestName(
          ref.name,
          names.filter((name) => !name.startsWith(`${ref.name}-`) && /tls|cert|ssl/.test(name)),
        );
    const repoint = near && { title: `Use the Secret ${near}`, actions: replaced(world, facts, path, ref.name, near) };
    const follow = { title: `See why its Certificate is not issued: kubectl describe certificate ${ref.name}` };
    return [
      {
        ...base,
        variant: ref.name,
        severity: isIssued && isYoungerThan(world, facts, ISSUE_SECONDS) ? 'info' : 'error',
        asEffect: { severity: 'error' },
        brief: `no TLS Secret ${ref.name}`,
        summary: `${nameOf(facts)} names the TLS Secret "${ref.name}", which does not exist${near ? `; the nearest name is "${near}"` : ''}. Clients get a default certificate, or none.`,
        evidence: [fieldEvidence(facts, path, `Its certificate is to be in ${ref.name}`), ...(said ? [said] : [])],
        reliesOn: [ref],
        fixes: [repoint || (isIssued ? follow : create(ref.name))],
      },
    ];
  });
  if (missing.length > 0 || !said) return missing;
  const grant = { title: 'Create a ReferenceGrant in the Secret’s namespace, from this Gateway’s namespace' };
  return [
    {
      ...base,
      brief: 'a listener has no certificate',
      summary: `${nameOf(facts)} cannot use a listener’s certificate: ${said.text}`,
      evidence: [said],
      reliesOn: secrets.map(({ ref }) => ref),
      fixes: [said.text.includes('RefNotPermitted') ? grant : create('that it names')],
    },
  ];
}

function secretNames(
  world: World,
  request: RequestEvidence,
  facts: RouteFacts,
  { namespace, name }: Named['ref'],
): readonly string[] | undefined {
  if (world.covers('Secret', namespace)) return world.namesOf('Secret', namespace);
  if (!namespace) return undefined;
  const names = world.answer({ type: 'secret-names', namespace })?.names;
  request({ type: 'secret-names', namespace, isRoutine: names?.includes(name) ?? true }, facts.ref);
  return names;
}

function create(name: string): Fix {
  return {
    title: `Create the Secret ${name} in the same namespace, or correct the name`,
    detail: 'It needs the keys tls.crt and tls.key, as kubectl create secret tls writes them.',
  };
}
