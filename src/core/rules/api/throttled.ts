import { activeMatches, POD_EFFECTS } from '../../analysis/active-matches';
import { isOfApi } from '../../analysis/calls/peer';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import type { Fix } from '../../model/finding';
import { messagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { clientErrors, OWN_ERRORS } from './client-errors';
import { apiDetection } from './detection';

const WAITED = messagePattern(
  /(?:Waited for |Throttling request took |"Waited before sending request" delay=")(?:(\d{1,4})m(?!s))?([\d.]{1,20})(m?s)\b(?=.{0,200}(?:request: |URL=))/,
);
const GAVE_UP = messagePattern(
  /client rate limiter Wait returned an error: (?!context canceled)|rate: Wait\(n=\d{1,4}\) would exceed/,
);
const REJECTED = messagePattern(
  /the server has received too many requests|Error from server \(TooManyRequests\)|ApiException: \(429\)|"?reason"?: ?"TooManyRequests"|Too many requests, please try again later\.(?:$|['"])|Got a Retry-After \S{1,10} response/,
);
const IN_HTTP_WORDS = messagePattern(
  /429:? \(?Too Many Requests|Exception: Too Many Requests|status code 'TooManyRequests'|[Ss]tatus ?[Cc](?:ode 429|ode: 429)\b|HTTP-Code: 429|HTTP\/1\.1 429|HTTP\/2 429/,
);
/** An eviction that a budget forbids is a 429 too. */
const BUDGET = messagePattern(/disruption budget/);
const DISCOVERY = /\/(?:api(?:\/v1)?|apis(?:\/[^/\s?]{1,100}){0,2})(?:\?timeout=\w{1,6})?(?:["\s]|$)|\.\.\.$/;
/** client-go logs any wait over 1 s, and a start-up burst gives one of about that. Discovery asks for every group at once. */
const HARMLESS_SECONDS = { request: 1.5, discovery: 5 };
const MANY_WAITS = 3;

const RAISE_LIMITS: Fix = {
  title: 'Raise the client’s QPS and burst, or have it make fewer requests',
  detail: 'client-go allows 5 a second, in bursts of 10, unless told. The server is not limiting it.',
};

const FIND_FLOW: Fix = {
  title: 'Find the flow that fills its priority level, or give this client a FlowSchema of its own',
  detail: 'See the metric apiserver_flowcontrol_rejected_requests_total.',
};

export const throttled: Rule = {
  cause: 'api.throttled',
  about: {
    when: 'The API server answers 429, or the client’s own limiter holds requests back. One or two waits under 1.5 s are `info`, as are any under 5 s for discovery.',
    notFor: 'A 429 from a registry or a cloud’s API, or an eviction that a disruption budget forbids.',
  },
  explains: POD_EFFECTS,
  detect: (world) => [...ownRejections(world), ...rejections(world), ...timeouts(world), ...waits(world)],
};

function ownRejections(world: World): Detection[] {
  return clientErrors(world, OWN_ERRORS.throttled, () => ({
    brief: 'API server answers 429',
    summary: 'The API server turns requests away with 429.',
    fixes: [FIND_FLOW],
  }));
}

function rejections(world: World): Detection[] {
  if (world.matching(BUDGET).length > 0) return [];
  return activeMatches(world, REJECTED, IN_HTTP_WORDS)
    .map(({ message }) => message)
    .filter((message) => isRejection(world, message))
    .map((message) => {
      const isWarmingUp = message.text.includes('storage is (re)initializing');
      return apiDetection(world, message, {
        variant: 'server',
        brief: 'API server answers 429',
        summary: `The API server turns requests away with 429${isWarmingUp ? ' while it fills its cache of that resource' : ''}.`,
        fixes: [
          { title: 'Retry after the time in Retry-After, and watch instead of listing again and again' },
          FIND_FLOW,
        ],
      });
    });
}

function isRejection(world: World, message: Message): boolean {
  // Web frameworks turn clients away in the same words.
  const isOwnWording = REJECTED.test(message.text) && !/please try again later|Retry-After/.test(message.text);
  return isOwnWording || isOfApi(world, message);
}

function timeouts(world: World): Detection[] {
  return activeMatches(world, GAVE_UP)
    .filter(({ message }) => message.text.includes('client rate limiter') || isOfApi(world, message))
    .map(({ message }) =>
      apiDetection(world, message, {
        variant: 'client',
        certainty: 'likely',
        tier: 'secondary',
        brief: 'deadline passed in the client’s limiter',
        summary: 'A request’s deadline passed while it waited in the client’s own rate limiter.',
        toSettle:
          'Any long wait that polls, such as Helm’s --wait, ends in these words. Check what it was waiting for.',
        fixes: [RAISE_LIMITS],
      }),
    );
}

function waits(world: World): Detection[] {
  const all = activeMatches(world, WAITED)
    .map(({ message, match: [, minutes = 0, amount, unit] }) => ({
      message,
      seconds: Number(minutes) * 60 + Number(amount) / (unit === 'ms' ? 1000 : 1),
    }))
    .filter(({ message, seconds }) => seconds >= 1 && !message.text.includes('retry-after'))
    .sort((a, b) => b.seconds - a.seconds);
  const count = timesSaid(all);
  const matters =
    timesSaid(all.filter(({ message }) => !DISCOVERY.test(message.text))) >= MANY_WAITS ||
    all.some(
      ({ message, seconds }) => seconds >= HARMLESS_SECONDS[DISCOVERY.test(message.text) ? 'discovery' : 'request'],
    );
  const seconds = Math.round((all[0]?.seconds ?? 0) * 10) / 10;
  return all.map(({ message }) =>
    apiDetection(world, message, {
      variant: 'client',
      severity: matters ? 'warning' : 'info',
      tier: 'aside',
      brief: 'held by the client’s own limiter',
      summary: `The client’s own rate limiter held ${count === 1 ? 'a request' : `${count} requests`} back, ${count === 1 ? 'for' : 'one for'} ${seconds} s.`,
      measured: { seconds },
      fixes: [RAISE_LIMITS],
    }),
  );
}

function timesSaid(said: readonly { message: Message }[]): number {
  return said.reduce((sum, { message }) => sum + (message.count ?? 1), 0);
}
