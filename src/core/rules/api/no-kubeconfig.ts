import { activeMatches, POD_EFFECTS } from '../../analysis/active-matches';
import { addressText } from '../../analysis/calls/connection-errors';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import type { Fix } from '../../model/finding';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { clientErrors, OWN_ERRORS } from './client-errors';
import { failedConnections } from './connection';
import { apiDetection } from './detection';

const NO_CONFIG = messagePattern([
  ['client-go', /no configuration has been provided/, 'invalid configuration: no configuration has been provided'],
  ['Python client', /Invalid kube-config file/, 'ConfigException: Invalid kube-config file. No configuration found.'],
  ['kubectl', /Missing or incomplete configuration info/, 'error: Missing or incomplete configuration info.'],
  ['kubectl', /current-context (?:is not set|must exist)/, 'error: current-context is not set'],
  ['client-go', /context was not found for specified context/, 'context was not found for specified context: shop'],
  ['kubectl', /no context exists with the name/, 'error: no context exists with the name: "shop"'],
  ['kubectl', /error: context "[^"]{1,200}" does not exist/, 'error: context "shop" does not exist'],
  [
    'Helm',
    /cluster unreachable: (?:stat |context "|error loading config)/,
    'Kubernetes cluster unreachable: context "shop" does not exist',
  ],
  ['client-go', /no server found for cluster/, 'no server found for cluster "shop"'],
  ['client-go', /cluster has no server defined/, 'invalid configuration: cluster has no server defined'],
  [
    'kubectl',
    /[Ee]rror loading config file "[^"]{0,200}(?:kube|k3s|rke2|admin)/,
    'error: error loading config file "/home/ada/.kube/config"',
  ],
  [
    'kubectl',
    /(?:\.kube[/\\]config|kubeconfig|admin\.conf|k3s\.yaml)"?: (?:no such file|permission denied|The system cannot find)/,
    'open /etc/rancher/k3s/k3s.yaml: permission denied',
  ],
  ['kube-rs', /[Ff]ailed to infer config/, 'Failed to infer configuration'],
  ['C# client', /kubeconfig file not found/, 'kubeconfig file not found at /home/ada/.kube/config'],
  ['a Kubernetes client', /[Cc]ould not (?:locate|find) (?:a )?kubeconfig/, 'Could not find kubeconfig'],
  ['JavaScript client', /No active cluster!/, 'Error: No active cluster!'],
  ['Terraform', /cannot create REST client: no client config/, 'cannot create REST client: no client config'],
  ['a Kubernetes client', /Could not find Kubernetes configuration/, 'Could not find Kubernetes configuration'],
  [
    'client-go',
    /unable to read (?:client-cert|client-key|certificate-authority) \S{1,400} for /,
    'unable to read client-cert /home/ada/client.crt for ada',
  ],
]);
const NOT_IN_CLUSTER = messagePattern(
  /[Uu]nable to load in-cluster config|Service host\/port is not set|Service token file does not exist|serviceaccount\/token: no such file/,
);
/** Many programs try one source of configuration and go on to the next. */
const TRIES_ANOTHER = /fall(?:ing)?[ -]?back|trying|will (?:try|use)|using default|ignoring/i;

const POINT_AT_ONE: Fix = {
  title: 'Point KUBECONFIG at a kubeconfig, or choose a context',
  detail:
    'sudo and CI jobs have a home folder of their own. kubeadm writes /etc/kubernetes/admin.conf, and k3s /etc/rancher/k3s/k3s.yaml.',
};
const PROVIDER: Fix = {
  title: 'Give the provider or the client library its host and credentials',
  detail: 'In Terraform they are empty while the cluster that they come from is being created or replaced.',
};
const MOUNT_TOKEN: Fix = { title: 'In a pod, set automountServiceAccountToken: true; outside one, load a kubeconfig' };

export const noKubeconfig: Rule = {
  cause: 'api.no-kubeconfig',
  about: {
    when: 'A client has no usable kubeconfig, context or service account token. It says so, or dials its default of localhost:8080 or localhost:80.',
    notFor: 'A program that only notes this and tries another source, or a local cluster on a port of its own.',
  },
  explains: POD_EFFECTS,
  tier: 'own-connection',
  detect: (world) => [
    ...clientErrors(world, OWN_ERRORS.noKubeconfig, () => ({
      brief: 'no kubeconfig',
      summary: 'No kubeconfig names a cluster to read.',
      fixes: [{ title: POINT_AT_ONE.title }],
    })),
    ...activeMatches(world, NO_CONFIG, NOT_IN_CLUSTER).flatMap(({ message }) => describeMessage(world, message)),
    ...failedConnections(world, 'fallback').map(({ message, address = { host: 'localhost' } }) =>
      apiDetection(world, message, {
        certainty: 'likely',
        brief: 'no kubeconfig, so it dials localhost',
        summary: `The client dials ${addressText(address)}, its default when no kubeconfig names a cluster.`,
        toSettle: 'As the same user, in the same environment, run: kubectl config current-context',
        fixes: address.port === 8080 ? [POINT_AT_ONE] : [PROVIDER, POINT_AT_ONE],
      }),
    ),
  ],
};

function describeMessage(world: World, message: Message): Detection[] {
  const { text, level } = message;
  if (level === 'info' || level === 'debug' || (TRIES_ANOTHER.test(text) && level !== 'fatal')) return [];
  const isInCluster = !NO_CONFIG.test(text);
  if (isInCluster && level === 'warning') return [];
  return [
    apiDetection(world, message, {
      brief: isInCluster ? 'no in-cluster configuration' : 'no usable kubeconfig',
      summary: isInCluster
        ? 'The client expects to run in a pod with a service account token, and finds none.'
        : text.includes('permission denied')
          ? 'The client may not read its kubeconfig.'
          : 'The client has no kubeconfig or context that names a cluster.',
      fixes: [isInCluster ? MOUNT_TOKEN : POINT_AT_ONE],
    }),
  ];
}
