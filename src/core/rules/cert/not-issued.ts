import {
  adviceFor,
  gist,
  gistEvidence,
  named,
  otherFacts,
  reported,
  reportsOf,
  wordsFrom,
  type Advice,
} from '../../analysis/delivery/reports';
import { recentWarnings } from '../../analysis/object-health';
import { ISSUERS, type IssuanceFacts } from '../../kinds/cert-manager';
import type { Detection } from '../../model/detection';
import type { Evidence } from '../../model/finding';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { healthOf, unfinishedIssuances } from './issuance';

const FAILS = messagePattern([
  [
    'cert-manager',
    /Waiting for (?:HTTP|DNS|http|dns)-01 challenge propagation: /,
    'Waiting for HTTP-01 challenge propagation: wrong status code',
  ],
  [
    'cert-manager',
    /propagation check failed|Error presenting challenge/,
    '"propagation check failed" err="wrong status code"',
  ],
  [
    'cert-manager',
    /certificate request has failed to complete/,
    'The certificate request has failed to complete and will be retried',
  ],
  ['cert-manager', /Failed to (?:wait for order resource|create Order|finalize Order)/, 'Failed to create Order: 429'],
  [
    'cert-manager',
    /[Ff]ailed to (?:register|verify) (?:an )?ACME account|Error initializing issuer/,
    'Failed to register ACME account: 400',
  ],
  [
    'cert-manager',
    /Referenced "?(?:Cluster)?Issuer"? not found|Referenced issuer does not have a Ready/,
    'Referenced "Issuer" not found',
  ],
  [
    'cert-manager',
    /Accepting challenge authorization failed|no configured challenge solvers/,
    'Accepting challenge authorization failed: acme',
  ],
  ['ACME', /urn:ietf:params:acme:error:\w/, '429 urn:ietf:params:acme:error:rateLimited: too many certificates'],
]);

/** A condition pasted without its object. The event in these words is of every first issuance. */
const WAITS = messagePattern(/Message: {1,30}(?:Issuing certificate as Secret|Waiting on certificate issuance from)/);

const ADVICE: Advice = [
  [/rateLimited|too many/, 'Wait until the time that the authority gives, and test against its staging server'],
  [
    /Referenced \S+ not found/,
    'Create the issuer, or correct the name and kind in issuerRef',
    'An Issuer serves only its own namespace. A ClusterIssuer needs kind: ClusterIssuer.',
  ],
  [
    /secrets? "[^"]+" not found/,
    'Create the Secret that the issuer names',
    'A ClusterIssuer reads it from cert-manager’s own namespace.',
  ],
  [/ACME account/, 'Correct the issuer’s ACME server, email or account key'],
  [/challenge solvers/, 'Give the issuer a solver for that name', 'A wildcard needs DNS-01.'],
  [/no such host|NXDOMAIN|acme:error:dns/, 'Create the name’s DNS record, pointing at the ingress'],
  [
    /status code|expected response|acme:error:unauthorized/,
    'Route /.well-known/acme-challenge/ on that host to the solver',
    'Check the solver’s ingress class, where the name points, and any redirect or login in front of it.',
  ],
  [
    /self check|acme:error:connection/,
    'Make port 80 of that name reachable, from the internet and from inside the cluster',
  ],
  [
    /DNS-01|not yet propagated|presenting/i,
    'Check the DNS solver’s credentials and zone, and that the _acme-challenge record is public',
  ],
  [/Denied/, 'Change the Certificate to fit the approver’s policy'],
  [
    /^/,
    'Read the last step of the issuance, and the issuer',
    'kubectl describe certificaterequests,orders,challenges,issuers,clusterissuers. After a fix, cmctl renew tries again at once.',
  ],
];

/** A solver's pod and route take a moment to answer. */
const SOLVER_SECONDS = 30;
/** DNS records take minutes to spread. */
const ISSUANCE_SECONDS = 600;

