import { periodicityIn } from '../../analysis/disconnects/periodicity';
import type { Rule } from '../rule';
import { beatEvidence, ended, endingEvidence, ENDS_CLIENT, fromStories, RESUME, secondsOf } from './from-text';

/** The peer drained an HTTP/2 connection, and closed it with streams still open. */
export const goaway: Rule = {
  cause: 'stream.goaway',
  about: {
    when: 'A client says that a GOAWAY closed its connection to the API server. A short paste that names no peer gives a possible warning.',
    notFor: 'A GOAWAY from a gRPC peer, or from a URL that is not the cluster’s.',
  },
  explains: ENDS_CLIENT,
  tier: 'watch-error',
  detect: fromStories(ended('goaway'), (endings) => {
    const period = periodicityIn(endings);
    const steady = period?.isSingle === false ? period : undefined;
    return {
      certainty: 'confirmed',
      brief: 'the server drained the connection',
      summary: `The API server or a proxy sent GOAWAY and closed the connection, as one does ${steady ? `at a limit on its age or idleness, here ${secondsOf(steady.ms)} s` : 'when it reloads, shuts down or sheds connections'}.`,
      evidence: [...endingEvidence(endings), ...(steady ? [beatEvidence(steady)] : [])],
      measured: steady && { seconds: secondsOf(steady.ms) },
      fixes: [
        { ...RESUME, title: 'On the client: retry, and resume watches from the last resourceVersion' },
        {
          title: 'If it recurs: find what reloads or recycles connections',
          detail:
            'Look for restarts of the API server, its --goaway-chance, and reloads of the proxy. In nginx, these let streams outlive a reload and a connection serve more requests.',
          settings: 'worker_shutdown_timeout 1h;\nkeepalive_requests 100000;',
        },
      ],
    };
  }),
};
