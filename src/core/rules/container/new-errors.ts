import { containerWords } from '../../analysis/container-words';
import { changeEvidence, quote } from '../../analysis/evidence';
import { withoutHeader } from '../../analysis/fatal-line';
import { gist } from '../../analysis/last-words';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { isNamedIn, suspectOf } from '../../analysis/rollouts/suspect-change';
import { rollBack } from '../../fixes/common';
import type { Detection } from '../../model/detection';
import type { Evidence } from '../../model/finding';
import { clipped, duration } from '../../util/format';
import { shareOf, type ErrorGroup, type SampleErrors } from '../../world/sample-errors';
import type { World } from '../../world/world';
import type { Rule } from '../rule';

const MAX_GROUPS = 3;
/** From this share on, the pod is as good as down. */
const MOST = 0.5;

export const newErrors: Rule = {
  cause: 'container.new-errors',
  about: {
    when: 'A Ready pod logs errors that an older revision’s pods do not, that began within the sample of its log, or that dominate it, answers of 5xx and gRPC’s server errors included. Gives the lines and their rates. An error if most requests fail or errors are most of the log, and else a warning. `info` if nothing shows that they are new or that a request fails. See [Ready but failing](changes.md#ready-but-failing)',
    notFor:
      'Steady background errors, errors that have stopped, retries at start-up, answers of 4xx, a sidecar’s outbound calls',
    isSymptom: true,
  },
  detect: (world) => world.sampleErrors.flatMap((errors) => describe(world, errors)),
};

function describe(world: World, errors: SampleErrors): Detection[] {
  const { sample, pod, container, groups, isDominant, isSteady } = errors;
  const [main] = groups;
  if (!main) return [];
  const reason = groups.find(({ isRequests }) => !isRequests) ?? main;
  const lineAt = (index = 0): string => withoutHeader(quote(sample.lines[index] ?? ''));
  const said = gist(reason.isRequests ? quote(reason.last.pattern ?? '') : lineAt(reason.last.indexes.at(-1)));
  const quoted = groups.flatMap(({ last }) => last.indexes.map((index) => sample.lines[index])).join(' ');
  const step = main.baseline?.hasIt ? undefined : stepThatBrought(world, pod, (change) => isNamedIn(quoted, change));
  const suspect = suspectOf(step, container.name, quoted);
  const percent = Math.round(shareOf(main) * 100);
  const does = main.isRequests
    ? `answers ${percent}% of its requests with ${answerOf(main)}`
    : `logs ${isDominant ? 'mostly errors' : 'a new error'}, ${rateOf(main)}`;
  const since = suspect ? `, since ${suspect.label} changed` : noveltyOf(world, main);
  const isSevere = main.isRequests ? shareOf(main) >= MOST : isDominant;
  return [
    {
      subject: pod.ref,
      container: container.name,
      severity: isSteady ? 'info' : isSevere ? 'error' : 'warning',
      certainty: main.isRequests || main.baseline?.hasIt === false || main.beganAt ? 'confirmed' : 'likely',
      brief: main.isRequests ? `ready, but ${percent}% of requests fail` : `ready, but logs: ${clipped(said, 60)}`,
      summary: `${containerWords(container.name)} is Ready but ${does}${since}: ${said}`,
      evidence: [
        ...groups.slice(0, MAX_GROUPS).flatMap((group) => groupEvidence(errors, group)),
        ...(step && suspect ? [changeEvidence(step, suspect)] : []),
      ],
      toSettle: main.isRequests ? undefined : 'Send it a request, and see whether that fails with this error.',
      since: main.beganAt,
      measured: { errors: main.entries.length, outOf: main.outOf, perMinute: Math.round(main.perMinute) },
      fixes: [
        ...rollBack(world, step),
        {
          title: suspect ? `Correct ${suspect.label}` : 'Fix what the error names',
          detail: 'The pod counts as Ready meanwhile, so Kubernetes keeps sending it requests.',
        },
      ],
    },
  ];
}

function noveltyOf(world: World, { baseline, beganAt }: ErrorGroup): string {
  if (baseline?.hasIt === false) return ', unlike the revision before';
  return beganAt ? `, for the last ${duration(world.secondsSince(beganAt) ?? 0)}` : '';
}

function answerOf({ last }: ErrorGroup): string {
  return last.isGrpc ? 'a gRPC error' : '5xx';
}

function rateOf({ perMinute }: ErrorGroup): string {
  return perMinute >= 120 ? `${Math.round(perMinute / 60)} a second` : `${Math.round(perMinute)} a minute`;
}

function groupEvidence({ sample: { pod, container, lines } }: SampleErrors, group: ErrorGroup): Evidence[] {
  const { entries, last, outOf, isRequests, baseline, beganAt } = group;
  const quoted = [...new Set([last.indexes[0], last.indexes.at(-1)])].map((index = 0): Evidence => ({
    text: quote(lines[index] ?? ''),
    origin: { type: 'log', pod, container, line: index + 1 },
  }));
  const figures = [
    `${entries.length} of ${outOf} ${isRequests ? `requests got ${answerOf(group)}` : 'lines are like this'}, ${rateOf(group)}`,
    beganAt && `it began at ${new Date(beganAt).toISOString().slice(11, 19)} UTC`,
    baseline && `in ${baseline.pod.ref.name}, of an older revision, ${baseline.count} of ${baseline.outOf}`,
  ];
  return [...quoted, { text: figures.filter(Boolean).join('; ') }];
}
