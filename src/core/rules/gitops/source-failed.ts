import { failuresAt, releaseDetection } from '../../analysis/delivery/releases';
import { adviceFor, named, type Advice } from '../../analysis/delivery/reports';
import type { Rule } from '../rule';

const ADVICE: Advice = [
  [/knownhosts|host key/i, 'Add the Git server’s current host key to the known hosts'],
  [/x509|certificate/, 'Give the source the certificate authority of its server'],
  [
    /authenticat|authoriz|credentials|denied|\b40[13]\b|repository not found/i,
    'Check the repository’s URL, and renew or correct the credentials that it is read with',
  ],
  [/remote ref\b|reference not found|to a commit SHA/, 'Correct the branch, tag or revision, or push it'],
  [/missing in charts\//, 'Fetch the chart’s dependencies', 'helm dependency build'],
  [/path (?:does not exist|not found)|no such file/, 'Correct the path, or commit the file that it names'],
  [
    /no .{0,100}(?:chart|version).{0,60}found|not found in|MANIFEST_UNKNOWN/,
    'Correct the chart’s name or version, or publish that version',
  ],
  [
    /dial tcp|no such host|timeout|deadline|Unavailable|cannot be reached/i,
    'Check the address that it names, and that the controller can reach it',
  ],
  [
    /kustomiz|accumulat|template|yaml|unmarshal/i,
    'Correct the file that it names',
    'kustomize build or helm template at that revision gives the same error.',
  ],
  [
    /^/,
    'Check the source’s URL, revision and path',
    'Its conditions, and the log of the repo server or source controller, have the rest.',
  ],
];

export const sourceFailed: Rule = {
  cause: 'gitops.source-failed',
  about: {
    when: 'Argo CD, Flux, Helm or Kustomize cannot fetch a repository or a chart, or a controller cannot render it.',
    notFor: 'A suspended source; an error in a log that a success of the same object follows.',
  },
  explains: ['gitops.source-failed', 'container.dependency-unreachable'],
  detect: (world) =>
    failuresAt(world, 'source').map((failure) => ({
      ...releaseDetection(world, failure),
      brief: 'source cannot be read',
      summary: `${named(failure.message.subject, 'An application')} cannot fetch or render its source: ${failure.words}`,
      fixes: adviceFor(ADVICE, failure.words),
    })),
};
