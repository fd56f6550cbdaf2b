import { activeMatches, captured, POD_EFFECTS } from '../../analysis/active-matches';
import { whyCallFailed } from '../../analysis/calls/connection-errors';
import { AGGREGATED_FAILED, KUBELET_FAILED, WEBHOOK_FAILED } from '../../analysis/calls/relayed';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import type { ObjectRef } from '../../model/ref';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { apiDetection } from './detection';
import { DENIED_BY_KUBELET } from './rbac';

const HOST =
  /(?:\/\/|tcp |dialing )(\[[\da-f:]{2,45}\]|[\w.-]{1,253}):(?:10250|\d{1,5}\/containerLogs)|lookup ([\w.-]{1,253})|Session for client ([\w.-]{1,253})/;

const OWN_REASONS: readonly [RegExp, string][] = [
  [/tls: internal error|no serving certificate/, 'it has no serving certificate'],
  [/Unauthorized|provide credentials/, 'it does not accept the caller’s credentials'],
  [/pod does not exist|could not find the requested resource/, 'another node answers at that address'],
  [/no preferred addresses/, 'the node has no address'],
];
const FIXES: readonly [RegExp, string][] = [
  [/no serving/, 'Check the node’s pending kubelet-serving request (kubectl get csr), and approve it'],
  [/certificate/, 'Give the kubelet a serving certificate from the cluster’s authority (serverTLSBootstrap: true)'],
  [/credentials/, 'Check the kubelet’s clientCAFile against the API server’s --kubelet-client-certificate'],
  [/tunnel/, 'Check the tunnel’s agents (konnectivity, or the k3s or RKE2 agent), and their way to the control plane'],
  [/resolve/, 'Put InternalIP first in --kubelet-preferred-address-types, or make the node’s name resolve'],
  [/address/, 'Give the kubelet the right --node-ip'],
  [/refused/, 'Start the kubelet on that node'],
];

export const kubeletUnreachable: Rule = {
  cause: 'api.kubelet-unreachable',
  about: {
    when: 'Logs, exec, port-forward or a metrics scrape cannot reach a node’s kubelet on port 10250, or the tunnel to it is down.',
    notFor: 'A proxy that strips the Upgrade header, which is `stream.upgrade-refused`.',
  },
  explains: POD_EFFECTS,
  detect: (world) =>
    activeMatches(world, KUBELET_FAILED).flatMap(({ message }) =>
      isFailure(message.text) ? tell(world, message) : [],
    ),
};

function isFailure(text: string): boolean {
  // Webhooks and aggregated servers listen on 10250 too, since firewalls allow it.
  if ([WEBHOOK_FAILED, AGGREGATED_FAILED, DENIED_BY_KUBELET].some((each) => each.test(text))) return false;
  if (/probe (?:for |failed)|Probe failed/.test(text)) return false;
  return !!whyOf(text) || /error dialing backend|Error from server/.test(text);
}

function whyOf(text: string): string | undefined {
  return OWN_REASONS.find(([words]) => words.test(text))?.[1] ?? whyCallFailed(text);
}

function tell(world: World, message: Message): Detection {
  const host = captured(HOST, message.text);
  const why = whyOf(message.text);
  const isScrape = /:10250\/(?:stats|metrics|pods)/.test(message.text);
  const [, title = 'Open port 10250 of the nodes to the caller, and check the node’s address'] =
    FIXES.find(([words]) => words.test(why ?? '')) ?? [];
  return apiDetection(world, message, {
    // The pod whose log was asked for did not write this.
    ...(isScrape ? {} : { subject: null, container: undefined, severity: 'error', tier: 'secondary' }),
    brief: 'kubelet cannot be reached',
    summary: `${isScrape ? 'A metrics collector' : 'The API server'} cannot reach ${host ? `the kubelet on ${host}` : 'the node’s kubelet'}${why ? `: ${why}` : ''}.`,
    toSettle: 'Check the node and its address: kubectl get nodes -o wide',
    reliesOn: host ? [nodeAt(world, host)] : [],
    fixes: [{ title }],
  });
}

function nodeAt(world: World, host: string): ObjectRef {
  const listed = world.nodes.find(({ addresses }) => addresses.includes(host));
  return (
    listed?.ref ?? { kind: 'Node', name: world.pods.find(({ hostIp, node }) => hostIp === host && node)?.node ?? host }
  );
}
