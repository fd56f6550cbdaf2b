import { isDeepStrictEqual } from 'node:util';
import { diagnose } from '../../../../src/app/diagnose';
import { diagnoseJson, outline } from '../../cli';
import { waitFor } from '../../lab/wait';
import type { Stage } from './stage';

export interface Scenario {
  setUp(stage: Stage): Promise<void>;
  /** The whole report, as `outline` writes it. */
  findings: string[];
  /** Each must match the first finding's summary or evidence. */
  says?: RegExp[];
  /** Running each root's first command must leave the namespace healthy. */
  fixedByCommand?: boolean;
  /** The title of each root's first fix, which a second copy is mended with from the panel. */
  firstFix?: RegExp;
  /** Its set-up changes the node, so no other pod may start meanwhile. */
  exclusive?: boolean;
  /** Its namespace in the demo and in `npm run lab`. Without one it is only a test. */
  demoNamespace?: string;
}

export function wordsOf(finding: any): string {
  return [finding?.summary, ...(finding?.evidence ?? []).map(({ text }: any) => text)].join('\n');
}

/** Waits for the scenario's findings. Other scenarios may share the namespace unless `alone`. */
export function awaitFindings({ namespace }: Stage, scenario: Scenario, { alone = true, args = [] as string[] } = {}) {
  const subjects = new Set(scenario.findings.map((line) => line.split('/').at(-1)));
  const matching = (report: any) => {
    const own = report.findings.filter(({ subject }: any) => alone || subjects.has(subject?.name));
    const hasSaidAll = (scenario.says ?? []).every((pattern) => pattern.test(wordsOf(own[0])));
    if (isDeepStrictEqual(outline(own), scenario.findings) && hasSaidAll) return report;
    throw new Error(`the report was:\n${outline(own).join('\n')}\n${wordsOf(own[0])}`);
  };
  // Starting the CLI for every try of every scenario would keep both cores busy.
  const check = async () => {
    matching((await diagnose({ namespace })).report);
    return matching(await diagnoseJson('-n', namespace, ...args));
  };
  return waitFor(`${scenario.findings.join('; ') || 'silence'} in ${namespace}`, check, {
    timeoutMs: 150_000,
    intervalMs: 2500,
  });
}
