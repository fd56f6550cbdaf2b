import { changeEvidence, messageEvidence, quote } from '../../analysis/evidence';
import { rollBack } from '../../fixes/common';
import type { DetectionDetails } from '../../model/detection';
import { messagePattern } from '../../patterns/message-pattern';
import { clipped } from '../../util/format';
import type { Match, World } from '../../world/world';
import type { Rule } from '../rule';
import { describeRefusal, refusals, refusedStep } from './refusals';

const BY_WEBHOOK = messagePattern(/admission webhook \\?["'“]?(?<name>[\w.-]{1,253})\\?["'”]? denied the request:?/i);
const BY_POLICY = messagePattern(
  /ValidatingAdmissionPolicy '(?<name>[^']{1,253})'(?: with binding '[^']{1,253}')? denied request:?/,
);
const MAX_CHANGES = 3;

export const webhookDenied: Rule = {
  cause: 'admission.webhook-denied',
  about: {
    when: 'An admission webhook or a ValidatingAdmissionPolicy refuses an object. Quotes the policy’s own words.',
    notFor: 'A webhook that cannot be called, which is `api.webhook-unavailable`.',
  },
  explains: ['rollout.stalled'],
  detect: (world) =>
    refusals(world, BY_WEBHOOK, BY_POLICY).map((refusal) =>
      describeRefusal(world, refusal.message, tell(world, refusal)),
    ),
};

function tell(world: World, { message, match }: Match): DetectionDetails {
  const name = match.groups?.name;
  const judge = `${BY_POLICY.test(match[0]) ? 'Policy' : 'Webhook'} ${name}`;
  const words = quote(message.text.slice(match.index + match[0].length)).replace(/^without explanation.*/, '');
  const step = refusedStep(world, message);
  const changes = step?.changes.slice(0, MAX_CHANGES) ?? [];
  return {
    variant: name,
    brief: words ? `denied: ${clipped(words, 60)}` : `denied by ${name}`,
    summary: `${judge} denies the request${words ? `: ${clipped(words, 300)}` : '.'}`,
    evidence: [messageEvidence(message), ...(step ? changes.map((change) => changeEvidence(step, change)) : [])],
    fixes: [
      // The policy may refuse the earlier revision too, unless its pods are still there.
      ...rollBack(world, step && step.from.ready > 0 ? step : undefined),
      { title: 'Change the object as the policy asks, or have its owner make an exception' },
    ],
  };
}
