// What the kubelet, or a program, says of a Secret, a ConfigMap or a key that it did not find.
import { attribute, type Attribution } from '../../analysis/attribution';
import { containerOf, latestMessages, mayBeWaiting } from '../../analysis/current';
import { failedRunOf } from '../../analysis/failed-runs';
import { programMessages } from '../../analysis/prose';
import type { Message } from '../../model/facts';
import { messagePattern } from '../../patterns/message-pattern';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';

export const NO_SECRET = messagePattern(/\bsecrets? \\?"([^"\\]{1,253})\\?" not found/i);
export const NO_CONFIGMAP = messagePattern(/\bconfigmaps? \\?"([^"\\]{1,253})\\?" not found/i);
export const NO_ENV_KEY = messagePattern(
  /couldn't find key (\S{1,253}) in (Secret|ConfigMap) (?:([\w-]{1,63})\/)?([\w.-]{0,252}\w)/i,
);
export const NO_VOLUME_KEY = messagePattern(/references non-existent (config|secret) key(?:: ([\w.-]{1,253}))?/);

const FROM_KUBELET =
  /MountVolume|CreateContainerConfigError|(?:^|Error: |message"?: ['"]?)(?:secret|configmap)s? \\?"|Couldn't get (?:secret|configMap)|couldn't find key|references non-existent/i;
/** The pull goes on without it, and the registry's answer tells whether it was needed. */
const OF_A_PULL_SECRET = /pull secret/i;
const ONLY_LOOKING = /\s(?:get|describe|delete)\s/;

export interface ConfigError {
  message: Message;
  whose: Attribution;
  /** The error keeps a pod from starting. Otherwise a program or a client asked for the object, in whichever namespace. */
  isKubelets: boolean;
}

/** The newest of each container, so that a missing key outdates its missing Secret. */
export const configErrors = onceForEachWorld((world): readonly ConfigError[] => {
  const matched = programMessages(world, NO_SECRET, NO_CONFIGMAP, NO_ENV_KEY, NO_VOLUME_KEY);
  // Controllers say the same of their own objects, such as an Ingress, and that stops no pod.
  const isOfPod = ({ subject, text }: Message): boolean =>
    (subject?.kind ?? 'Pod') === 'Pod' && !OF_A_PULL_SECRET.test(text);
  return latestMessages(world, (message) => matched.has(message) && isOfPod(message)).flatMap(
    (message): ConfigError[] => {
      const whose = attribute(world, message);
      if (message.source !== 'text' || FROM_KUBELET.test(message.text))
        return stillWaits(world, message) ? [{ message, whose, isKubelets: true }] : [];
      if (whose.severity !== 'error' || ONLY_LOOKING.test(message.section?.command ?? '')) return [];
      const [pod, container] = [world.pod(message.subject), containerOf(world, message)];
      if (pod && container) return failedRunOf(world, pod, container) ? [{ message, whose, isKubelets: false }] : [];
      return [
        {
          message,
          whose: message.text.includes('from server') ? { ...whose, tier: 'client-error' } : whose,
          isKubelets: false,
        },
      ];
    },
  );
});

function stillWaits(world: World, message: Message): boolean {
  const pod = world.pod(message.subject);
  if (!pod) return true;
  const isOfVolume = message.text.includes('MountVolume');
  const container = containerOf(world, message);
  if (!isOfVolume)
    return (container ? [container] : pod.containers).some((each) => mayBeWaiting(each, /CreateContainerConfigError/));
  // A volume is mounted before the pod gets its address or starts any container.
  const hasAddress = pod.ips.length > 0 && !pod.hostNetwork;
  return !hasAddress && pod.containers.every((each) => mayBeWaiting(each, /ContainerCreating|PodInitializing/));
}
