import { changeEvidence, messageEvidence } from '../../analysis/evidence';
import { rollBack } from '../../fixes/common';
import type { DetectionDetails } from '../../model/detection';
import { messagePattern } from '../../patterns/message-pattern';
import { clipped, listed } from '../../util/format';
import type { Match, World } from '../../world/world';
import type { Rule } from '../rule';
import { describeRefusal, refusals, refusedStep } from './refusals';

const STANDARD = messagePattern(/(?<verb>violates|would violate) PodSecurity \\?"(?<level>\w{1,20})[^"]{0,20}"/);
const CONSTRAINT = messagePattern(/validate against any security context constraint/);
const POLICY = messagePattern(
  /validate against any pod security policy|PodSecurityPolicy: unable to admit pod|no providers available to validate pod request|SecurityContext\.\w{1,30} is forbidden/,
);
const INVALID_FIELD = /\.(\w{1,40})(?:\[\d{1,3}\])?: Invalid value: (?:"(\w{1,40})")?/g;
const SECURITY_FIELD = /securityContext|host(?:Network|PID|IPC|Path|Port)|serviceAccountName/;

export const podSecurity: Rule = {
  cause: 'admission.pod-security',
  about: {
    when: 'Pod Security admission, an OpenShift SCC or a PodSecurityPolicy refuses a pod. Names the fields. A "would violate" warning is `info`.',
    notFor: 'runAsNonRoot failing on the node, which is `container.run-as-root`.',
  },
  explains: ['rollout.stalled'],
  detect: (world) =>
    refusals(world, STANDARD, CONSTRAINT, POLICY).map((refusal) =>
      describeRefusal(world, refusal.message, tell(world, refusal)),
    ),
};

function tell(world: World, { message, match }: Match): DetectionDetails {
  const { verb, level } = match.groups ?? {};
  const rest = message.text.slice(match.index + match[0].length);
  const fields = level ? checksIn(rest) : fieldsIn(rest);
  const over = fields.length > 0 ? `: ${clipped(listed(fields), 300)}` : '';
  const isConstraint = CONSTRAINT.test(message.text);
  const judge = level
    ? `Pod Security level "${level}"`
    : isConstraint
      ? 'Every SCC that it may use'
      : 'Every PodSecurityPolicy that it may use';
  if (verb === 'would violate') {
    return {
      variant: 'warning',
      severity: 'info',
      brief: `would violate ${level}`,
      summary: `${judge} would refuse the pod where it is enforced${over}.`,
      evidence: [messageEvidence(message)],
      fixes: [],
    };
  }
  const step = refusedStep(world, message);
  const changes = step?.changes.filter(({ label }) => SECURITY_FIELD.test(label)) ?? [];
  return {
    brief: `refused by ${level ? 'Pod Security' : isConstraint ? 'SCC' : 'PodSecurityPolicy'}${fields[0] ? `: ${fields[0]}` : ''}`,
    summary: `${judge} refuses the pod${over}.`,
    evidence: [messageEvidence(message), ...(step ? changes.map((change) => changeEvidence(step, change)) : [])],
    fixes: [
      ...rollBack(world, changes.length > 0 ? step : undefined),
      { title: 'Change those fields in the pod template', detail: level && 'The refusal says what each must be.' },
      {
        title: 'If the pod needs these permissions, allow them',
        detail: level
          ? 'Run it in a namespace whose pod-security.kubernetes.io/enforce label allows them.'
          : `Let its ServiceAccount use ${isConstraint ? 'an SCC' : 'a policy'} that allows them.`,
      },
    ],
  };
}

/** `: privileged (container "a" must not …), hostPath volumes (volume "b")`. */
function checksIn(text: string): string[] {
  return [...text.matchAll(/(?:^:|\),) ([^()]{1,80}) \(/g)].flatMap(([, check]) => check ?? []);
}

function fieldsIn(text: string): string[] {
  const named = [...text.matchAll(INVALID_FIELD)].map(([, field = '', value]) => (value ? `${field} ${value}` : field));
  return [...new Set(named)];
}