export const notIssued: Rule = {
  cause: 'cert.not-issued',
  about: {
    when: 'cert-manager has not issued a Certificate. Quotes the deepest reason among its issuer, CertificateRequest, Order and Challenge, and explains the missing Secret. An issuance that only waits is `info` for 10 minutes, and a failed renewal is a warning.',
    notFor: 'The failed steps of an earlier issuance.',
  },
  explains: ['container.dependency-unreachable'],
  detect(world) {
    const chains = unfinishedIssuances(world).map((chain) => {
      const issuer = chain[0]?.uses
        ?.map((ref) => otherFacts(world, ref))
        .find((each) => each?.ref.kind.endsWith('Issuer'));
      return issuer?.health?.state === 'failing' ? [...chain, issuer] : chain;
    });
    const cited = new Set(chains.flat());
    const issuers = ISSUERS.flatMap((each) => world.summariesAnywhere(each)).filter(
      (each) => each.health?.state === 'failing' && !cited.has(each),
    );
    const lines = reportsOf(world, FAILS, WAITS).filter(
      ({ message }) =>
        !/^(?:Certificate|Order|Challenge|(?:Cluster)?Issuer)/.test(world.object(message.subject)?.ref.kind ?? ''),
    );
    return [
      ...[...chains, ...issuers.map((each) => [each])].map((chain) => describe(world, chain as [IssuanceFacts])),
      ...lines.map((line) => ({
        ...reported(world, line.message),
        certainty: FAILS.test(line.message.text) ? ('confirmed' as const) : ('likely' as const),
        brief: 'certificate not issued',
        summary: `A certificate is not issued: ${wordsFrom(line)}`,
        fixes: adviceFor(ADVICE, line.message.text),
      })),
    ];
  },
};

function describe(world: World, chain: readonly [IssuanceFacts, ...IssuanceFacts[]]): Detection {
  const [head] = chain;
  const steps = chain.toReversed().map((facts) => {
    const { state, statement, message } = healthOf(facts) ?? {};
    const [warning] = recentWarnings(world, world.messagesAbout(facts));
    const said = message?.text || warning?.text;
    const text = gist(`${named(facts.ref, facts.ref.kind)}: ${statement}${said ? `: ${said}` : ''}`);
    const evidence: Evidence[] = [{ text, origin: message?.origin }, ...(warning ? [gistEvidence(warning)] : [])];
    return { text, said, evidence, hasFailed: state === 'failing' || !!warning };
  });
  const reason =
    steps.find(({ said, hasFailed }) => said && (hasFailed || FAILS.test(said))) ??
    steps.find(({ said }) => said) ??
    steps.at(-1);
  const text = reason?.text ?? '';
  const since = healthOf(head)?.message?.firstAt ?? head.createdAt;
  // A pasted description has dates, and nothing that says when it was taken.
  const age = (world.hasClock || !healthOf(head)?.message?.firstAt ? world.secondsSince(since) : undefined) ?? Infinity;
  const isUnderWay =
    !steps.some(({ hasFailed }) => hasFailed) && age < (/HTTP-01/i.test(text) ? SOLVER_SECONDS : ISSUANCE_SECONDS);
  const isIssuer = head.ref.kind.endsWith('Issuer');
  const isRenewal = head.provides?.length === 0 && head.health?.statement?.startsWith('Issuing') && !head.isPartial;
  const verdict = isIssuer ? 'cannot issue' : isUnderWay ? 'being issued' : isRenewal ? 'not renewed' : 'not issued';
  return {
    subject: head.ref,
    severity: isUnderWay ? 'info' : isRenewal ? 'warning' : 'error',
    certainty: 'confirmed',
    brief: verdict,
    summary: `${isIssuer ? 'An issuer' : `${head.ref.kind === 'Certificate' ? named(head.ref, 'A certificate') : 'A certificate'} is`} ${verdict}. ${text.replace(`Certificate ${head.ref.name}: `, '')}`,
    evidence: [...new Set([reason, ...steps])].flatMap((each) => each?.evidence ?? []),
    since,
    affects: head.provides,
    fixes: isUnderWay ? [] : adviceFor(ADVICE, text),
  };
}
