import { activeMatches, POD_EFFECTS } from '../../analysis/active-matches';
import { attribute } from '../../analysis/attribution';
import { messageEvidence } from '../../analysis/evidence';
import { unschedulableFor } from '../../analysis/scheduling/unschedulable';
import type { Message } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const NOT_ALLOCATED = messagePattern([
  ['kubelet', /Allocate failed due to (?:device plugin|rpc error)/, 'Allocate failed due to rpc error: code = Unknown'],
  ['kubelet', /cannot allocate (?:unhealthy|unregistered) device/, 'cannot allocate unhealthy devices nvidia.com/gpu'],
]);
const NO_DRIVER = messagePattern([
  ['NVIDIA', /[Ff]ailed to initialize NVML/, 'Failed to initialize NVML: Driver/library version mismatch'],
  ['NVIDIA', /could not load NVML library/, 'Detected non-NVML platform: could not load NVML library'],
  ['NVIDIA', /Incompatible (?:strategy detected|platform detected)/, 'Incompatible strategy detected auto'],
  [
    'NVIDIA',
    /nvidia-container-cli: (?:initialization|device) error/,
    'nvidia-container-cli: initialization error: nvml',
  ],
  ['NVIDIA', /marking device as unhealthy/, 'XidCriticalError: Xid=79 on Device=GPU-0; marking device as unhealthy'],
]);

export const devicePluginFailing: Rule = {
  cause: 'node.device-plugin-failing',
  about: {
    when: 'The kubelet rejects a pod because a device plugin fails or has no healthy device, or the GPU driver cannot be loaded.',
    notFor: 'A rejected pod whose workload has all its pods again.',
  },
  explains: [...POD_EFFECTS, 'schedule.no-device'],
  detect(world) {
    const active = activeMatches(world, NOT_ALLOCATED, NO_DRIVER).map(({ message }) => message);
    const rejected = world
      .matching(NOT_ALLOCATED)
      .flatMap(({ message }) => (isStillShort(world, message) ? message : []));
    const waiting = unschedulableFor(world, 'device').flatMap(({ alike }) =>
      alike.flatMap(({ pod }) => pod?.ref ?? []),
    );
    return [...new Set([...active, ...rejected])].map((message) => ({
      ...attribute(world, message),
      certainty: 'likely',
      brief: 'the node’s devices are unusable',
      summary: `The device plugin or the driver of ${world.pod(message.subject)?.node ?? 'the node'} cannot provide its devices.`,
      evidence: [messageEvidence(message)],
      affects: waiting,
      fixes: [
        NO_DRIVER.test(message.text)
          ? {
              title: 'Check the driver with nvidia-smi on the node, and that the pod runs with the nvidia runtime',
              detail: 'If the node has no GPU, keep the plugin off it with a nodeSelector.',
            }
          : { title: 'Read the log of the device plugin’s pod on that node, restart it, and delete the rejected pods' },
      ],
    }));
  },
};

/** A controller replaces a rejected pod at once, and the replacement is rejected in its turn. */
function isStillShort(world: World, { subject }: Message): boolean {
  const workload = subject && world.workload(world.rolloutOf(subject));
  return workload ? workload.kind !== 'Job' && workload.ready < workload.desired : !!subject && world.isExcerpt;
}
