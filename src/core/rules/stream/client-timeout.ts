import type { Disconnect } from '../../analysis/disconnects/client-errors';
import { periodicityIn } from '../../analysis/disconnects/periodicity';
import type { Fix } from '../../model/finding';
import type { Rule } from '../rule';
import { ended, endingEvidence, ENDS_CLIENT, fromStories, RESUME } from './from-text';

const SETTINGS: readonly (readonly [RegExp, string])[] = [
  [/Client\.Timeout|context deadline/, 'In Go it is rest.Config’s Timeout, and in kubectl --request-timeout.'],
  [/milliseconds with/, 'In curl it is --max-time.'],
  [/SocketTimeoutException/, 'In Java it is the HTTP client’s read timeout, 10 s by default in OkHttp.'],
  [/TaskCanceled|HttpClient/, 'In .NET it is HttpClientTimeout, 100 s by default.'],
  [/aborted due to timeout/, 'Some versions of @kubernetes/client-node abort every watch at 30 s.'],
  [/ReadTimeoutError|asyncio|futures/, 'In Python it is _request_timeout, or aiohttp’s total of 5 minutes.'],
];

/** The client's own deadline ended a stream that was still open. */
export const clientTimeout: Rule = {
  cause: 'stream.client-timeout',
  about: {
    when: 'A client’s own timeout fired while it was reading a watch or a log.',
    notFor: 'A timeout while connecting, or one on an ordinary request.',
  },
  explains: ENDS_CLIENT,
  tier: 'watch-error',
  detect: fromStories(ended('deadline'), (endings) => {
    const seconds = lengthOf(endings);
    return {
      certainty: 'likely',
      brief: 'the client’s own timeout ends the stream',
      summary: `The client’s own timeout${seconds ? ` of ${seconds} s` : ''} ended the stream; neither the server nor a proxy closed it.`,
      evidence: endingEvidence(endings),
      measured: seconds ? { seconds } : undefined,
      fixes: [liftTimeout(endings), RESUME],
    };
  }),
};

function lengthOf(endings: readonly Disconnect[]): number {
  const [first] = endings;
  const [, ms, seconds] =
    /after (\d+) milliseconds|(?:read timeout=|Timeout of )(\d+)/.exec(first?.line.text ?? '') ?? [];
  return Math.round(Number(seconds ?? Number(ms ?? first?.ageMs ?? periodicityIn(endings)?.ms ?? 0) / 1000));
}

function liftTimeout(endings: readonly Disconnect[]): Fix {
  return {
    title: 'On the client: lift the timeout for streams, or set it above timeoutSeconds',
    detail: SETTINGS.find(([wording]) => endings.some(({ line }) => wording.test(line.text)))?.[1],
  };
}
