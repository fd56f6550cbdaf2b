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

export const AGGREGATED_FAILED = messagePattern(
  /failing or missing response from|no response from https:|\bv\d\w{0,8}\.[a-z\d.-]{1,100} failed with: |loading OpenAPI spec for "|FailedDiscoveryCheck|\(MissingEndpoints\)|False \((?:ServiceNotFound|EndpointsNotFound|ServicePortError|ServiceAccessError)\)|stale GroupVersion discovery|unable to retrieve the complete list of server APIs|couldn't get resource list for|unable to handle the request \(\w{1,16} [a-z]{1,60}\.|unable to fetch metrics from \w{1,10} metrics API|Metrics API not available|failed to discover some groups|Discovery failed for some groups/,
);

export const KUBELET_FAILED = messagePattern(
  /error dialing backend|:\d{1,5}\/containerLogs\/|:10250\/(?:exec|attach|portForward|run|logs|stats|metrics|pods)|dial tcp \S{1,100}:10250|while dialing \S{1,100}:10250|No agent available|currently no tunnels available|No SSH tunnels currently open|failed to find Session for client|no preferred addresses found|no serving certificate available for the kubelet|unable to upgrade connection: (?:Unauthorized|pod does not exist)|provide credentials \( ?pods\/log/,
);

export const ETCD_DIALLED = messagePattern(
  /createTransport failed to connect to .{0,200}(?::2379|:4001|etcd)|etcd-endpoints:\/\/|retrying of unary invoker failed|dial tcp \S{1,100}:2379/,
);

export const PLUGIN_FAILED = messagePattern(
  /getting credentials ?: |exec plugin: invalid apiVersion|exec plugin is configured to use|exec plugin cannot support|exec: executable \S{1,200} (?:not found|failed)|client-go credential plugin that is not installed|[Nn]o Auth Provider found for name|auth plugin has been removed|error executing access token command|exec: process returned|exec: plugin api version|exec: failed to decode process output|gke-gcloud-auth-plugin, which is needed|unable to run auth exec|auth exec command .{1,300} failed|external exec failed|no kind "ExecCredential" is registered|kubelogin is not installed|spawn(?:Sync)? \S{0,200}(?:aws|aws-iam-authenticator|gke-gcloud-auth-plugin|kubelogin) ENOENT/,
);

/** A discovery error that holds a request of its own failed on the way to the API server. */
const OWN_REQUEST = /(?:server APIs|resource list for).{0,200}: Get "?http/;

export function isRelayed(text: string): boolean {
  return (
    [WEBHOOK_FAILED, KUBELET_FAILED, ETCD_DIALLED, PLUGIN_FAILED].some((each) => each.test(text)) ||
    /error trying to reach service/i.test(text) ||
    (AGGREGATED_FAILED.test(text) && !OWN_REQUEST.test(text) && !/: Unauthorized|provide credentials/.test(text))
  );
}
