import { activeMatches, captured, POD_EFFECTS } from '../../analysis/active-matches';
import { isOfApi } from '../../analysis/calls/peer';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { Message } from '../../model/facts';
import type { Fix } from '../../model/finding';
import { CLUSTER, refKey, type ObjectRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import { append } from '../../util/collections';
import { clipped } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { clientErrors, OWN_ERRORS, type ClientFault } from './client-errors';
import { apiDetection, unlessRecovered } from './detection';
import { granting, isAllowedNow, podRunningAs, risksOf } from './grant';
import { denialsIn, denialsInWords, DENIED, DENIED_BY_KUBELET, grantOf, type Denial } from './rbac';

const ESCALATES = messagePattern(
  /attempting to grant RBAC permissions|attempt to grant extra privileges|cannot set blockOwnerDeletion|cannot set an ownerRef on a resource/,
);
const NO_DETAIL = messagePattern([
  ['Python client', /ApiException: (?:\(403\)|Forbidden)/, 'kubernetes.client.exceptions.ApiException: (403)'],
  [
    'fabric8',
    /Forbidden! ?(?:Configured service account|User )/,
    "Forbidden!Configured service account doesn't have access.",
  ],
  [
    'client-go',
    /the server does not allow access to the requested resource/,
    'the server does not allow access to the requested resource (get pods)',
  ],
  ['API server', /is forbidden: User /, 'pods is forbidden: User "ada"'],
  [
    'API server',
    /cannot \w{1,20} resource "[\w/]{1,100}" in API group "/,
    'cannot list resource "pods" in API group ""',
  ],
  [
    'client-go',
    /Failed to watch \*?[\w.]{1,80}: unknown(?: \(get |$|")/,
    'Failed to watch *v1.Pod: unknown (get pods)',
  ],
]);
const IN_HTTP_WORDS = messagePattern(
  /403:? \(?Forbidden|status code 'Forbidden'|[Ss]tatus ?[Cc](?:ode 403|ode: 403)\b|HTTP-Code: 403|HTTP\/1\.1 403|HTTP\/2 403/,
);
/** Admission answers 403 too. */
const ADMISSION = messagePattern(
  /exceeded quota|failed quota|violates PodSecurity|security context constraint|pod security policy|denied the request|denied request|error looking up service account|being terminated/,
);
const NOBODY = { subject: null, container: undefined };
const MAX_NAMED = 3;

export const forbidden: Rule = {
  cause: 'api.forbidden',
  about: {
    when: 'The API server knows the user and answers 403. The finding gives each rule that is missing, and a role that grants only those. Watchglass makes that change only for the account of the pod that was denied. `info` once a role allows it.',
    notFor:
      'A refusal by a quota, Pod Security or a webhook, which also says "forbidden", or a 403 from any other server.',
  },
  explains: POD_EFFECTS,
  tier: 'own-connection',
  detect(world, request) {
    const named = [
      ...denials(world, request),
      ...activeMatches(world, ESCALATES).map(({ message }) => escalation(world, message)),
    ];
    return [
      ...clientErrors(world, OWN_ERRORS.forbidden, ownDenial),
      ...(named.length > 0 ? named : unexplained(world)),
    ];
  },
};

function ownDenial([, user, verb, resource, namespace]: RegExpExecArray): ClientFault {
  if (!user)
    return {
      brief: 'forbidden',
      summary: 'The server refuses your requests.',
      fixes: [{ title: 'Ask for access to this cluster' }],
    };
  const where = namespace ? `in ${namespace}` : 'across the cluster';
  return {
    variant: `${resource}/${namespace ?? ''}`,
    brief: `may not ${verb} ${resource}`,
    summary: `User "${user}" may not ${verb} ${resource} ${where}.`,
    fixes: [{ title: `Choose a namespace that you may read, or ask for get, list and watch on ${resource} ${where}` }],
  };
}

interface Seen {
  message: Message;
  denial: Denial;
}

/** One finding for each user, with all that it was denied. */
function denials(world: World, request: RequestEvidence): Detection[] {
  const byUser = new Map<string, Seen[]>();
  for (const { message } of activeMatches(world, DENIED, DENIED_BY_KUBELET)) {
    for (const denial of denialsIn(message.text)) append(byUser, denial.user, { message, denial });
  }
  return [...byUser].flatMap(([user, seen]) => {
    const isPast = ({ message, denial }: Seen): boolean => {
      const pod = podRunningAs(world, message, user);
      return !!pod && isAllowedNow(world, request, pod, denial);
    };
    const standing = seen.filter((each) => !isPast(each));
    const rules = denialsInWords((standing.length > 0 ? standing : seen).map(({ denial }) => denial));
    const more = rules.length > MAX_NAMED ? `; and ${rules.length - MAX_NAMED} more` : '';
    const what = `${rules.slice(0, MAX_NAMED).join('; ')}${more}`;
    if (standing.length === 0)
      return seen.map(({ message }) =>
        apiDetection(world, message, {
          variant: user,
          severity: 'info',
          brief: 'was forbidden, and is allowed now',
          summary: `User "${user}" was denied, and a role now lets it ${what}.`,
          fixes: [],
        }),
      );
    const fix = fixFor(user, standing);
    const changes = new Map<string, Partial<Fix>>();
    // Any pod can print a denial, so a change rests only on what the workload's own pods logged of their own account.
    const changeFor = (message: Message): Partial<Fix> => {
      const pod = podRunningAs(world, message, user);
      if (!pod) return {};
      const rolloutOf = (ref: ObjectRef): string => refKey(world.rolloutOf(ref));
      const key = rolloutOf(pod);
      const isOwn = (each: Seen): boolean => rolloutOf(podRunningAs(world, each.message, user) ?? CLUSTER) === key;
      const own = (): Denial[] => standing.filter(isOwn).map(({ denial }) => denial);
      const change = changes.get(key) ?? granting(world, request, pod, own()) ?? {};
      changes.set(key, change);
      return change;
    };
    return standing.map(({ message, denial }) => {
      const change = changeFor(message);
      return apiDetection(world, message, {
        variant: user,
        // The pod whose log was asked for did not write this.
        ...(denial.resource === 'pods/log' && !user.startsWith('system:serviceaccount:') ? NOBODY : {}),
        brief: clipped(`may not ${denial.verb} ${denial.resource}`, 60),
        summary: `User "${user}" may not ${what}.`,
        fixes: [...missingRole(message), { ...fix, ...change, detail: joined([change.detail, fix.detail]) }],
        // The control plane's own roles appear a moment after the API server first starts.
        ...(/^system:(?:kube-|node:)/.test(user) ? unlessRecovered(world, message) : {}),
      });
    });
  });
}

function joined(sentences: readonly (string | false | undefined)[]): string | undefined {
  return sentences.filter(Boolean).join(' ') || undefined;
}

function fixFor(user: string, seen: readonly Seen[]): Fix {
  if (user === 'system:anonymous')
    return {
      title: 'Send credentials',
      detail: 'The request had none, or a proxy that ends TLS dropped the client certificate.',
    };
  if (user.startsWith('system:node:'))
    return {
      title: 'Check that the kubelet’s node name matches its certificate, and that the pod is still on this node',
    };
  const denied = seen.map(({ denial }) => denial);
  const detail = joined([
    ...risksOf(denied),
    user.endsWith(':default') &&
      'Every pod of the namespace shares this account. Better give the pod one of its own, and grant that.',
  ]);
  return { title: 'Grant what was denied, if this user should have it', detail, settings: grantOf(user, denied) };
}

function missingRole({ text }: Message): Fix[] {
  const role = captured(/role\.rbac\.authorization\.k8s\.io "([^"]{1,253})" not found/, text);
  return role ? [{ title: `Create the role ${role}, or correct the binding that names it` }] : [];
}

function escalation(world: World, message: Message): Detection {
  const isOwner = /blockOwnerDeletion|ownerRef/.test(message.text);
  const right = message.text.includes('blockOwnerDeletion')
    ? 'update on the owner’s finalizers'
    : 'delete on the object';
  return apiDetection(world, message, {
    brief: isOwner ? 'may not set an owner' : 'may not grant permissions that it lacks',
    summary: isOwner
      ? `Setting this owner reference takes ${right}, which the user lacks.`
      : 'The user may not create or bind a role with permissions that it does not hold itself.',
    fixes: [{ title: isOwner ? `Grant ${right}` : 'Have someone who holds those permissions apply the role' }],
  });
}

function unexplained(world: World): Detection[] {
  if (world.matching(ADMISSION).length > 0) return [];
  return activeMatches(world, NO_DETAIL, IN_HTTP_WORDS)
    .filter(({ message }) => NO_DETAIL.test(message.text) || isOfApi(world, message))
    .map(({ message }) =>
      apiDetection(world, message, {
        certainty: 'likely',
        brief: 'forbidden',
        summary: 'The API server refuses the request with 403.',
        toSettle:
          'The body of the answer names the missing rule. To see what is held: kubectl auth can-i --list --as USER',
        fixes: [{ title: 'Grant the client’s user the verb and the resource that it asks for' }],
      }),
    );
}
