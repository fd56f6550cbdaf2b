// The hook that made a revision fail, and what it logged.
import { helmReleases, wasUnderWay, type HelmRelease } from '../../analysis/delivery/helm-releases';
import { fieldEvidence, logEvidence, messageEvidence } from '../../analysis/evidence';
import { failedRunOf, logOf } from '../../analysis/failed-runs';
import { lastLines, lastWords } from '../../analysis/last-words';
import type { HelmRevision } from '../../evidence/helm-revisions';
import { helmLine } from '../../fixes/command';
import { leaveLatestRevision } from '../../fixes/helm-rollback';
import type { Detection, RequestEvidence } from '../../model/detection';
import type { Message, WorkloadFacts } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import type { World } from '../../world/world';
import { aboutRelease, failedRevision, hooksOf } from './live-release';

const JOB_GAVE_UP = /^(?:BackoffLimitExceeded|DeadlineExceeded)$/;
/** From a hook's end to Helm's noting it. */
const NOTED_MS = 5000;

/** Its Job, or the last event of one that Helm has deleted. */
export function failedHook(
  world: World,
  release: HelmRelease,
  revision: HelmRevision,
): WorkloadFacts | Message | undefined {
  const isLate = ({ conditions: { Complete } }: WorkloadFacts): boolean =>
    !Complete?.holds || (Complete.updatedAt ?? 0) > revision.modifiedAt;
  return (
    hooksOf(world, release, revision).find(isLate) ??
    world.messages.find(
      ({ subject, reason = '', lastAt = 0 }) =>
        subject?.kind === 'Job' &&
        subject.namespace === release.namespace &&
        JOB_GAVE_UP.test(reason) &&
        wasUnderWay(revision, lastAt) &&
        revision.modifiedAt - lastAt <= NOTED_MS &&
        !world.object(subject),
    )
  );
}

export function liveHookFailures(world: World, request: RequestEvidence): Detection[] {
  return helmReleases(world).flatMap((release): Detection[] => {
    const revision = failedRevision(world, release);
    const hook = revision && failedHook(world, release, revision);
    if (!revision || !hook) return [];
    const { name, namespace, latest } = release;
    const about = aboutRelease(world, release);
    const isUndone = revision !== latest;
    const outcome = `revision ${revision.number} of Helm release ${name} failed${isUndone ? ', and Helm rolled it back' : ''}`;
    const back = isUndone ? [] : [leaveLatestRevision(world, release)];
    const settings = helmLine(['get', 'hooks', name, `--revision=${revision.number}`], namespace, world.observations);
    const common = { ...about, severity: isUndone ? 'warning' : 'error', since: revision.modifiedAt } as const;
    if ('source' in hook)
      return [
        {
          ...common,
          certainty: 'likely',
          brief: 'Helm hook failed',
          summary: `Job ${hook.subject?.name} gave up just as ${outcome}. It is gone, as a hook is that Helm deletes on failure, and its log with it.`,
          evidence: [messageEvidence(hook), ...about.evidence],
          fixes: [
            { title: 'Take hook-failed out of the hook’s helm.sh/hook-delete-policy, and upgrade again', settings },
            ...back,
          ],
        },
      ];
    const phase = phaseOf(hook, revision);
    const { Failed } = hook.conditions;
    const { words, evidence } = logOfHook(world, request, hook);
    const verb = Failed?.holds ? 'failed' : 'did not finish in time';
    const correct = {
      title: `Correct ${Failed?.holds ? 'the error in' : 'what holds up'} hook ${hook.ref.name}, and upgrade again`,
      detail: phase.startsWith('pre-') ? 'Helm stopped before it changed the release’s other objects.' : undefined,
      settings,
    };
    return [
      {
        ...common,
        subject: hook.ref,
        lendsFixes: true,
        certainty: 'confirmed',
        brief: `${phase} hook ${Failed?.holds ? 'failed' : 'timed out'}`,
        summary: `The ${phase} hook, Job ${hook.ref.name}, ${verb}, so ${outcome}${words}`,
        evidence: [
          ...evidence,
          ...(Failed?.holds ? [fieldEvidence(hook, Failed.path, `${Failed.reason}: ${Failed.message ?? ''}`)] : []),
          ...about.evidence,
        ],
        fixes: [correct, ...back],
      },
    ];
  });
}

/** A hook is often for both an install and an upgrade. */
function phaseOf({ helmHooks = [] }: WorkloadFacts, { number }: HelmRevision): string {
  const fitting = helmHooks.filter((each) => each.endsWith(number === 1 ? '-install' : '-upgrade'));
  return fitting.length > 1 ? 'Helm' : (fitting[0] ?? helmHooks[0] ?? 'Helm');
}

function logOfHook(
  world: World,
  request: RequestEvidence,
  job: WorkloadFacts,
): { words: string; evidence: Evidence[] } {
  const logs = world.podsOf(job.ref).flatMap((pod) =>
    pod.containers.flatMap((container) => {
      const run = failedRunOf(world, pod, container);
      if (run) logOf(world, request, run);
      else if (container.state?.type === 'running')
        request({ type: 'log', pod: pod.ref, container: container.name, previous: false, run: `${pod.uid}` }, pod.ref);
      else return [];
      const lines = world.log(pod.ref, container.name) ?? [];
      const fatal = lastWords(lines);
      const said = fatal ?? lastLines(lines);
      const evidence = said?.indexes.map((index) => logEvidence(world, pod.ref, container.name, index)) ?? [];
      return said ? { words: `${fatal ? ':' : '. Its log ends:'} ${said.text}`, evidence, hasFailed: !!run } : [];
    }),
  );
  const none = world.podsOf(job.ref).length > 0 ? '.' : '. It has no pod left whose log could be read.';
  return logs.find(({ hasFailed }) => hasFailed) ?? logs[0] ?? { words: none, evidence: [] };
}
