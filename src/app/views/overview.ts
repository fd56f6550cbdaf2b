import { listGap } from '../../core/evidence/list';
import { isWorkload } from '../../core/kinds/index';
import { isProblem } from '../../core/model/finding';
import { HEALTHS, isUnhealthy } from '../../core/model/health';
import { CLUSTER, refKey, type ObjectRef } from '../../core/model/ref';
import { compareText } from '../../core/util/collections';
import { oneLine } from '../../core/util/format';
import type { RolloutChoice, Summary } from '../../protocol/tree';
import { abilitiesOf } from './abilities';
import type { Assessment } from './assessment';
import { clockTime } from './clock';

const NAMED_IN_SUMMARY = 5;

/** Every row below a namespace, the broken ones first. */
export function rolloutChoices(assessment: Assessment): Required<RolloutChoice>[] {
  const home = ({ object }: RolloutChoice): number => Number(object.namespace === assessment.source.homeNamespace);
  return [...assessment.topLevel.values()]
    .flat()
    .map((object) => ({
      object,
      health: assessment.of(object).health,
      description: oneLine(assessment.of(object).words),
      abilities: abilitiesOf(assessment.world, object),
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

/** What else can be diagnosed: the cluster, its namespaces, and the nodes and Services that have no row. */
export function widerChoices(assessment: Assessment): RolloutChoice[] {
  const { world, topLevel } = assessment;
  const byName = (refs: ObjectRef[]): ObjectRef[] => refs.sort((a, b) => compareText(refKey(a), refKey(b)));
  const namespaces = [...topLevel.keys()].filter(Boolean).map((name) => ({ kind: 'Namespace', name }));
  const quiet = [...world.nodes, ...world.services]
    .map(({ ref }) => ref)
    .filter((ref) => assessment.reads(ref.namespace) && !assessment.of(ref).root);
  return [CLUSTER, ...byName(namespaces), ...byName(quiet)].map((object) => ({
    object,
    description: '',
    abilities: abilitiesOf(world, object),
  }));
}

export function summaryOf(assessment: Assessment): Summary {
  const { source, contact, accessFaults, topLevel } = assessment;
  const failing = [...topLevel.values()].flat().filter((ref) => isUnhealthy(assessment.of(ref).health));
  const streamFault = assessment.diagnosis.findings.find(
    (finding) => finding.route !== undefined && isProblem(finding),
  );
  const namespaceFaults = assessment.namespaceFaults();
  const unlisted = assessment.world.observations.coverage.filter(
    ({ kind, state }) => state !== 'complete' && isWorkload(kind),
  );
  const lines = [
    ...(streamFault ? [streamFault.summary] : []),
    ...(contact.state === 'lost' && contact.confirmedAt ? [`Last confirmed ${clockTime(contact.confirmedAt)}`] : []),
    ...accessFaults.map(({ summary }) => summary),
    ...namespaceFaults.map((fault) => `Namespace ${fault}`),
    ...unlisted.slice(0, NAMED_IN_SUMMARY).map(listGap),
    ...failing
      .slice(0, NAMED_IN_SUMMARY)
      .map((ref) => `${ref.namespace ?? ref.kind.toLowerCase()}/${ref.name}: ${assessment.of(ref).root?.brief}`),
  ];
  return {
    label: oneLine(source.label),
    state: contact.state,
    failing: failing.length,
    blind: accessFaults.length > 0,
    isPartial: unlisted.length > 0,
    namespaceFault: namespaceFaults[0] && oneLine(namespaceFaults[0]),
    awaitsLogin: source.loginWait?.() && true,
    streamFault: streamFault?.brief,
    detail: lines.map(oneLine).join('\n'),
  };
}
