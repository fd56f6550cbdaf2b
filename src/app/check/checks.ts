import { isReadOnly } from '../../core/model/read-only';
import { checkText, checkVerdict } from '../../core/report/text';
import type { CheckCalls, CheckRequest, CheckView } from '../../protocol/check';
import { writerIn } from '../fixes/writable';
import type { Assessment } from '../views/assessment';
import { check } from './check';

/** The editor's checks of manifests. */
export class Checks implements CheckCalls {
  constructor(readonly loaded: () => Promise<Assessment>) {}

  async check(request: CheckRequest, readOnly: readonly string[]): Promise<CheckView> {
    const { assessment, writer } = writerIn(await this.loaded());
    const [only, another] = assessment.source.namespaces;
    const { world, report } = await check(writer.sibling(), {
      ...request,
      namespace: another ? undefined : only,
      isReadOnly: isReadOnly(writer.place.context, readOnly),
    });
    return {
      verdict: checkVerdict(report),
      findings: report.findings,
      gaps: report.gaps,
      text: checkText(world, report),
    };
  }
}
