import { activeMatches, POD_EFFECTS } from '../../analysis/active-matches';
import { isOfApi } from '../../analysis/calls/peer';
import { KUBELET_FAILED, WEBHOOK_FAILED } from '../../analysis/calls/relayed';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { NOT_AUTHENTICATED, OUT_OF_DATE } from './certificates';
import { clientErrors, OWN_ERRORS } from './client-errors';
import { apiDetection, unlessFollowedBy } from './detection';

const IN_KUBERNETES_WORDS = messagePattern(
  /You must be logged in to the server|asked for the client to provide credentials|Error from server \(Unauthorized\)|Unauthorized! (?:Token may|Configured service)|"reason": ?"Unauthorized"|reason: ["']Unauthorized["']|connection is unauthorized: Unauthorized|ApiError: Unauthorized|ApiException: \(401\)|The token provided is invalid or expired|Login failed \(401 Unauthorized\)|Failed to get client due to 401|dynamic\.exceptions\.UnauthorizedError/,
);
const IN_HTTP_WORDS = messagePattern(
  /[:=] ?["']?Unauthorized\b|401:? \(?Unauthorized|status code 'Unauthorized'|UnauthorizedError|[Ss]tatus ?[Cc](?:ode 401|ode: 401)\b|HTTP-Code: 401|HTTP\/1\.1 401|HTTP\/2 401|remote error: tls: (?:bad certificate|unknown certificate authority|certificate required)/,
);
/** client-go gives a 401 as this bare word, after what it was doing. */
const GO_CALLER =
  /\b(?:reflector|leaderelection|kubelet\w{0,20}|memcache|controller|event|webhook|status_manager)\.go:\d{1,5}\].{0,600}(?:: |err="|')Unauthorized\b/;

const NO_JOIN_TOKEN = messagePattern(/could not find a JWS signature in the cluster-info ConfigMap for token ID/);
const JOINED = messagePattern(/This node has joined the cluster|info signature and contents are valid/);

const FIX = 'Log in again, or fetch a new kubeconfig';

export const unauthorized: Rule = {
  cause: 'api.unauthorized',
  about: {
    when: 'The API server answers 401, or logs that it cannot authenticate a token or a client certificate; or kubeadm’s join token is unknown.',
    notFor: 'A 401 from a registry or an application. A known user who lacks a permission is `api.forbidden`.',
  },
  explains: POD_EFFECTS,
  tier: 'own-connection',
  detect: (world) => [
    ...clientErrors(world, OWN_ERRORS.unauthorized, () => ({
      brief: 'not logged in',
      summary: 'The API server does not accept your credentials; they may have expired.',
      fixes: [{ title: FIX }],
    })),
    ...activeMatches(world, IN_KUBERNETES_WORDS, NOT_AUTHENTICATED, IN_HTTP_WORDS)
      .filter(({ message }) => isRefusal(world, message))
      .map(({ message }) => tell(world, message)),
    ...activeMatches(world, NO_JOIN_TOKEN).map(({ message }) =>
      apiDetection(world, message, {
        certainty: 'likely',
        brief: 'join token not known',
        summary: 'The cluster does not know the token with which the node tries to join. Such a token lasts a day.',
        toSettle: 'Look for it on the control plane: kubeadm token list',
        fixes: [{ title: 'Make a new one on the control plane: kubeadm token create --print-join-command' }],
        ...unlessFollowedBy(world, message, JOINED),
      }),
    ),
  ],
};

function isRefusal(world: World, message: Message): boolean {
  const { text } = message;
  if ([KUBELET_FAILED, WEBHOOK_FAILED, OUT_OF_DATE].some((each) => each.test(text))) return false;
  if (NOT_AUTHENTICATED.test(text))
    return /bearer token|x509: /.test(text) && !/dial tcp|context (?:canc|dead)/.test(text);
  if (/is forbidden: |cannot \w{1,20} resource/.test(text)) return false;
  return IN_KUBERNETES_WORDS.test(text) || GO_CALLER.test(text) || isOfApi(world, message);
}

function tell(world: World, message: Message): Detection {
  const { text, subject } = message;
  const why = /token (?:has|is) expired/i.test(text)
    ? 'its token has expired'
    : /x509: |tls: /.test(text)
      ? 'its certificate is not from an authority that the server trusts'
      : 'they have expired, or are for another cluster';
  const reload = {
    title: 'Recreate the pod, and have its client reread the token file',
    detail: 'Service account tokens expire, and are void once their account or the signing key is replaced.',
  };
  return apiDetection(world, message, {
    brief: 'credentials not accepted',
    summary: `The API server does not accept the client’s credentials: ${why}.`,
    fixes:
      subject?.kind === 'Pod'
        ? [reload]
        : [
            { title: FIX, detail: 'On EKS, the IAM identity also needs an access entry, or a line in aws-auth.' },
            { ...reload, title: 'In a pod: recreate it' },
          ],
  });
}
