import { activeMatches, captured } from '../../analysis/active-matches';
import { messageEvidence } from '../../analysis/evidence';
import { isMild } from '../../analysis/fatal-line';
import { recentWarnings } from '../../analysis/object-health';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import { messagePattern, type MessagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import {
  CONTAINER_EFFECTS,
  describeContainerError,
  errorWords,
  loggedErrors,
  type ContainerError,
} from '../container-errors';
import type { Rule } from '../rule';

interface Denial {
  wording: MessagePattern;
  what: string;
  /** `account` is the pod's service account. */
  step(account: string, role: string): string;
}

// The first that a container shows is reported: a refused token is followed by "no credentials".
const DENIALS: readonly Denial[] = [
  {
    wording: messagePattern([
      [
        'STS',
        /Not authorized to perform:? sts:AssumeRoleWithWebIdentity/,
        'Not authorized to perform sts:AssumeRoleWithWebIdentity',
      ],
      ['STS', /InvalidIdentityToken|No OpenIDConnect provider found/, 'InvalidIdentityToken: Incorrect token audience'],
    ]),
    what: 'AWS refuses to let the pod’s service account assume its role',
    step: (account, role) => `Make the trust policy of ${role} name the cluster’s OIDC provider and ${account}`,
  },
  {
    wording: messagePattern([
      [
        'EKS Pod Identity',
        /AssumeRoleForPodIdentity.{0,200}AccessDenied/,
        'AssumeRoleForPodIdentity, AccessDeniedException',
      ],
    ]),
    what: 'EKS Pod Identity cannot assume the pod’s role',
    step: (_, role) => `Let pods.eks.amazonaws.com call sts:AssumeRole and sts:TagSession on ${role}`,
  },
  {
    wording: messagePattern([
      [
        'IAM',
        /assumed-role\/\S{1,200} is not authorized to perform/,
        'assumed-role/till/1 is not authorized to perform: s3:GetObject',
      ],
    ]),
    what: 'AWS denies the pod’s role an action',
    step: (account, role) => `Allow the action in the policy of ${role}, or bind ${account} to the role that has it`,
  },
  {
    wording: messagePattern([
      [
        'Entra ID',
        /AADSTS70021|No matching federated identity/,
        'AADSTS700213: No matching federated identity record found',
      ],
      [
        'Entra ID',
        /AADSTS70025|AADSTS700016/,
        'AADSTS70025: The client has no configured federated identity credentials',
      ],
      [
        'Azure IMDS',
        /ManagedIdentityCredential.{0,600}Identity not found/,
        'ManagedIdentityCredential: Identity not found',
      ],
    ]),
    what: 'Azure has no identity that matches the pod’s token',
    step: (account) =>
      `Check the client id, and give that identity a federated credential for the cluster’s issuer and ${account}`,
  },
  {
    wording: messagePattern([
      [
        'Google IAM',
        /iam\.serviceAccounts\.getAccessToken\W{1,3} ?denied/,
        "Permission 'iam.serviceAccounts.getAccessToken' denied",
      ],
      [
        'GKE',
        /Unable to generate access token; IAM returned 40/,
        'Unable to generate access token; IAM returned 403 Forbidden',
      ],
    ]),
    what: 'Google Cloud refuses the pod’s workload identity',
    step: (account) => `Grant roles/iam.workloadIdentityUser on the Google service account to ${account}`,
  },
  {
    wording: messagePattern([
      [
        'AWS for Go',
        /NoCredentialProviders|no EC2 IMDS role found/,
        'NoCredentialProviders: no valid providers in chain',
      ],
      ['boto', /NoCredentialsError/, 'botocore.exceptions.NoCredentialsError: Unable to locate credentials'],
      [
        'AWS for Java',
        /Unable to load (?:AWS )?credentials from any/,
        'Unable to load credentials from any of the providers',
      ],
      [
        'AWS for Node.js',
        /Could not load credentials from any providers/,
        'Could not load credentials from any providers',
      ],
    ]),
    what: 'The pod gets no AWS credentials',
    step: (account) =>
      `Give ${account} a role, by the eks.amazonaws.com/role-arn annotation or Pod Identity, and recreate the pod`,
  },
];
/** A person's or a CI job's login, and the node's own pulls. */
const OF_OTHERS = /AWSReservedSSO|getting credentials: exec|github|pull(?:ing)? (?:and unpack )?image|ErrImagePull/i;
const ACCOUNT = /system:serviceaccount:[a-z\d-]+:[a-z\d-]+/;
const ROLE = /assumed-role\/([\w+=,.@-]+)|(arn:aws[\w-]*:iam::\d+:role\/[\w+=,.@/-]+)/;

export const identityDenied: Rule = {
  cause: 'cloud.identity-denied',
  about: {
    when: 'AWS, Azure or Google Cloud refuses a pod’s identity: IRSA, Pod Identity or workload identity. Names the service account and the role. A warning if the program carries on',
    notFor: 'A person’s login, an image pull, a line below the error level',
  },
  explains: [
    ...CONTAINER_EFFECTS,
    'container.crash',
    'volume.mount-failed',
    'volume.unbound-claim',
    'config.secret-sync-failed',
  ],
  detect: (world) =>
    DENIALS.flatMap((denial, index) =>
      [...loggedErrors(world, denial.wording, OF_OTHERS), ...reported(world, denial.wording)]
        .filter(({ text, isEndured }) => !(isEndured && isMild(text)))
        .filter(({ text }) => !DENIALS.slice(0, index).some(({ wording }) => wording.test(text)))
        .map((error) => describe(world, denial, error)),
    ),
};

/** A driver or a controller passes the cloud's answer on in an event or a status. */
function reported(world: World, wording: MessagePattern): ContainerError[] {
  const holds = (message: Message): boolean => {
    const facts = world.object(message.subject);
    const isWell = facts?.type === 'other' && facts.health?.state === 'healthy';
    return !isWell && (message.source === 'status' || recentWarnings(world, [message]).length > 0);
  };
  return activeMatches(world, wording).flatMap(({ message, match }) => {
    const { subject = null, text, section: output } = message;
    if (!holds(message) || OF_OTHERS.test(text)) return [];
    // What the object is for tells more, where a rule knows it.
    const tier = subject && subject.kind !== 'Pod' ? 'unhealthy-object' : undefined;
    return { subject, text, match, output, tier, pod: world.pod(subject), evidence: messageEvidence(message) };
  });
}

function describe(world: World, denial: Denial, error: ContainerError): Detection {
  const { pod, container, text } = error;
  const own = pod?.serviceAccount && `system:serviceaccount:${pod.ref.namespace ?? 'NAMESPACE'}:${pod.serviceAccount}`;
  const account = ACCOUNT.exec(text)?.[0] ?? own;
  const role = captured(ROLE, text) ?? container?.env.find(({ name }) => name === 'AWS_ROLE_ARN')?.value;
  const who = [account, role].filter(Boolean).join(', ');
  return describeContainerError(world, error, {
    brief: 'its cloud identity is denied',
    summary: `${denial.what}${who && ` (${who})`}: ${errorWords(error)}`,
    fix: { title: denial.step(account ?? 'the pod’s service account', role ?? 'the role') },
  });
}
