import { patchContainer } from '../../fixes/container-patch';
import type { Detection } from '../../model/detection';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import {
  CONTAINER_EFFECTS,
  containerErrors,
  describeContainerError,
  failingContainerWords,
  type ContainerError,
} from '../container-errors';

const REFUSED = messagePattern(
  /has runAsNonRoot and image (?:will run as root|has non-numeric user ?\(([^)]{1,64})\))|runAsUser breaks non-root policy/,
);
const USUAL_IDS: ReadonlyMap<string, number> = new Map([
  ['nobody', 65_534],
  ['nonroot', 65_532],
]);
const FIRST_USER_ID = 1000;

export const runAsRoot: Rule = {
  cause: 'container.run-as-root',
  about: {
    when: 'The kubelet refuses a container that has `runAsNonRoot`: its user is root, or a name that it cannot check',
    notFor: 'A pod that admission refuses, a container that has started since',
  },
  explains: CONTAINER_EFFECTS,
  detect: (world) => containerErrors(world, REFUSED).map((error) => describe(world, error)),
};

function describe(world: World, error: ContainerError): Detection {
  const { match, pod, container } = error;
  const [said, user] = match;
  const why = user
    ? `its image gives its user by name ("${user}"), which the kubelet cannot check`
    : said.includes('breaks')
      ? 'its runAsUser is 0'
      : 'its image runs as root';
  const runAsUser = USUAL_IDS.get(user ?? '') ?? FIRST_USER_ID;
  return describeContainerError(
    world,
    { ...error, tier: undefined },
    {
      certainty: 'confirmed',
      brief: user ? 'runAsNonRoot needs a numeric user' : 'may not run as root',
      summary: `${failingContainerWords(error)} is not started: it has runAsNonRoot, and ${why}.`,
      fix: {
        title: `Run it as user ${runAsUser}`,
        detail: `Any id but 0 passes. Use ${user ? `the id that ${user} has in the image` : 'one that may use the image’s files'}, if that is another.`,
        actions: patchContainer(world, pod, container, { securityContext: { runAsUser } }),
      },
    },
  );
}
