import { adviceFor, gist, reported, reportsOf, wordsFrom, type Advice } from '../../analysis/delivery/reports';
import { fieldEvidence } from '../../analysis/evidence';
import { ANALYSIS_RUNS, type AnalysisRunFacts } from '../../kinds/analysis-run';
import type { Detection } from '../../model/detection';
import type { Condition, WorkloadFacts } from '../../model/facts';
import type { Evidence, Fix } from '../../model/finding';
import { sameRef } from '../../model/ref';
import { messagePattern } from '../../patterns/message-pattern';
import type { Rule } from '../rule';

const ABORTED = messagePattern([
  ['Argo Rollouts', /Rollout aborted update to revision \d|Rollout is aborted/, 'Rollout aborted update to revision 4'],
  [
    'Argo Rollouts',
    /[Mm]etric "[^"]{1,100}" assessed (?:Failed|Error) due to/,
    'Metric "errors" assessed Failed due to failed (2) > failureLimit (1)',
  ],
]);

const ADVICE: Advice = [
  [
    /assessed Error|consecutiveErrors/,
    'Correct the metric’s query or its provider’s address in the AnalysisTemplate',
    'The analysis could not measure, so it says nothing of the new revision.',
  ],
  [
    /[Mm]etric|[Aa]nalysis/,
    'Find why the new revision fails that metric, or correct the metric’s condition',
    'kubectl describe analysisrun shows each measurement.',
  ],
  [/timed out|[Dd]eadline/, 'Find why the new revision’s pods did not become ready in time'],
  [
    /^/,
    'Find who or what aborted it',
    'An abort by hand gives no reason. kubectl argo rollouts get rollout NAME shows its steps and analyses.',
  ],
];

export const aborted: Rule = {
  cause: 'rollout.aborted',
  about: {
    when: 'An Argo Rollout gave up an update. Gives the metric that failed and its last measurement. A fault of the new pods is its cause.',
    notFor: 'The failed analysis of an earlier update; a pause.',
  },
  followsAnyFault: true,
  replaces: ['rollout.stalled'],
  detect(world) {
    const failed = world.summariesAnywhere(ANALYSIS_RUNS).filter(({ outcome }) => outcome?.state === 'failing');
    const unowned = failed.filter(({ owner }) => world.isExcerpt && owner?.kind === 'Rollout' && !world.object(owner));
    const lines = reportsOf(world, ABORTED).filter(
      ({ message }) => !world.workload(message.subject)?.conditions.Progressing,
    );
    return [
      ...world.workloads.flatMap((rollout) => {
        const abort = rollout.conditions.Failed;
        return abort?.reason === 'RolloutAborted' ? describe(rollout, abort, failed) : [];
      }),
      ...unowned.map((run) => ({
        subject: run.owner ?? null,
        severity: 'error' as const,
        certainty: 'likely' as const,
        evidence: runEvidence(run),
        ...told(`The analysis of Rollout ${run.owner?.name} failed`, run.outcome?.message?.text ?? '', run),
      })),
      ...lines.map((line) => ({
        ...reported(world, line.message),
        // What else this output shows is the analysis's error, and no fault of the new pods.
        output: undefined,
        ...told('An Argo Rollout was aborted', wordsFrom(line)),
      })),
    ];
  },
};

function describe(rollout: WorkloadFacts, abort: Condition, failed: readonly AnalysisRunFacts[]): Detection {
  const { ref } = rollout;
  const text = abort.message ?? '';
  const [run] = failed
    .filter(({ owner }) => sameRef(owner, ref) && /metric|analysis/i.test(text))
    .sort((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0));
  return {
    subject: ref,
    severity: 'error',
    certainty: 'confirmed',
    evidence: [fieldEvidence(rollout, abort.path, `${abort.reason}: ${text}`), ...(run ? runEvidence(run) : [])],
    since: abort.updatedAt,
    ...told(`The update of ${ref.name} was aborted`, text, run),
  };
}

function runEvidence(run: AnalysisRunFacts): Evidence[] {
  return [fieldEvidence(run, ['status'], `AnalysisRun ${run.ref.name}: ${run.measurement ?? run.outcome?.statement}`)];
}

function told(lead: string, text: string, run?: AnalysisRunFacts): { brief: string; summary: string; fixes: Fix[] } {
  return {
    brief: 'aborted',
    summary: `${lead}: ${gist([text, run?.measurement].filter(Boolean).join('. '))}`,
    fixes: [
      ...adviceFor(ADVICE, text),
      {
        title: 'Then retry the update, or put the stable revision’s template back',
        detail: 'kubectl argo rollouts retry rollout NAME. It stays Degraded until then.',
      },
    ],
  };
}
