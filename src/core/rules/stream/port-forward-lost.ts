import { activeMatches } from '../../analysis/active-matches';
import { FORWARD_FAILED } from '../../analysis/disconnects/client-errors';
import { messageEvidence } from '../../analysis/evidence';
import type { Detection } from '../../model/detection';
import { messagePattern } from '../../patterns/message-pattern';
import type { Rule } from '../rule';

const LOST = messagePattern(/lost connection to pod|error creating (?:error|forwarding) stream for port/);
const IN_A_LOOP = 'Run kubectl port-forward in a loop that starts it again, or use a Service for lasting access';

type Reason = readonly [words: RegExp, why: string, title: string];
const REASONS: readonly Reason[] = [
  [
    /refused/,
    'the connection is refused, so nothing in the pod listens on that port at 127.0.0.1',
    'Forward to the port that the program listens on, and have it listen on 0.0.0.0',
  ],
  [/socat.{0,30}not found|find socat/, 'socat is not found on the node', 'Install socat on the node'],
  [
    /sandbox|not running|No such container|does not exist|not found/,
    'the pod has stopped or been replaced',
    'Start it again: it stays with one pod, even when it is given a Service',
  ],
  [
    /reset by peer|broken pipe/,
    'one connection was reset, and kubectl then gives up the whole session',
    `${IN_A_LOOP}. PostgreSQL resets when a TLS client leaves`,
  ],
];

export const portForwardLost: Rule = {
  cause: 'stream.port-forward-lost',
  about: {
    when: '`kubectl port-forward` fails or ends: the pod refuses the port, resets one connection or is gone, or the session is cut.',
    notFor: 'A broken pipe after which forwarding goes on, or a proxy that refuses the upgrade.',
  },
  replaces: ['stream.cut', 'container.dependency-unreachable'],
  tier: 'secondary',
  detect(world) {
    const [lost] = activeMatches(world, LOST).map(({ message }) => message);
    const failures = activeMatches(world, FORWARD_FAILED).map(({ message }) => message);
    const failure = failures.findLast(({ text }) => lost || !/broken pipe|reset by peer/.test(text));
    const message = failure ?? lost;
    if (!message) return [];
    const [, why = 'the session was cut', title = IN_A_LOOP] =
      REASONS.find(([words]) => words.test(failure?.text ?? '')) ?? [];
    const port = /\d -> (\d{1,5})/.exec(message.text)?.[1];
    const detection: Detection = {
      subject: null,
      output: message.section,
      severity: 'error',
      certainty: 'confirmed',
      // With no reason, a timeout or a restart that another rule finds says more.
      tier: failure ? undefined : 'watch-cut',
      brief: 'port-forward failed',
      summary: `The port-forward${port ? ` to port ${port}` : ''} failed: ${why}.`,
      evidence: [failure, lost].flatMap((each) => (each ? messageEvidence(each) : [])),
      toSettle: failure ? undefined : 'If the pod did not restart, look for an idle timeout: run watchglass probe.',
      fixes: [{ title }],
    };
    return [detection];
  },
};
