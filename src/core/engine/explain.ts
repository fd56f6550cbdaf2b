import { withLooseLogTied } from '../analysis/loose-outputs';
import { chainsOf, isProblem, type Finding, type Report } from '../model/finding';
import type { Fold, Mark } from '../model/marks';
import { UNNAMED } from '../model/names';
import { sameRef } from '../model/ref';
import { Omissions } from '../parse/omissions';
import { TextReader, type Reading } from '../parse/reader';
import { adviceFor } from '../report/advice';
import { marksOf } from '../report/marks';
import { World } from '../world/world';
import { Diagnosis } from './diagnose';

const MAX_CAUSES = 200;

export interface Explanation {
  world: World;
  report: Report;
  /** Of one text; they mean nothing where several were read together. */
  marks: Mark[];
  folds: Fold[];
  /** Commands whose output would help. Only if the text shows no problem. */
  advice: string[];
  unreadable?: string;
  unread?: string;
  lines: number;
}

export function explainText(text: string): Explanation {
  const reader = new TextReader();
  reader.push(text);
  return explainReading(reader.finish());
}

export function explainReading({ observations, folds, gaps, place, ...rest }: Reading): Explanation {
  const world = withLooseLogTied(new World(observations));
  const chains = chainsOf(new Diagnosis(world).findings);
  if (chains.length > MAX_CAUSES) gaps.push(`${chains.length - MAX_CAUSES} more causes are not shown`);
  const findings = chains
    .slice(0, MAX_CAUSES)
    .flat()
    .map((finding): Finding => ({
      ...finding,
      subject: finding.subject?.name === UNNAMED ? null : finding.subject,
      pods: finding.pods.filter(({ name }) => name !== UNNAMED),
      container: finding.container || undefined,
      // A text's clock is made up.
      since: undefined,
      evidence: finding.evidence.map((each) => ({ ...each, origin: each.origin && place(each.origin) })),
      alsoAt: finding.alsoAt?.map(place),
    }));
  const unjudged = unjudgedIn(world, findings);
  gaps.push(...unjudged);
  const advice = findings.some(isProblem) ? [] : adviceFor(world);
  return {
    world,
    report: { findings, gaps },
    marks: marksOf(world, findings),
    folds,
    advice,
    ...rest,
    unread: rest.unread ?? unjudged[0],
  };
}

/** Objects that have a status which follows no convention. */
function unjudgedIn(world: World, findings: readonly Finding[]): string[] {
  const omissions = new Omissions();
  for (const { ref, health } of world.others)
    if (health?.state === 'unknown' && health.hasStatus && !findings.some(({ subject }) => sameRef(subject, ref)))
      omissions.notJudged(ref);
  return omissions.finish().gaps;
}
