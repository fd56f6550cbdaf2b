import { isFirstSaying, Lines, linesShowing } from '../../analysis/disconnects/lines';
import { anyOf, STREAM_READER } from '../../analysis/disconnects/wordings';
import type { Message } from '../../model/facts';
import type { Rule } from '../rule';
import { ENDS_CLIENT, isFatal, lineEvidence, textDetection } from './from-text';

const EXPIRED = anyOf(
  /[Tt]oo old resource version(?::| \()\s?[\dXx*<]|resourceVersion for the provided (?:watch|list) is too old/,
  /provided continue parameter is too old|410 Gone encountered|ApiException: \(410\)/,
  /ended with: (?:401: The event in requested index is outdated|etcdserver: mvcc: required revision has been compacted)/,
);
/** Python puts the exception on one line, and its reason on the next. */
const PYTHON_REASON = /^Reason: /;
const KUBECTL_ROW = /^Failure\s+(?:Expired|Gone)\b/;
const LOOP = { times: 5, everyMs: 10_000, forMs: 3000 };

/** 410 Gone: the server no longer has the version that a client resumes from. */
export const expiredVersion: Rule = {
  cause: 'stream.expired-version',
  about: {
    when: 'A client is told that its resourceVersion is too old. It is `info`, unless the client dies of it or meets it again every few seconds.',
    notFor: 'A 410 from any other web server.',
  },
  explains: ENDS_CLIENT,
  tier: 'watch-error',
  detect(world) {
    const readers = Lines.showing(world, STREAM_READER);
    return linesShowing(world, EXPIRED)
      .filter(isFirstSaying)
      .map((line) => {
        const isThrown = line.message.level === 'error' && /Exception\b/.test(line.text) && readers.near(line, 5);
        const hasDied = isFatal(line) || !!isThrown || PYTHON_REASON.test(line.text) || KUBECTL_ROW.test(line.text);
        const isLooping = loops(line.message);
        const outcome = isLooping
          ? 'and the client keeps asking for it'
          : hasDied
            ? 'and the client gave up where it should list again'
            : 'which is routine: a client then lists again';
        return textDetection(
          world,
          { line },
          {
            severity: hasDied || isLooping ? undefined : 'info',
            certainty: isLooping ? 'likely' : 'confirmed',
            brief: isLooping
              ? 'loops on an expired version'
              : hasDied
                ? 'a watch died of 410 Gone'
                : 'routine 410 Gone',
            summary: `The server no longer has the resourceVersion that was asked for (410 Gone), ${outcome}.`,
            evidence: [
              lineEvidence(line),
              ...(isLooping ? [{ text: `It recurs ${line.message.count} times, seconds apart` }] : []),
            ],
            fixes: [
              {
                title: 'On the client: after a 410, list again and watch from the list’s resourceVersion',
                detail: 'Informers do. Bookmarks keep a quiet watch’s version fresh.',
                settings: 'allowWatchBookmarks=true',
              },
            ],
          },
        );
      });
  },
};

function loops({ count = 1, firstAt = 0, lastAt = 0 }: Message): boolean {
  const span = lastAt - firstAt;
  return count >= LOOP.times && span >= LOOP.forMs && span / (count - 1) <= LOOP.everyMs;
}
