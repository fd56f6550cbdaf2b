import { activeMatches, CALLER_EFFECTS, captured } from '../../analysis/active-matches';
import { whyCallFailed } from '../../analysis/calls/connection-errors';
import { WEBHOOK_FAILED, webhookService } from '../../analysis/calls/relayed';
import { visit } from '../../analysis/look-up';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { Message } from '../../model/facts';
import type { Fix } from '../../model/finding';
import { fullName, type ObjectRef } from '../../model/ref';
import { backendsOf } from '../../world/address';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { apiDetection } from './detection';

const NAME = /calling (?:admission )?webhook "([^"]{1,253})"|failing (?:open|closed) ([\w.-]{1,253}):/;
const CONVERTED_KIND = /conversion webhook for .{0,200}Kind=(\w{1,63})/;

export const webhookUnavailable: Rule = {
  cause: 'api.webhook-unavailable',
  about: {
    when: 'The API server cannot call an admission or conversion webhook. The finding names its Service, and follows it to its pods.',
    notFor: 'A webhook that answers and refuses, which is `admission.webhook-denied`.',
  },
  explains: CALLER_EFFECTS,
  followsOutage: true,
  detect(world, request) {
    const all = activeMatches(world, WEBHOOK_FAILED).map(({ message }) => tell(world, request, message));
    const named = all.filter(({ variant }) => variant);
    return named.length > 0 ? named : all;
  },
};

function tell(world: World, request: RequestEvidence, message: Message): Detection {
  const { text } = message;
  const name = captured(NAME, text);
  const kind = captured(CONVERTED_KIND, text);
  const service = webhookService(text);
  if (service?.namespace && message.subject) visit(world, request, message.subject, service.namespace);
  const why = whyCallFailed(text.replace(/timeout=\w{1,6}/g, ''));
  const webhook = kind ? `the conversion webhook of ${kind}` : name ? `the webhook ${name}` : 'a webhook';
  const isSkipped = text.includes('failing open');
  return apiDetection(world, message, {
    ...(isSkipped ? { severity: 'warning' } : {}),
    variant: service ? `${service.namespace}/${service.name}` : (name ?? kind),
    brief: `webhook ${service?.name ?? name ?? 'call'} ${isSkipped ? 'is skipped' : 'fails'}`,
    summary: `The API server cannot call ${webhook}${service ? ` at ${fullName(service)}` : ''}${why ? `: ${why}` : ''}.`,
    toSettle: service && `Look at its pods: kubectl -n ${service.namespace} get endpoints,pods`,
    reliesOn: service && backendsOf(world, service),
    fixes: fixesFor(why ?? '', service),
  });
}

function fixesFor(why: string, service: ObjectRef | undefined): Fix[] {
  const revive = { title: `Get the pods behind ${service ? fullName(service) : 'the webhook'} running and ready` };
  if (why.includes('certificate'))
    return [{ title: 'Issue the webhook’s certificate again, and put its authority in the configuration’s caBundle' }];
  if (why.includes('does not exist'))
    return [{ title: 'Install the webhook again, or delete its configuration if it was uninstalled for good' }];
  if (!/answer|route|tunnel/.test(why)) return [revive];
  const detail =
    'Check firewalls and NetworkPolicies. A managed control plane often reaches only ports 443 and 10250, and no overlay network.';
  return [{ title: 'Let the control plane reach the webhook’s pods on their port', detail }, revive];
}
