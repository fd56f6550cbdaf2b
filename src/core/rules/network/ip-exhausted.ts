import { messagePattern } from '../../patterns/message-pattern';
import type { Rule } from '../rule';
import { sandboxDetection, sandboxFailures } from './sandbox';

export const NO_ADDRESS_LEFT = messagePattern([
  [
    'host-local',
    /no IP addresses available in (?:range set|network)/i,
    'no IP addresses available in range set: 10.1.0.1-10.1.0.254',
  ],
  [
    'AWS VPC CNI',
    /failed to assign an IP address to container/i,
    'add cmd: failed to assign an IP address to container',
  ],
  [
    'Cilium',
    /postIpamFailure.{0,20}(?:range is full|No more IPs|no IPs currently available|all pools exhausted)/i,
    '[POST /ipam][502] postIpamFailure  range is full',
  ],
  ['Cilium', /all CIDR ranges are exhausted/i, 'all CIDR ranges are exhausted'],
  ['Azure CNI', /Failed to allocate address: No available/i, 'Failed to allocate address: No available addresses'],
  ['Azure CNI', /not enough IPs available/i, 'not enough IPs available'],
  ['Azure CNI', /no IPs available, waiting on /i, 'no IPs available, waiting on Azure CNS to allocate more'],
  ['EC2', /InsufficientFreeAddressesInSubnet/i, 'api error InsufficientFreeAddressesInSubnet'],
  ['EC2', /InsufficientCidrBlocks/i, 'api error InsufficientCidrBlocks'],
  ['AWS VPC CNI', /no available IP\/Prefix addresses/i, 'no available IP/Prefix addresses'],
  ['Calico', /IPAM allocated only 0/i, 'IPAM allocated only 0'],
  ['Calico', /Assigned 0 out of \d{1,3} requested IPv/i, 'Assigned 0 out of 1 requested IPv4 addresses'],
  ['Calico', /No IPs available in pools/i, 'No IPs available in pools'],
  ['Whereabouts', /Could not allocate IP in range/i, 'Could not allocate IP in range: ip: 10.1.0.1'],
  [
    'node IPAM controller',
    /there are no remaining CIDRs left/i,
    'CIDR allocation failed; there are no remaining CIDRs left to allocate',
  ],
  ['Compute Engine', /IP_SPACE_EXHAUSTED/i, 'IP_SPACE_EXHAUSTED'],
]);
const RANGE = /range set: ([\da-f.:]{2,39}-[\da-f.:]{1,38}[\da-f])/;

export const ipExhausted: Rule = {
  cause: 'network.ip-exhausted',
  about: {
    when: 'The network plugin has no address left for a pod: host-local, the AWS and Azure plugins, Calico, Cilium or Whereabouts.',
    notFor: 'A pod that has had its address since.',
  },
  explains: ['rollout.stalled'],
  replaces: ['network.cni-not-ready'],
  detect: (world) =>
    sandboxFailures(world, NO_ADDRESS_LEFT).map((message) => {
      const range = RANGE.exec(message.text)?.[1];
      const node = world.pod(message.subject)?.node;
      // The AWS plugin says the same when its daemon is not up.
      const isVague = message.text.includes('failed to assign an IP');
      return {
        ...sandboxDetection(message),
        certainty: isVague ? 'likely' : 'confirmed',
        brief: 'no pod IP left',
        summary: `The network plugin has no free pod address${node ? ` on node ${node}` : ''}${range ? ` in ${range}` : ''}.`,
        toSettle: isVague ? 'Check the subnet’s free addresses, and read ipamd.log on the node.' : undefined,
        fixes: [
          { title: 'Widen the pod range or the subnet, or run fewer pods on the node' },
          {
            title: 'If it runs fewer pods than it has addresses, release the leaked ones',
            detail: range && 'host-local keeps a file for each in /var/lib/cni/networks.',
          },
        ],
      };
    }),
};
