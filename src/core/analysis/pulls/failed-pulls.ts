// The image pulls that are failing now.
import type { Message, PodFacts } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { containerOf, latestMessages, mayBeWaiting } from '../current';
import { programMessages } from '../prose';
import { faultIn, registryOf, type PullFault } from './registry-errors';

// "Back-off pulling image" alone does not hold the registry's answer; newer kubelets append it.
const PULL_FAILED = messagePattern([
  ['kubelet', /failed to pull (?:and unpack )?image/i, 'Failed to pull image "till:2"'],
  ['container runtime', /failed pulling image/i, 'failed pulling image "till:2"'],
  ['containerd', /failed to resolve (?:image|reference)/i, 'failed to resolve reference "docker.io/library/till:2"'],
  ['kubelet', /ErrImagePull"?: /i, 'failed to "StartContainer" for "app" with ErrImagePull: "rpc error'],
  ['kubelet', /PullImage .{0,400}failed/i, '"PullImage from image service failed"'],
  ['kubelet', /Failed to apply default image tag/i, 'Failed to apply default image tag "Till:2"'],
  ['kubelet', /pull policy of Never/i, 'Container image "till:2" is not present with pull policy of Never'],
  ['Docker', /error pulling image/i, 'error pulling image configuration: download failed'],
  ['container runtime', /pulling image failed/i, 'pulling image failed'],
  [
    'CRI-O',
    /(?:initializing source|unable to pull image:?) (?:docker:\/\/|\S{1,300}: )/i,
    'initializing source docker://till:2',
  ],
]);
/** Answers that only a registry gives, for a paste that has nothing around them. */
const BARE_ANSWER = messagePattern([
  ['Docker', /pull access denied/i, 'pull access denied for till, repository does not exist'],
  ['CRI-O', /pinging (?:docker|container) registry/i, 'pinging container registry registry.example.com'],
  [
    'Docker',
    /trying to pull repository \S{1,300}: /i,
    'Trying to pull repository registry.example.com/till: not found',
  ],
  ['Docker', /manifest for \S{1,300} not found/i, 'manifest for till:2 not found: manifest unknown'],
  ['CRI-O', /reading manifest \S{1,200} in /i, 'reading manifest 2 in registry.example.com/till: manifest unknown'],
  [
    'Docker Hub',
    /reached your (?:unauthenticated )?pull rate limit/i,
    'toomanyrequests: You have reached your pull rate limit.',
  ],
  ['Docker', /no matching manifest for /i, 'no matching manifest for linux/arm64 in the manifest list entries'],
  ['containerd', /no match for platform in manifest/i, 'no match for platform in manifest: not found'],
  [
    'CRI-O',
    /no image found in (?:manifest list|image index)/i,
    'no image found in manifest list for architecture arm64',
  ],
  [
    'Docker',
    /from daemon: (?:Get|Head) "?https?:\/\/\S{1,300}\/v2\//i,
    'Error response from daemon: Get "https://registry.example.com/v2/": EOF',
  ],
]);
const PULLING = /ImagePull|ErrImage|InvalidImageName|RegistryUnavailable|ContainerCreating|PodInitializing/;
const IMAGE =
  /\b(?:image|reference|image tag|PullImage)[ =]\\?"([^"\\\s]{1,400})|(?:manifest for|access denied for|pull image) ([\w.:@/-]{1,400}\w)|docker:\/\/([\w.:@/-]{1,400}\w)/i;

export interface FailedPull {
  fault?: PullFault;
  message: Message;
  pod?: PodFacts;
  image?: string;
  /** `Image corp/api:7`, or `The image`. */
  what: string;
  /** `Registry quay.io`, or `The registry`. */
  registry: string;
}

export const failedPulls = onceForEachWorld((world): readonly FailedPull[] => {
  const matched = programMessages(world, PULL_FAILED, BARE_ANSWER);
  const isAnswer = (message: Message): boolean => {
    const { source, reason, text } = message;
    if (!matched.has(message) && !(source === 'status' && reason === 'ErrImagePull' && text !== reason)) return false;
    // A paste may cut a line off before its answer.
    return (!world.isExcerpt || !!faultIn(text)) && stillPulls(world, message);
  };
  return latestMessages(world, isAnswer).map((message) => {
    const image = containerOf(world, message)?.image ?? imageIn(message.text);
    return {
      fault: faultIn(message.text),
      message,
      pod: world.pod(message.subject),
      image,
      what: image ? `Image ${image}` : 'The image',
      registry: image ? `Registry ${registryOf(image)}` : 'The registry',
    };
  });
});

function imageIn(text: string): string | undefined {
  return IMAGE.exec(text)?.slice(1).find(Boolean);
}

function stillPulls(world: World, message: Message): boolean {
  const pod = world.pod(message.subject);
  if (!pod) return world.isExcerpt || message.subject?.kind === 'Pod' || !message.subject;
  const container = containerOf(world, message);
  if (!container) return pod.containers.some((each) => mayBeWaiting(each, PULLING));
  const named = imageIn(message.text);
  // A pod's image can be edited in place, which leaves the old answer behind.
  const isEdited = message.source === 'event' && !!named && !!container.image && named !== container.image;
  return !isEdited && mayBeWaiting(container, PULLING);
}
