import type { Disconnect } from '../../analysis/disconnects/client-errors';
import { disconnectLogOf, type ClientDisconnects } from '../../analysis/disconnects/disconnect-log';
import { linesShowing } from '../../analysis/disconnects/lines';
import { usualTimeout } from '../../analysis/streams/defaults';
import type { Detection } from '../../model/detection';
import type { Fix } from '../../model/finding';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { endingEvidence, lineEvidence, textDetection } from './from-text';

const BARE = /[?&]watch(?=&|$)/;
/** Servers that send these are years younger than the fault. */
const MODERN_SERVER = messagePattern(/X-Kubernetes-Pf-/i);
const REQUEST_TIMEOUT_SECONDS = 60;

/** An old API server takes `?watch` for an ordinary request, and ends it at its request timeout. */
export const bareWatch: Rule = {
  cause: 'stream.bare-watch',
  about: {
    when: 'A trace shows a request with `?watch` and no `=true` that is cut, at 60 s if it gives an age.',
    notFor: 'A server whose headers show that it is recent: those take every spelling for a watch.',
  },
  tier: 'watch-held',
  detect: (world) => disconnectLogOf(world).clients.flatMap((client) => describe(world, bareCuts(world, client))),
};

export function bareCuts(world: World, { cuts }: ClientDisconnects): Disconnect[] {
  const bare = cuts.filter(({ request }) => BARE.test(request?.url ?? ''));
  if (bare.length === 0 || linesShowing(world, MODERN_SERVER).length > 0) return [];
  const aged = bare.filter(({ ageMs }) => ageMs !== undefined);
  if (aged.length === 0) return bare;
  return aged.filter(({ ageMs = 0 }) => usualTimeout(ageMs)?.seconds === REQUEST_TIMEOUT_SECONDS);
}

function describe(world: World, cuts: readonly Disconnect[]): Detection[] {
  const [first] = cuts;
  if (!first?.request) return [];
  const { line, url } = first.request;
  const isTimed = first.ageMs !== undefined;
  const find = BARE.exec(url)?.[0] ?? '?watch';
  const spellOut: Fix = {
    title: 'Write watch=true',
    detail: 'Servers around Kubernetes 1.5 exempt only that spelling from their request timeout.',
    edit: line.origin.type === 'text' ? { origin: line.origin, find, replace: `${find}=true` } : undefined,
  };
  return [
    textDetection(world, first, {
      severity: 'error',
      certainty: isTimed ? 'likely' : 'possible',
      brief: '?watch without =true is cut at 60 s',
      summary: `The request says ${find} without =true, so an old API server cuts it at its request timeout of 60 s.`,
      evidence: [
        lineEvidence(line),
        ...endingEvidence(cuts)
          .filter(({ origin }) => origin !== line.origin)
          .map((evidence) => ({ ...evidence, note: evidence.note ?? 'the cut' })),
      ],
      toSettle: 'Ask again with watch=true. If that is cut at 60 s too, it is a proxy’s idle timeout.',
      measured: isTimed ? { seconds: REQUEST_TIMEOUT_SECONDS } : undefined,
      fixes: [
        spellOut,
        {
          title: 'If it is still cut: raise the idle timeout of the proxy in front',
          detail: 'nginx, ingress-nginx and AWS’s load balancers also default to 60 s. This is nginx’s setting.',
          settings: 'proxy_read_timeout 1h;',
        },
      ],
    }),
  ];
}
