import { compareText } from '../../core/engine/group';
import { isProblem } from '../../core/model/finding';
import { HEALTHS, isUnhealthy } from '../../core/model/health';
import { refKey } from '../../core/model/ref';
import { oneLine } from '../../core/report/words';
import type { RolloutChoice, Summary } from '../../protocol/tree';
import type { Assessment } from './assessment';
import { clockTime } from './clock';

const NAMED_IN_SUMMARY = 5;

/** Every rollout, the broken ones first. */
export function rolloutChoices(assessment: Assessment): RolloutChoice[] {
  const home = ({ object }: RolloutChoice): number => Number(object.namespace === assessment.source.homeNamespace);
  return [...assessment.topLevel.values()]
    .flat()
    .map((object) => ({
      object,
      health: assessment.of(object).health,
      description: oneLine(assessment.of(object).words),
    }))
    .sort(
      (a, b) =>
        HEALTHS.indexOf(a.health) - HEALTHS.indexOf(b.health) ||
        home(b) - home(a) ||
        compareText(
          `${a.object.namespace} ${a.object.name} ${refKey(a.object)}`,
          `${b.object.namespace} ${b.object.name} ${refKey(b.object)}`,
        ),
    );
}

export function summaryOf(assessment: Assessment): Summary {
  const { source, contact, accessFaults, topLevel } = assessment;
  const failing = [...topLevel.values()].flat().filter((ref) => isUnhealthy(assessment.of(ref).health));
  const streamFault = assessment.diagnosis.findings.find(
    (finding) => finding.route !== undefined && isProblem(finding),
  );
  const lines = [
    ...(streamFault ? [streamFault.summary] : []),
    ...(contact.state === 'lost' && contact.confirmedAt ? [`Last confirmed ${clockTime(contact.confirmedAt)}`] : []),
    ...accessFaults.map(({ summary }) => summary),
    ...failing
      .slice(0, NAMED_IN_SUMMARY)
      .map((ref) => `${ref.namespace}/${ref.name}: ${assessment.of(ref).root?.brief}`),
  ];
  return {
    label: oneLine(source.label),
    state: contact.state,
    failing: failing.length,
    blind: accessFaults.length > 0,
    streamFault: streamFault?.brief,
    detail: lines.map(oneLine).join('\n'),
  };
}
