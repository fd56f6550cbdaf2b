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

const IN_KUBERNETES_WORDS = messagePattern([
  ['kubectl', /You must be logged in to the server/, 'error: You must be logged in to the server (Unauthorized)'],
  [
    'client-go',
    /asked for the client to provide credentials/,
    'the server has asked for the client to provide credentials',
  ],
  ['kubectl', /Error from server \(Unauthorized\)/, 'Error from server (Unauthorized): pods'],
  [
    'fabric8',
    /Unauthorized! (?:Token may|Configured service)/,
    'Unauthorized! Token may have expired! Please log-in again.',
  ],
  ['API server', /"reason": ?"Unauthorized"/, '"message":"Unauthorized","reason":"Unauthorized","code":401'],
  ['kube-rs', /reason: ["']Unauthorized["']/, 'reason: "Unauthorized", code: 401'],
  [
    'Calico',
    /connection is unauthorized: Unauthorized/,
    'error getting ClusterInformation: connection is unauthorized: Unauthorized',
  ],
  ['kube-rs', /ApiError: Unauthorized/, 'ApiError: Unauthorized'],
  ['Python client', /ApiException: \(401\)/, 'kubernetes.client.exceptions.ApiException: (401)'],
  ['oc', /The token provided is invalid or expired/, 'error: The token provided is invalid or expired.'],
  ['oc', /Login failed \(401 Unauthorized\)/, 'Login failed (401 Unauthorized)'],
  ['Ansible', /Failed to get client due to 401/, 'Failed to get client due to 401'],
  ['Python client', /dynamic\.exceptions\.UnauthorizedError/, 'kubernetes.dynamic.exceptions.UnauthorizedError: 401'],
]);
const IN_HTTP_WORDS = messagePattern([
  ['client-go', /[:=] ?["']?Unauthorized\b/, 'failed to list *v1.Pod: Unauthorized'],
  ['an HTTP client', /401:? \(?Unauthorized/, '401 Unauthorized'],
  ['C# client', /status code 'Unauthorized'/, "Operation returned an invalid status code 'Unauthorized'"],
  ['an HTTP client', /UnauthorizedError/, 'UnauthorizedError: 401'],
  ['kubeclient', /[Ss]tatus ?[Cc](?:ode 401|ode: 401)\b/, 'HTTP status code 401'],
  ['JavaScript client', /HTTP-Code: 401/, 'Error: HTTP-Code: 401'],
  ['curl', /HTTP\/1\.1 401/, '< HTTP/1.1 401 Unauthorized'],
  ['curl', /HTTP\/2 401/, '< HTTP/2 401'],
  [
    'Go',
    /remote error: tls: (?:bad certificate|unknown certificate authority|certificate required)/,
    'remote error: tls: bad certificate',
  ],
]);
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
      .map(({ message }) => describeRejection(world, message)),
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

function describeRejection(world: World, message: Message): Detection {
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
