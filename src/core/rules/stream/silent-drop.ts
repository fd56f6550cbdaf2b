import { sampleEvidence } from '../../analysis/streams/describe';
import { dropIn } from '../../analysis/streams/drops';
import type { StreamSet } from '../../analysis/streams/measure';
import { endWatchesBefore, remediesFor, type Remedies } from '../../analysis/streams/remedies';
import type { Detection } from '../../model/detection';
import type { World } from '../../world/world';
import { streamRule, type StreamFault } from '../stream-rule';
import { ended, endingEvidence, ENDS_CLIENT, fromStories, PROBE } from './from-text';

const remedies = (everySeconds: number): Remedies => ({
  'cloud load balancer': {
    title: 'raise the idle timeout, and have it send a reset',
    detail: 'These are the settings on Azure, and on an AWS NLB. A NAT gateway or firewall has one too.',
    settings: 'idleTimeoutInMinutes=30 enableTcpReset=true\ntcp.idle_timeout.seconds=3600',
  },
  HAProxy: {
    title: 'send TCP keep-alives both ways',
    detail: 'They keep the connection busy for a NAT or firewall on either side of it.',
    settings: [
      'option tcpka',
      ...['clitcpka-idle', 'clitcpka-intvl', 'srvtcpka-idle', 'srvtcpka-intvl'].map(
        (name) => `${name} ${everySeconds}s`,
      ),
    ].join('\n'),
  },
});

/** Nothing arrives and nothing closes. */
export const silentDrop = streamRule(
  {
    cause: 'stream.silent-drop',
    about: {
      when: 'A stream’s end never arrives, or a PING goes unanswered. In text: "client connection lost", a missed pong, or a read that TCP timed out.',
      notFor: 'A connection that was never made.',
    },
    explains: ENDS_CLIENT,
    tier: 'watch-dropped',
  },
  inTimings,
  inText,
);

function inTimings(set: StreamSet): StreamFault | undefined {
  const drop = dropIn(set);
  if (!drop) return undefined;
  const { lost, isBlackHole, isBehindProxy } = drop;
  // Lost streams that all began together could be one outage; a later one that is lost too makes it a rule.
  const starts = lost.map(({ startedAt }) => startedAt);
  const isRepeated = Math.max(...starts) - Math.min(...starts) > 1000;
  // If no silence was survived, the server may simply have frozen.
  const bracket = isRepeated && drop.bracket?.proof ? drop.bracket : undefined;
  const after =
    bracket && (bracket.survived === bracket.lost ? `${bracket.lost} s` : `${bracket.survived} to ${bracket.lost} s`);
  const keepAliveSeconds = Math.max(1, Math.min(10, Math.floor((bracket?.survived ?? 20) / 2)));
  const what = isBlackHole
    ? 'Traffic stopped, on busy connections too'
    : after
      ? `A connection that is quiet for ${after} is dropped`
      : 'Watches stopped';
  return {
    severity: 'error',
    certainty: isBlackHole || lost.length > 1 ? 'confirmed' : 'possible',
    brief: 'watches go dead without a word',
    summary: `${what} with nothing closed, so clients wait on a dead stream and show old data.`,
    evidence: [
      ...sampleEvidence(
        set,
        lost.toSorted((a, b) => a.timeoutSeconds - b.timeoutSeconds),
        4,
      ),
      ...sampleEvidence(set, bracket?.proof ? [bracket.proof] : []),
      ...(isBehindProxy ? [{ text: 'PINGs were still answered, so the drop lies behind the proxy' }] : []),
    ],
    toSettle: isBlackHole || bracket ? undefined : 'An idle timeout and a passing outage look alike here. Probe again.',
    measured: bracket && {
      seconds: (bracket.survived + bracket.lost) / 2,
      atLeast: bracket.survived,
      atMost: bracket.lost,
    },
    fixes: [
      ...(isBlackHole
        ? [{ title: 'Check the VPN, firewall and network between here and the server' }]
        : remediesFor(set.route, remedies(keepAliveSeconds), true)),
      isBehindProxy
        ? endWatchesBefore(bracket?.survived ?? 60)
        : {
            title: 'On the client: stay on HTTP/2, and PING often',
            detail:
              'For kubectl and other Go clients, in their environment. Other clients need a deadline of their own.',
            settings: `HTTP2_READ_IDLE_TIMEOUT_SECONDS=${keepAliveSeconds}\nHTTP2_PING_TIMEOUT_SECONDS=5`,
          },
    ],
  };
}

function inText(world: World): Detection[] {
  return fromStories(ended('lost'), (endings) => ({
    certainty: 'likely',
    brief: 'the connection went dead without a word',
    summary:
      'The connection to the API server went dead with nothing closed, so the client showed old data until it noticed.',
    evidence: endingEvidence(endings),
    toSettle: `A NAT or firewall that forgets quiet connections, an outage and a frozen server look alike here. ${PROBE}`,
    fixes: [
      { title: 'Check the network to the API server, and the server’s load, at that moment' },
      ...remediesFor(undefined, remedies(10), true),
    ],
  }))(world);
}
