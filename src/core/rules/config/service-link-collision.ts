import { fieldEvidence } from '../../analysis/evidence';
import { editable, patchSpec } from '../../fixes/template';
import type { Detection } from '../../model/detection';
import { messagePattern } from '../../patterns/message-pattern';
import { resolveAddress } from '../../world/address';
import type { World } from '../../world/world';
import {
  CONTAINER_EFFECTS,
  containerErrors,
  describeContainerError,
  errorWords,
  failingContainerWords,
  type ContainerError,
} from '../container-errors';
import type { Rule } from '../rule';

const NOT_A_PORT = messagePattern([
  [
    'Go, Python, Java, Node.js',
    /(?:invalid|pars(?:e|ing)|convert|cast|input string|integer|number|bad \w* ?port).{0,160}tcp:\/\/[\d.]{7,15}:\d/i,
    'strconv.Atoi: parsing "tcp://10.96.4.7:8080": invalid syntax',
  ],
  [
    'many',
    /tcp:\/\/[\d.]{7,15}:\d{1,5}.{0,60}(?:invalid|not a valid|not an? (?:int|num)|too many colons|parse error)/i,
    'listen tcp: address :tcp://10.96.4.7:8080: too many colons in address',
  ],
  [
    'Confluent',
    /port is deprecated\. Please use \w+_LISTENERS/i,
    'port is deprecated. Please use KAFKA_ADVERTISED_LISTENERS instead.',
  ],
]);
/** Many clients write an address that they really dial in this way. */
const DIALLED = /connect|refused|timed? ?out|unreachable|docker|in use/i;
const LINK = /tcp:\/\/([\d.]{7,15}):\d+/;
const VARIABLE = /\b[A-Z][A-Z\d_]*_PORT\b/;

export const serviceLinkCollision: Rule = {
  cause: 'config.service-link-collision',
  about: {
    when: 'A program fails to read its port, because Kubernetes set `NAME_PORT=tcp://…` for a Service of that name. Names the Service and the variable',
    notFor: 'A `tcp://` address that the container’s own spec gives, or that it fails to reach',
  },
  explains: CONTAINER_EFFECTS,
  replaces: ['container.crash'],
  detect: (world) => containerErrors(world, NOT_A_PORT, DIALLED).flatMap((error) => describe(world, error)),
};

function describe(world: World, error: ContainerError): Detection[] {
  const { pod, container, text } = error;
  const [link, ip = ''] = LINK.exec(text) ?? [];
  if (link && container?.env.some(({ value }) => value?.includes(link))) return [];
  const found = resolveAddress(world, ip);
  const service = found?.type === 'service' ? found : undefined;
  const variable = service ? `${service.ref.name.toUpperCase().replaceAll('-', '_')}_PORT` : VARIABLE.exec(text)?.[0];
  const name = variable ?? 'its port variable';
  return [
    describeContainerError(world, error, {
      brief: `a Service sets ${name}`,
      summary: `${failingContainerWords(error)} reads ${name}, which Kubernetes sets to the address of ${service ? `Service ${service.ref.name}` : 'a Service of the same name'}: ${errorWords(error)}`,
      facts: service ? [fieldEvidence(service, ['spec', 'clusterIP'], `Service ${service.ref.name} has ${ip}`)] : [],
      fix: {
        title: 'Set enableServiceLinks: false in the pod’s spec',
        detail: `Or set ${name} in the container’s env, if the program needs other Services’ variables.`,
        actions: patchSpec(editable(world, pod), { enableServiceLinks: false }),
      },
    }),
  ];
}
