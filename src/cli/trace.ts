import { createInterface } from 'node:readline/promises';
import { terminalLogins } from '../app/login/terminal';
import { planOneTrace, type OneTraceRequest } from '../app/trace/one-trace';
import type { TracePlan } from '../app/trace/trace';
import { InputError } from '../core/model/input-error';
import { isTraced } from '../core/report/hops';
import { reportJson } from '../core/report/json';
import { traceMarkdown } from '../core/report/markdown';
import { traceText } from '../core/report/text';
import { inertJson, oneLine } from '../core/util/format';
import { EXIT } from './exit';
import type { Format } from './format';
import { printLine } from './output';
import { styleFor } from './style';

export async function runTrace(request: OneTraceRequest, format: Format, isAgreed: boolean): Promise<number> {
  const plan = await planOneTrace(request, (line) => console.error(`watchglass: ${line}`), terminalLogins());
  if (plan.consent && !isAgreed) await ask(plan.consent);
  const { world, report } = await plan.run();
  if (format === 'json') printLine(inertJson({ ...reportJson(report), hops: report.hops }));
  else
    printLine(
      format === 'markdown' ? traceMarkdown(world, report) : traceText(world, report, styleFor(process.stdout)),
    );
  if (report.findings.length > 0) return EXIT.findings;
  if (isTraced(report.hops)) return EXIT.clear;
  console.error('watchglass: the trace is incomplete: not every container could be connected to');
  return EXIT.badInput;
}

async function ask({ question, lines }: NonNullable<TracePlan['consent']>): Promise<void> {
  console.error([question, ...lines.map((line) => `  ${line}`)].map(oneLine).join('\n'));
  if (!process.stdin.isTTY) throw new InputError('Nothing was run. Give --yes to agree');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question('Go on? [y/N] '), closed]).catch(() => '');
  terminal.close();
  if (!/^y(?:es)?$/i.test(answer.trim())) throw new InputError('Nothing was run');
}
