import { activeMatches } from '../../analysis/active-matches';
import { fieldEvidence, messageEvidence, quote } from '../../analysis/evidence';
import { isWarningEvent } from '../../kinds/event';
import type { Detection } from '../../model/detection';
import type { Message, ServiceFacts } from '../../model/facts';
import { UNNAMED } from '../../model/names';
import type { ObjectRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import { clipped, duration } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const NOT_CREATED = messagePattern([
  [
    'cloud provider',
    /failed to ensure load balancer/i,
    'Error syncing load balancer: failed to ensure load balancer: EOF',
  ],
  ['cloud provider', /Error creating load balancer/i, 'Error creating load balancer (will retry): EOF'],
  ['MetalLB', /Failed to allocate IP for "|IP allocation failed/i, 'Failed to allocate IP for "a/b": no available IPs'],
  [
    'AWS',
    /Failed build model due to (?:unable to (?:resolve|discover) at least|couldn't auto-discover subnets)/i,
    'Failed build model due to unable to resolve at least one subnet',
  ],
]);
/** Clouds take a minute or two. */
const PROVISION_SECONDS = 300;
const NEXT_STEPS: readonly (readonly [reason: RegExp, title: string])[] = [
  [
    /quota|LimitReached|LimitExceeded|TooMany/i,
    'Release unused addresses or load balancers, or raise the cloud’s quota',
  ],
  [/denied|authoriz|forbidden|\b403\b/i, 'Grant the cluster’s cloud identity the action that the message names'],
  [/subnet/i, 'Give it a subnet that has free addresses, and on AWS the tag kubernetes.io/role/elb or internal-elb'],
  [/no available IPs|pool|not allowed in config/i, 'Add addresses to the pool, or ask for one that it has free'],
  [/\bIP\b|address/i, 'Ask for an address that is reserved in the cluster’s region and not in use, or for none'],
];

export const loadBalancerPending: Rule = {
  cause: 'service.load-balancer-pending',
  about: {
    when: 'A Service of type LoadBalancer has no address. With the cloud’s reason it is an error. With none it is `info` for 5 minutes, and then a warning.',
    notFor: 'A Service that has an address, or `externalIPs`.',
  },
  explains: ['object.unhealthy', 'rollout.stalled'],
  *detect(world) {
    for (const service of world.services) {
      if (!service.awaitsAddress || service.deletedAt !== undefined) continue;
      const events = world.messagesAbout(service).sort((a, b) => (b.lastAt ?? 0) - (a.lastAt ?? 0));
      const warning = events.find((each) => isWarningEvent(each) && !/Endpoint/.test(each.reason ?? ''));
      yield warning ? refused(service.ref, warning) : unanswered(world, service, events.at(-1));
    }
    for (const { message } of world.isExcerpt ? activeMatches(world, NOT_CREATED) : []) {
      const subject = message.source === 'event' ? message.subject : undefined;
      if (!world.service(subject)) yield refused(subject, message);
    }
  },
};

function refused(subject: ObjectRef | undefined, message: Message): Detection {
  const why = quote(message.text.replace(/^.*failed to ensure load balancer: /i, ''));
  const title = NEXT_STEPS.find(([reason]) => reason.test(why))?.[1];
  return {
    subject: subject ?? null,
    severity: 'error',
    certainty: 'confirmed',
    brief: 'no load balancer',
    summary: `${subject && subject.name !== UNNAMED ? `${subject.kind} ${subject.name}` : 'A Service'} gets no load balancer: ${clipped(why, 400)}`,
    evidence: [messageEvidence(message)],
    since: message.firstAt,
    fixes: [
      { title: title ?? 'Correct the Service’s annotation or port that the message names; it is then tried again' },
    ],
  };
}

function unanswered(world: World, service: ServiceFacts, event: Message | undefined): Detection {
  // Pasted YAML does not say when it was taken.
  const age = world.hasClock || service.isPartial ? world.secondsSince(service.createdAt ?? event?.firstAt) : undefined;
  const isNew = (age ?? Infinity) < PROVISION_SECONDS;
  const title = event
    ? 'Read the log of the controller that wrote its last event'
    : 'Install a load balancer controller, such as MetalLB, or use a NodePort';
  return {
    subject: service.ref,
    severity: isNew ? 'info' : 'warning',
    // Clusters with no controller have such Services for years, beside whatever else goes wrong.
    tier: 'aside',
    certainty: 'confirmed',
    brief: 'external address pending',
    summary: `Service ${service.ref.name} is of type LoadBalancer, and has no external address${age ? ` after ${duration(age)}` : ''}.`,
    evidence: [
      fieldEvidence(service, ['status', 'loadBalancer'], 'EXTERNAL-IP is <pending>'),
      ...(event ? [messageEvidence(event)] : []),
    ],
    since: service.createdAt,
    fixes: isNew ? [] : [{ title, detail: 'On minikube, run minikube tunnel. On kind, run cloud-provider-kind.' }],
  };
}
