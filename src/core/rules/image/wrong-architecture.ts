import { attribute, type Attribution } from '../../analysis/attribution';
import { containerOf, latestMessages } from '../../analysis/current';
import { changesIn, fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { failedRunOf, failedRuns } from '../../analysis/failed-runs';
import { programMessages } from '../../analysis/prose';
import { failedPulls } from '../../analysis/pulls/failed-pulls';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { rollBack } from '../../fixes/common';
import type { Detection } from '../../model/detection';
import type { Message, PodFacts } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { briefWith, describePull } from './pulls';

const CANNOT_EXECUTE = messagePattern(/exec format error/i);
const PLATFORM = /no matching manifest for (\w{1,20}\/\w{1,20})|for architecture "?(\w{1,20})/;
/** The kernel says the same of a module. */
const OF_A_MODULE = /modprobe|insmod|could not insert/;

export const wrongArchitecture: Rule = {
  cause: 'image.wrong-architecture',
  about: {
    when: 'The image has no build for the node’s platform, or its program fails with "exec format error". That is `likely`, since a script without a `#!` line fails alike.',
  },
  explains: ['rollout.stalled'],
  replaces: ['container.crash'],
  *detect(world) {
    for (const pull of failedPulls(world)) {
      if (pull.fault !== 'wrong-architecture') continue;
      const platform = PLATFORM.exec(pull.message.text)?.slice(1).find(Boolean) ?? architectureOf(world, pull.pod);
      yield describePull(world, pull, {
        brief: briefWith('wrong architecture', pull.image),
        summary: `${pull.what} has no build for ${platform ?? 'the node’s platform'}.`,
        fixes: remedies(platform),
      });
    }
    for (const { pod, container, path, message = '' } of failedRuns(world)) {
      if (!CANNOT_EXECUTE.test(message)) continue;
      const whose = { subject: pod.ref, container: container.name, severity: 'error' } as const;
      yield describeFailedStart(world, whose, fieldEvidence(pod, [...path, 'message'], message));
    }
    const matched = programMessages(world, CANNOT_EXECUTE);
    for (const message of latestMessages(world, (each) => matched.has(each) && stillFails(world, each))) {
      const whose = attribute(world, message);
      if (whose.severity === 'error' || !whose.subject)
        yield describeFailedStart(world, whose, messageEvidence(message));
    }
  },
};

function stillFails(world: World, message: Message): boolean {
  if (OF_A_MODULE.test(message.text)) return false;
  const pod = world.pod(message.subject);
  const container = containerOf(world, message);
  return (
    !pod || !container?.state || !!failedRunOf(world, pod, container) || (message.reason === 'Unhealthy' && !pod.ready)
  );
}

function describeFailedStart(world: World, whose: Attribution, proof: Evidence): Detection {
  const pod = world.pod(whose.subject);
  const image = pod?.containers.find(({ name }) => name === whose.container)?.image;
  const architecture = architectureOf(world, pod);
  const step = stepThatBrought(world, pod);
  return {
    ...whose,
    certainty: 'likely',
    brief: briefWith('wrong architecture', image),
    summary: `The node cannot execute the program${image ? ` in ${image}` : ''}: it is not built for ${architecture ?? 'the node’s processor'}.`,
    evidence: [proof, ...changesIn(step, 'image', whose.container), ...changesIn(step, 'command', whose.container)],
    toSettle: `List its platforms: docker manifest inspect -v ${image ?? 'IMAGE'}. If the node’s is there, the entry point is a script that lacks its #! line.`,
    since: pod?.createdAt,
    fixes: [...rollBack(world, step), ...remedies(architecture)],
  };
}

function architectureOf(world: World, pod: PodFacts | undefined): string | undefined {
  return world.node(pod?.node)?.architecture;
}

function remedies(platform: string | undefined): Detection['fixes'] {
  return [
    { title: `Build the image for ${platform ?? 'the node’s platform'} too` },
    { title: 'Keep the pod on nodes that it fits', detail: 'Add a nodeSelector on kubernetes.io/arch.' },
  ];
}
