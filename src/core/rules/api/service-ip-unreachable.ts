import { POD_EFFECTS } from '../../analysis/active-matches';
import { addressText, isServiceAddress } from '../../analysis/calls/connection-errors';
import type { Detection } from '../../model/detection';
import type { Fix } from '../../model/finding';
import type { ObjectRef } from '../../model/ref';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { failedConnections, type FailedConnection } from './connection';
import { apiDetection, unlessRecovered } from './detection';

const PROXY: Fix = {
  title: 'Check kube-proxy and the network plugin on the pod’s node',
  detail: 'The address is virtual: the node’s rules must turn it into an API server’s.',
};
const FILTERS: Fix = { title: 'Allow the pod to reach the API server’s own port, in NetworkPolicies and firewalls' };
const BACKENDS: Fix = { title: 'Check that the API server is up, and listed in the endpoints of default/kubernetes' };
const DNS: Fix = { title: 'Check the cluster’s DNS, and the pod’s dnsPolicy' };

export const serviceIpUnreachable: Rule = {
  cause: 'api.service-ip-unreachable',
  about: {
    when: 'A pod or a network plugin cannot connect to the `kubernetes` Service, such as 10.96.0.1:443. Where that Service is not shown, the first address of a private range is taken for it.',
    notFor: 'A connection to the API server’s own address, which is `api.unreachable`.',
  },
  explains: POD_EFFECTS,
  detect: (world) => failedConnections(world, 'service').flatMap((each) => tell(world, each)),
};

function tell(world: World, { message, address, way }: FailedConnection): Detection[] {
  if (!address) return [];
  const isName = way?.name === 'unresolved';
  return [
    apiDetection(world, message, {
      certainty: isServiceAddress(world, address) ?? 'likely',
      brief: `cannot reach the API at ${address.host}`,
      summary: `The kubernetes Service at ${addressText(address)} cannot be reached from inside the cluster${way ? `: ${way.how}` : ''}.`,
      toSettle:
        'Compare the pod’s IP with its node’s podCIDR (kubectl get pods -A -o wide), and read kube-proxy’s log on that node.',
      reliesOn: pathOf(world, message.subject),
      tier: isName ? 'secondary' : undefined,
      fixes: isName ? [DNS] : way?.name === 'refused' ? [BACKENDS, PROXY] : [PROXY, FILTERS],
      ...unlessRecovered(world, message),
    }),
  ];
}

/** A log that does not say whose it is may be that of any failing pod beside it. */
function pathOf(world: World, speaker: ObjectRef | undefined): ObjectRef[] {
  if (!speaker) return world.pods.filter(({ ready }) => !ready).map(({ ref }) => ref);
  const node = world.pod(speaker)?.node;
  return node ? [{ kind: 'Node', name: node }] : [];
}
