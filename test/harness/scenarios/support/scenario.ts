import { isDeepStrictEqual } from 'node:util';
import { diagnose } from '../../../../src/app/diagnose';
import { reportJson } from '../../../../src/core/report/json';
import { outline } from '../../cli';
import { waitFor } from '../../lab/wait';
import type { Stage } from './stage';

export interface Scenario {
  setUp(stage: Stage): Promise<void>;
  /** Removes what it or its fix leaves outside the namespace. */
  tearDown?(stage: Stage): Promise<void>;
  /** The Deployment to diagnose, for what is read only of a target. Otherwise it is the namespace. */
  target?: string;
  /** The whole report, as `outline` writes it. */
  findings: string[];
  /** Each must match the first finding's summary or evidence. */
  says?: RegExp[];
  /** The whole report from a view of kubectl's, where that shows less than the cluster does. */
  pasted?: Partial<Record<'describe' | 'yaml' | 'json', string[]>>;
  /** Its fault is over by the time of the diagnosis, which therefore looks this far back. */
  sinceMs?: number;
  /** Custom kinds that kubectl's views show too, with commas between them. */
  kinds?: string;
  /** Must reach no report and no recording. */
  secrets?: string[];
  /** Running each root's first command must leave the namespace healthy. */
  fixedByCommand?: boolean;
  /** The title of each root's first fix, which must fix it from the panel. */
  firstFix?: RegExp;
  /** Its set-up changes the node, so no other pod may start meanwhile. */
  exclusive?: boolean;
  /** It plays live in `npm test`, and not only in `npm run test:soak`. */
  inE2e?: boolean;
  /** Its namespace in the demo and in `npm run lab`. Without one it is only a test. */
  demoNamespace?: string;
}

export function wordsOf(finding: any): string {
  return [finding?.summary, ...(finding?.evidence ?? []).map(({ text }: any) => text)].join('\n');
}

/** A busy kubelet misses the deadline for its figures, and has none of a container that has just started. */
export const isUsageGap = (gap: string) => /kubelet of .*(?:no answer within|has no figures)/.test(gap);

/** Waits for the scenario's findings, and gives the report. Other scenarios may share the namespace unless `alone`. */
export function awaitFindings(
  { namespace }: Stage,
  scenario: Pick<Scenario, 'findings' | 'says' | 'sinceMs' | 'target'>,
  { alone = true, save, mayLackUsage = !save }: { alone?: boolean; save?: string; mayLackUsage?: boolean } = {},
): Promise<{ findings: any[]; gaps: string[] }> {
  const subjects = new Set(scenario.findings.map((line) => line.split('/').at(-1)));
  const check = async () => {
    const target = scenario.target ? { kind: 'Deployment', name: scenario.target } : undefined;
    const result = await diagnose({ namespace, target, save, sinceMs: scenario.sinceMs });
    const report: any = reportJson(result.report, result.world.observations.probes);
    const own = report.findings.filter(({ subject }: any) => alone || subjects.has(subject?.name));
    const hasSaidAll = (scenario.says ?? []).every((pattern) => pattern.test(wordsOf(own[0])));
    // A pod may be deleted before its log is read.
    const late = report.gaps.filter((gap: string) =>
      isUsageGap(gap) ? !mayLackUsage : /no answer within|HTTP 404: pods/.test(gap),
    );
    if (isDeepStrictEqual(outline(own), scenario.findings) && hasSaidAll && late.length === 0)
      return JSON.parse(JSON.stringify(report));
    throw new Error(`the report was:\n${[...outline(own), wordsOf(own[0]), ...late].join('\n')}`);
  };
  return waitFor(`${scenario.findings.join('; ') || 'silence'} in ${namespace}`, check, {
    timeoutMs: 150_000,
    intervalMs: 2000,
  });
}
