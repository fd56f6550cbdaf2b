import { failedPulls } from '../../analysis/pulls/failed-pulls';
import { registryOf, silenceIn, TOO_SLOW } from '../../analysis/pulls/registry-errors';
import type { Rule } from '../rule';
import { describePull } from './pulls';

export const registryUnreachable: Rule = {
  cause: 'image.registry-unreachable',
  about: {
    when: 'The node gets no answer from the registry: its name does not resolve, the connection is refused or times out, TLS fails, or it answers with a server error.',
  },
  explains: ['rollout.stalled'],
  *detect(world) {
    for (const pull of failedPulls(world)) {
      if (pull.fault !== 'registry-unreachable') continue;
      const why = silenceIn(pull.message.text) ?? 'it does not answer';
      yield describePull(world, pull, {
        certainty: why === TOO_SLOW ? 'likely' : 'confirmed',
        brief: `cannot reach ${pull.image ? registryOf(pull.image) : 'the registry'}`,
        summary: `${pull.registry} cannot be reached from the node: ${why}.`,
        fixes: [{ title: remedyFor(why), detail: 'Images are pulled by the node, with its own DNS, proxy and trust.' }],
      });
    }
  },
};

function remedyFor(why: string): string {
  if (why.includes('resolve')) return 'Correct the registry’s name, or the node’s DNS';
  if (why.includes('expired')) return 'Renew the registry’s certificate, or set the node’s clock';
  if (why.includes('trust')) return 'Add the registry’s authority to the runtime’s trusted certificates';
  if (why.includes('plain HTTP')) return 'Serve the registry over TLS, or list it in the runtime as plain HTTP';
  return 'Check the registry’s address, that it is up, and the node’s firewall and proxy';
}
