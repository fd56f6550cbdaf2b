import { isFirstSaying, Lines, linesShowing, type Line } from '../../analysis/disconnects/lines';
import { anyOf, namesStreamUrl, STREAM_READER } from '../../analysis/disconnects/wordings';
import type { StreamSet } from '../../analysis/streams/measure';
import { remediesFor } from '../../analysis/streams/remedies';
import { UPGRADE_REMEDIES } from '../../analysis/streams/proxy-remedies';
import type { Detection } from '../../model/detection';
import type { World } from '../../world/world';
import { streamRule, type StreamFault } from '../stream-rule';
import { lineEvidence, textDetection } from './from-text';

const NOT_UPGRADED = anyOf(
  /Upgrade request required|missing upgrade headers in request|invalid Upgrade request header: \["SPDY/,
  /invalid upgrade response: status code 200|unable to upgrade connection: (?:Upgrade Required|426)/,
  /(?:unable to upgrade|error upgrading) connection:(?: empty server response)?\s*$/,
  /unable to upgrade: unable to negotiate protocol|^Reason: Handshake status (?:200|400|426)/,
  /error sending request: Post \S{1,600}\/(?:exec|attach|portforward)\b\S{0,600} EOF$/,
);
/** These need a stream of the cluster's beside them. */
const HANDSHAKE_FAILED = anyOf(
  /Expected HTTP 101 response but was '(?:200|400|426)|Handshake status (?:200|400|426)/,
  /Unexpected server response: (?:200|400|426)|status code '(?:200|400|426)' when status code '101'/,
  /failed to switch protocol: (?:200|400|426)|ProtocolSwitch\((?:200|400|426)/,
  /upgrade_failed|unable to upgrade connection: <(?:html|!DOCTYPE)|^Error from server: ?$/,
);
const OTHER_REASON = /fallback|container (?:name|not found|\S+ is not valid)|host assigned|you must specify/;

/** A proxy strips Upgrade. A WebSocket watch shows it with no more permissions than any watch. */
export const upgradeRefused = streamRule(
  {
    cause: 'stream.upgrade-refused',
    about: {
      when: 'A WebSocket or SPDY request is answered as an ordinary one, or with "Upgrade request required".',
      notFor:
        'An upgrade that fails for permissions, a missing container or an unreachable kubelet, or kubectl’s fallback to SPDY.',
    },
    tier: 'watch-error',
  },
  inTimings,
  inText,
);

function inTimings({ probe, route }: StreamSet): StreamFault | undefined {
  const check = probe?.checks.find(({ name, status = 0 }) => name === 'upgrade' && [200, 400, 426].includes(status));
  if (!check || !route) return undefined;
  return {
    severity: 'warning',
    certainty: check.status === 200 ? 'confirmed' : 'likely',
    brief: 'exec and port-forward cannot work',
    summary: 'A proxy does not pass Upgrade requests on, so kubectl exec, attach, cp and port-forward fail.',
    evidence: [
      {
        text: `A WebSocket watch was answered with ${check.status}, not 101`,
        origin: { type: 'request', url: route.server },
      },
    ],
    fixes: [
      ...remediesFor(route, UPGRADE_REMEDIES),
      { title: 'On the client: use a context that reaches the API server directly' },
    ],
  };
}

function isSession({ text, message }: Line): boolean {
  return (
    text.includes('unable to upgrade') || /\s(?:exec|attach|port-forward|cp)\s/.test(message.section?.command ?? '')
  );
}

function inText(world: World): Detection[] {
  const readers = Lines.showing(world, STREAM_READER);
  return linesShowing(world, NOT_UPGRADED, HANDSHAKE_FAILED)
    .filter((line) => isFirstSaying(line) && !OTHER_REASON.test(line.text))
    .filter(
      (line) => NOT_UPGRADED.test(line.text) || namesStreamUrl(line.text) || readers.near(line, 30) || isSession(line),
    )
    .map((line) =>
      textDetection(
        world,
        { line, isOfTool: /^(?:error:|Error from server)/.test(line.text) },
        {
          certainty: NOT_UPGRADED.test(line.text) ? 'likely' : 'possible',
          brief: 'a proxy drops the Upgrade header',
          summary:
            'The request for a stream arrived without its Upgrade header, so exec, attach, cp and port-forward fail.',
          evidence: [lineEvidence(line)],
          toSettle:
            'Try a context that reaches the API server directly. If that fails too, the client itself asks for no upgrade.',
          fixes: [
            ...remediesFor(undefined, UPGRADE_REMEDIES),
            {
              title: 'In your own code: use the client’s exec helper',
              detail: 'A generated exec method sends a plain request. In Python, wrap it in kubernetes.stream.stream.',
            },
          ],
        },
      ),
    );
}
