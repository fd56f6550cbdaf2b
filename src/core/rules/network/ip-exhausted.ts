import { messagePattern } from '../../patterns/message-pattern';
import type { Rule } from '../rule';
import { sandboxDetection, sandboxFailures } from './sandbox';

export const NO_ADDRESS_LEFT = messagePattern(
  /no IP addresses available in (?:range set|network)|failed to assign an IP address to container|postIpamFailure.{0,20}(?:range is full|No more IPs|no IPs currently available|all pools exhausted)|all CIDR ranges are exhausted|Failed to allocate address: No available|not enough IPs available|no IPs available, waiting on |InsufficientFreeAddressesInSubnet|InsufficientCidrBlocks|no available IP\/Prefix addresses|IPAM allocated only 0|Assigned 0 out of \d{1,3} requested IPv|No IPs available in pools|Could not allocate IP in range|there are no remaining CIDRs left|IP_SPACE_EXHAUSTED/i,
);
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
