import { changeEvidence, messageEvidence } from '../../analysis/evidence';
import { lookUp } from '../../analysis/look-up';
import { rollBack } from '../../fixes/common';
import { repoint } from '../../fixes/repoint';
import type { DetectionDetails, RequestEvidence } from '../../model/detection';
import { messagePattern } from '../../patterns/message-pattern';
import { nearestName } from '../../util/nearest-name';
import type { Match, World } from '../../world/world';
import type { Rule } from '../rule';
import { describeRefusal, refusals, refusedStep } from './refusals';

const LOOKED_FOR = messagePattern(
  /error looking up service account (?<namespace>[\w-]{1,63})\/(?<name>[\w.-]{0,252}\w)(?::? ?$|: serviceaccounts? )/,
);
const WAS_NOT_FOUND = messagePattern(/service account (?<namespace>[\w-]{1,63})\/(?<name>[\w.-]{1,253}) was not found/);
const NO_TOKEN = messagePattern(/failed to fetch token: serviceaccounts? \\?"(?<name>[\w.-]{1,253})\\?" not found/);

export const missingServiceAccount: Rule = {
  cause: 'admission.missing-service-account',
  about: {
    when: 'A pod is refused because its ServiceAccount does not exist. Offers the nearest name; `info` once it exists.',
    notFor: 'An account that lacks a permission, which is `api.forbidden`.',
  },
  explains: ['rollout.stalled'],
  detect: (world, request) =>
    refusals(world, LOOKED_FOR, WAS_NOT_FOUND, NO_TOKEN).map((refusal) =>
      describeRefusal(world, refusal.message, tell(world, request, refusal)),
    ),
};

function tell(world: World, request: RequestEvidence, { message, match }: Match): DetectionDetails {
  const { subject = null } = message;
  const { name = '', namespace = subject?.namespace } = match.groups ?? {};
  if (subject && namespace) lookUp(world, request, subject, 'ServiceAccount', namespace);
  const names = world.namesOf('ServiceAccount', namespace);
  if (subject && names.includes(name)) {
    return {
      variant: name,
      severity: 'info',
      brief: 'waiting to retry',
      summary: `ServiceAccount "${name}" exists now; the controller has not tried again yet.`,
      evidence: [messageEvidence(message)],
      fixes: [],
    };
  }
  const nearest = nearestName(
    name,
    names.filter((each) => each !== name),
  );
  const step = refusedStep(world, message);
  const change = step?.changes.find(({ label }) => label === 'serviceAccountName');
  const account = { kind: 'ServiceAccount', namespace, name };
  return {
    variant: name,
    brief: `missing ServiceAccount ${name}`,
    summary: `ServiceAccount "${name}" does not exist${namespace ? ` in ${namespace}` : ''}${nearest ? `; the nearest name is "${nearest}"` : ''}.`,
    evidence: [messageEvidence(message), ...(step && change ? [changeEvidence(step, change)] : [])],
    fixes: [
      ...rollBack(world, change && step),
      ...(nearest
        ? [repoint(world, subject, name, nearest, (path) => /\/spec\/serviceAccount(?:Name)?$/.test(path))]
        : []),
      {
        title: `Create ServiceAccount "${name}"`,
        detail: 'It has only the roles that are bound to that name. The controller tries again after its back-off.',
        actions: namespace ? [{ type: 'createAccount', target: account }] : undefined,
      },
    ],
  };
}
