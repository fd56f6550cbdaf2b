import { captured } from '../../analysis/active-matches';
import { failuresAt, releaseDetection, type ReleaseFailure } from '../../analysis/delivery/releases';
import type { Detection } from '../../model/detection';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import { liveHookFailures } from './live-hooks';
import { releaseArguments } from './release';

const JOB = /\bjob ([\w.-]+) failed|name: ([\w.-]+), kind: Job|\bJob\/[\w-]+\/([\w.-]+)/;

export const hookFailed: Rule = {
  cause: 'helm.hook-failed',
  about: {
    when: 'A hook of a Helm release failed or timed out. Where the input shows its Job, that Job’s fault is the cause. In a cluster it quotes the Job’s log, and is part of the diagnosis of each of the release’s workloads. It is a warning for an hour after Helm has rolled back by itself.',
    notFor: 'A test; a hook of an earlier revision.',
  },
  followsAnyFault: true,
  replaces: ['helm.release-failed'],
  detect(world, request) {
    const all = failuresAt(world, 'hook');
    // Helm gives the hook on one line, and its Job on the next.
    const reported = all.map((failure) =>
      describe(
        world,
        failure,
        all.filter(
          ({ message }) =>
            message.section === failure.message.section && message.subject?.name === failure.message.subject?.name,
        ),
      ),
    );
    return [...reported, ...liveHookFailures(world, request)];
  },
};

function describe(world: World, failure: ReleaseFailure, lines: readonly ReleaseFailure[]): Detection {
  const text = lines.map(({ message }) => message.text).join('\n');
  const hook = /(?:pre|post)-(?:install|upgrade|rollback|delete)/.exec(text)?.[0];
  const job = captured(JOB, text);
  const [release, namespace] = releaseArguments(failure.message);
  const said = releaseDetection(world, failure);
  const jobs = [...world.podOwners, ...world.workloads.map(({ ref }) => ref)].filter(({ kind }) => kind === 'Job');
  const isOfRelease = (at: string | undefined): boolean => !at || !namespace || namespace === ` -n ${at}`;
  return {
    ...said,
    evidence: lines.slice(0, 3).flatMap((each) => releaseDetection(world, each).evidence),
    reliesOn: jobs.filter((each) => (job ? each.name === job : world.isExcerpt) && isOfRelease(each.namespace)),
    brief: `${hook ?? 'Helm'} hook failed`,
    summary: `A ${hook ?? 'Helm'} hook${job ? `, Job ${job},` : ''} did not succeed, so the release failed: ${lines.at(-1)?.words}`,
    fixes: [
      {
        title: `Read the log of ${job ? `Job ${job}` : 'the hook’s Job'}`,
        detail: `kubectl${namespace} logs job/${job ?? 'JOB'}. helm get hooks ${release}${namespace} lists the hooks. If the Job is gone, take hook-failed out of its helm.sh/hook-delete-policy and try again.`,
      },
    ],
  };
}
