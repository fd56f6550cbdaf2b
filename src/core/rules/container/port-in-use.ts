import { fieldEvidence } from '../../analysis/evidence';
import { withoutHeader } from '../../analysis/fatal-line';
import { configuredPorts } from '../../analysis/probes/ports';
import type { Detection } from '../../model/detection';
import type { ContainerFacts } from '../../model/facts';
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

const IN_USE = messagePattern(
  /address (?:already )?in use|EADDRINUSE|AddrInUse|port \d{2,5} (?:is|was) (?:already )?in use|Only one usage of each socket address/i,
);
/** The node's own ports, and those of the user's machine. */
const OF_OTHERS =
  /sandbox|hostport|nodePort|Unable to listen on port|unable to create listener|Listeners failed|\[ERROR Port-/i;
const PORT = /(?:[\d\]*:a-z] ?:|\bport:? |', )(\d{2,5})\b(?![:.]\d)/i;

export const portInUse: Rule = {
  cause: 'container.port-in-use',
  about: {
    when: 'A container fails because its port is taken. Names the other container of the pod that has it, or the host’s network',
    notFor: 'A bind that succeeded on a later try, a host port that the scheduler refuses, `kubectl port-forward`',
  },
  explains: CONTAINER_EFFECTS,
  replaces: ['container.crash'],
  detect: (world) => containerErrors(world, IN_USE, OF_OTHERS).map((error) => describe(world, error)),
};

function portsOf(container: ContainerFacts): number[] {
  return [...configuredPorts(container), ...container.ports.map(({ port }) => port)];
}

function describe(world: World, error: ContainerError): Detection {
  const { pod, container, text } = error;
  const others = pod?.containers.filter((each) => each !== container && each.role !== 'init') ?? [];
  const own = container ? portsOf(container) : [];
  const port =
    Number(PORT.exec(withoutHeader(text))?.[1]) ||
    own.find((each) => others.some((other) => portsOf(other).includes(each))) ||
    (new Set(own).size === 1 ? own[0] : undefined);
  const holder = others.find((other) => port && portsOf(other).includes(port));
  const which = port ? `port ${port}` : 'its port';
  const why = holder
    ? `container ${holder.name} of the same pod has it`
    : pod?.hostNetwork
      ? 'it is taken on the node, whose network the pod shares'
      : 'it is already in use';
  return describeContainerError(world, error, {
    brief: `${which} is ${holder ? `taken by ${holder.name}` : 'in use'}`,
    summary: `${failingContainerWords(error)} cannot listen on ${which}: ${why}.`,
    measured: port ? { port } : undefined,
    facts: pod && holder ? [fieldEvidence(pod, holder.specPath, `Container ${holder.name} uses ${which}`)] : [],
    fix: pod?.hostNetwork
      ? { title: `Free ${which} on the node, or use another` }
      : { title: 'Give each listener a port of its own', detail: 'The containers of a pod share one set of ports.' },
  });
}
