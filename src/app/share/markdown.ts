import { isProblem } from '../../core/model/finding';
import { reportMarkdown, type Currency } from '../../core/report/markdown';
import { pastScopeOf, scopeOf } from '../../core/world/scope';
import type { ReportSubject } from '../../protocol/share';
import type { Assessment } from '../views/assessment';
import { diagnosisView } from '../views/panel';
import { routeTiming } from '../views/timing';

/** What a panel shows, as a report to share. */
export function markdownOf(assessment: Assessment, subject: ReportSubject): string {
  const { world, diagnosis, contact } = assessment;
  const isStale = contact.state === 'lost' && contact.confirmedAt !== undefined;
  const currency: Currency = contact.state === 'recorded' ? 'recorded' : isStale ? 'stale' : 'current';
  if (subject.type === 'object') {
    const { target, withPast } = subject;
    const calm = diagnosisView(assessment, target, withPast).verdict;
    const scope = withPast ? pastScopeOf(target) : scopeOf(target);
    return reportMarkdown(world, scope, assessment.history(target, withPast), { currency, calm });
  }
  const route = subject.route ?? world.observations.context ?? '';
  const findings = diagnosis.findings.filter((each) => each.route === route && isProblem(each));
  const report = { findings: [...findings, ...assessment.accessFaults], gaps: [] };
  return reportMarkdown(world, {}, report, { currency, calm: routeTiming(diagnosis, route).verdict });
}
