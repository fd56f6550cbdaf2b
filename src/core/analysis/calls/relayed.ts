// The API server was reached, or was never tried: something behind it or before it failed. Whatever network or TLS
// error such a message ends with belongs to that failure.
import type { ObjectRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import { serviceNamed } from '../../world/address';

export const WEBHOOK_FAILED = messagePattern(
  /[Ff]ailed calling (?:admission )?webhook|failed to call webhook|conversion webhook for .{1,200} failed/,
);

export function webhookService(text: string): ObjectRef | undefined {
  return serviceNamed(/https:\/\/([a-z\d-]{1,63}\.[a-z\d-]{1,63}\.svc)\b/.exec(text)?.[1] ?? '');
}

export const AGGREGATED_FAILED = messagePattern([
  ['API server', /failing or missing response from/, 'failing or missing response from https://10.1.0.4:4443'],
  ['API server', /no response from https:/, 'no response from https://10.1.0.4:4443'],
  [
    'API server',
    /\bv\d\w{0,8}\.[a-z\d.-]{1,100} failed with: /,
    'v1beta1.metrics.k8s.io failed with: Operation cannot be fulfilled',
  ],
  ['API server', /loading OpenAPI spec for "/, 'loading OpenAPI spec for "v1beta1.metrics.k8s.io" failed with:'],
  [
    'kubectl',
    /FailedDiscoveryCheck/,
    'v1beta1.metrics.k8s.io  kube-system/metrics-server  False (FailedDiscoveryCheck)',
  ],
  ['kubectl', /\(MissingEndpoints\)/, 'v1beta1.metrics.k8s.io  kube-system/metrics-server  False (MissingEndpoints)'],
  [
    'kubectl',
    /False \((?:ServiceNotFound|EndpointsNotFound|ServicePortError|ServiceAccessError)\)/,
    'v1beta1.metrics.k8s.io  kube-system/metrics-server  False (ServiceNotFound)',
  ],
  ['client-go', /stale GroupVersion discovery/, 'stale GroupVersion discovery: metrics.k8s.io/v1beta1'],
  [
    'client-go',
    /unable to retrieve the complete list of server APIs/,
    'unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1',
  ],
  ['client-go', /couldn't get resource list for/, "couldn't get resource list for metrics.k8s.io/v1beta1"],
  [
    'client-go',
    /unable to handle the request \(\w{1,16} [a-z]{1,60}\./,
    'the server is currently unable to handle the request (get pods.metrics.k8s.io)',
  ],
  [
    'HorizontalPodAutoscaler',
    /unable to fetch metrics from \w{1,10} metrics API/,
    'unable to fetch metrics from resource metrics API',
  ],
  ['kubectl', /Metrics API not available/, 'error: Metrics API not available'],
  [
    'garbage collector',
    /failed to discover some groups/,
    'failed to discover some groups: map[metrics.k8s.io/v1beta1:',
  ],
  ['namespace controller', /Discovery failed for some groups/, 'Discovery failed for some groups, 1 failing'],
]);

export const KUBELET_FAILED = messagePattern([
  ['API server', /error dialing backend/, 'Error from server: error dialing backend: EOF'],
  ['API server', /:\d{1,5}\/containerLogs\//, 'Get "https://10.0.0.5:10250/containerLogs/shop/till-0/app": EOF'],
  [
    'API server',
    /:10250\/(?:exec|attach|portForward|run|logs|stats|metrics|pods)/,
    'Post "https://10.0.0.5:10250/exec/shop/till-0/app": EOF',
  ],
  ['API server', /dial tcp \S{1,100}:10250/, 'dial tcp 10.0.0.5:10250: i/o timeout'],
  ['k3s', /while dialing \S{1,100}:10250/, 'proxy error from 127.0.0.1:6443 while dialing 10.0.0.5:10250, code 502'],
  ['Konnectivity', /No agent available/, 'error dialing backend: No agent available'],
  ['API server’s tunnel', /currently no tunnels available/, 'currently no tunnels available'],
  [
    'API server',
    /No SSH tunnels currently open/,
    'No SSH tunnels currently open. Were the targets able to accept an ssh-key',
  ],
  ['Rancher’s remotedialer', /failed to find Session for client/, 'failed to find Session for client node-a'],
  ['API server', /no preferred addresses found/, 'no preferred addresses found; known addresses: []'],
  [
    'kubelet',
    /no serving certificate available for the kubelet/,
    'TLS handshake error from 10.0.0.1:41822: no serving certificate available for the kubelet',
  ],
  [
    'kubectl',
    /unable to upgrade connection: (?:Unauthorized|pod does not exist)/,
    'error: unable to upgrade connection: Unauthorized',
  ],
  [
    'kubectl',
    /provide credentials \( ?pods\/log/,
    'the server has asked for the client to provide credentials ( pods/log till-0)',
  ],
]);

export const ETCD_DIALLED = messagePattern(
  /createTransport failed to connect to .{0,200}(?::2379|:4001|etcd)|etcd-endpoints:\/\/|retrying of unary invoker failed|dial tcp \S{1,100}:2379/,
);

export const PLUGIN_FAILED = messagePattern([
  ['client-go', /getting credentials ?: /, 'getting credentials: exec: exit status 1'],
  [
    'client-go',
    /exec plugin: invalid apiVersion/,
    'exec plugin: invalid apiVersion "client.authentication.k8s.io/v1alpha1"',
  ],
  [
    'client-go',
    /exec plugin is configured to use/,
    'exec plugin is configured to use API version client.authentication.k8s.io/v1',
  ],
  [
    'client-go',
    /exec plugin cannot support/,
    'exec plugin cannot support interactive mode: standard input is not a terminal',
  ],
  ['client-go', /exec: executable \S{1,200} (?:not found|failed)/, 'exec: executable aws failed with exit code 255'],
  [
    'client-go',
    /client-go credential plugin that is not installed/,
    'It looks like you are trying to use a client-go credential plugin that is not installed.',
  ],
  ['client-go', /[Nn]o Auth Provider found for name/, 'no Auth Provider found for name "oidc"'],
  ['client-go', /auth plugin has been removed/, 'error: The gcp auth plugin has been removed.'],
  [
    'client-go',
    /error executing access token command/,
    'error executing access token command "gcloud config config-helper"',
  ],
  ['Python client', /exec: process returned/, 'ERROR:root:exec: process returned 255.'],
  [
    'Python client',
    /exec: plugin api version/,
    'exec: plugin api version client.authentication.k8s.io/v1beta1 does not match',
  ],
  ['Python client', /exec: failed to decode process output/, 'ERROR:root:exec: failed to decode process output'],
  [
    'gcloud',
    /gke-gcloud-auth-plugin, which is needed/,
    'gke-gcloud-auth-plugin, which is needed for continued use of kubectl, was not found',
  ],
  ['kube-rs', /unable to run auth exec/, 'unable to run auth exec: No such file or directory (os error 2)'],
  ['kube-rs', /auth exec command .{1,300} failed/, 'auth exec command \'"aws" "eks" "get-token"\' failed with status'],
  ['C# client', /external exec failed/, 'external exec failed due to:'],
  [
    'client-go',
    /no kind "ExecCredential" is registered/,
    'no kind "ExecCredential" is registered for version "client.authentication.k8s.io/v1alpha1"',
  ],
  [
    'Azure’s kubeconfig',
    /kubelogin is not installed/,
    'kubelogin is not installed which is required to connect to AAD enabled cluster.',
  ],
  [
    'JavaScript client',
    /spawn(?:Sync)? \S{0,200}(?:aws|aws-iam-authenticator|gke-gcloud-auth-plugin|kubelogin) ENOENT/,
    'Error: spawnSync aws ENOENT',
  ],
]);

/** A discovery error that holds a request of its own failed on the way to the API server. */
const OWN_REQUEST = /(?:server APIs|resource list for).{0,200}: Get "?http/;

export function isRelayed(text: string): boolean {
  return (
    [WEBHOOK_FAILED, KUBELET_FAILED, ETCD_DIALLED, PLUGIN_FAILED].some((each) => each.test(text)) ||
    /error trying to reach service/i.test(text) ||
    (AGGREGATED_FAILED.test(text) && !OWN_REQUEST.test(text) && !/: Unauthorized|provide credentials/.test(text))
  );
}
