// An object's own resources break a quota's or a LimitRange's rule, however much room there is.
import { changesIn, messageEvidence } from '../../analysis/evidence';
import { lookUp } from '../../analysis/look-up';
import { rollBack } from '../../fixes/common';
import type { DetectionDetails, RequestEvidence } from '../../model/detection';
import type { Message } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import { refusedStep } from './refusals';

const UNSPECIFIED = messagePattern(/failed quota: ([^:\s]{1,253}): must specify ([^"]{1,300})/i);
const OUT_OF_SCOPE = messagePattern(/insufficient quota to match these scopes: \[?([^"]{1,200}\})/);
const OUT_OF_RANGE = messagePattern(
  /(?:maximum|minimum) \S{1,64} usage per \w+ is \S{1,64}(?: but \w+ is [\w.]*\w|\s+No \w+ is specified)|(?<![\w-])[\w./-]{1,64} max limit to request ratio per \w+ is [^\]"]{1,80}/,
);
const ABOVE_LIMIT = messagePattern(
  /Invalid value: \\?"(\w{1,20})\\?": must be less than or equal to (\S{1,64} limit(?: of \w{1,20})?)/,
);

export const LIMIT_VIOLATIONS = [UNSPECIFIED, OUT_OF_SCOPE, OUT_OF_RANGE, ABOVE_LIMIT];

export function limitViolation(world: World, request: RequestEvidence, message: Message): DetectionDetails | undefined {
  const details = unmetByQuota(message) ?? unmetByRange(world, request, message);
  if (!details) return undefined;
  const step = refusedStep(world, message);
  const changes = changesIn(step, 'resources');
  return {
    ...details,
    evidence: [messageEvidence(message), ...changes],
    fixes: [...rollBack(world, changes.length > 0 ? step : undefined), ...details.fixes],
  };
}

type Violation = Pick<DetectionDetails, 'variant' | 'brief' | 'summary' | 'fixes'>;

function unmetByQuota({ text }: Message): Violation | undefined {
  const [, name, missing] = UNSPECIFIED.exec(text) ?? [];
  if (name) {
    return {
      variant: name,
      brief: 'quota needs resources set',
      summary: `Quota ${name} refuses pods that do not set ${missing}.`,
      fixes: [{ title: 'Set those resources on each container', detail: 'A LimitRange can give them defaults.' }],
    };
  }
  const scopes = OUT_OF_SCOPE.exec(text)?.[1];
  if (!scopes) return undefined;
  return {
    variant: 'scopes',
    brief: 'no quota for its priority class',
    summary: `Such pods need a quota with the scope ${scopes}, and the namespace has none.`,
    fixes: [{ title: 'Create a ResourceQuota with that scope, or drop the pod’s priorityClassName' }],
  };
}

function unmetByRange(
  world: World,
  request: RequestEvidence,
  { text, subject, reason }: Message,
): Violation | undefined {
  // A template whose own limit is below its request is never stored, so a controller's pod got that limit as a default.
  const [, requested, limit] = (reason === 'FailedCreate' && ABOVE_LIMIT.exec(text)) || [];
  const breach = OUT_OF_RANGE.exec(text)?.[0] ?? (limit && `its request of ${requested} is above the default ${limit}`);
  if (!breach) return undefined;
  if (subject?.namespace) lookUp(world, request, subject, 'LimitRange', subject.namespace);
  const [only, another] = world.namesOf('LimitRange', subject?.namespace);
  const range = only && !another ? `LimitRange ${only}` : 'A LimitRange';
  return {
    variant: 'LimitRange',
    brief: 'outside the LimitRange',
    summary: `${range} refuses the ${breach.includes('PersistentVolumeClaim') ? 'claim' : 'pod'}: ${breach}.`,
    fixes: [{ title: limit ? 'Set a limit of at least the request' : 'Bring the resources within the LimitRange' }],
  };
}
