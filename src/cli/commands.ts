import { setTimeout as sleep } from 'node:timers/promises';
import { diagnose, type DiagnoseRequest, type DiagnoseResult } from '../app/diagnose';
import { terminalLogins } from '../app/login/terminal';
import { rolloutStatus, type StatusRequest } from '../app/rollout-status';
import { probe, type ProbeRequest } from '../app/stream-probe/probe';
import { isProblem } from '../core/model/finding';
import { messageOf } from '../core/model/input-error';
import { NOTHING_OBSERVED } from '../core/model/observations';
import { reportJson } from '../core/report/json';
import { reportMarkdown, type MarkdownOptions } from '../core/report/markdown';
import { cleanBill, isComplete } from '../core/report/probe';
import { reportText } from '../core/report/text';
import { capitalized, inertJson, oneLine } from '../core/util/format';
import { World } from '../core/world/world';
import { EXIT } from './exit';
import type { Format } from './format';
import { printLine } from './output';
import { withProgress } from './progress';
import { styleFor } from './style';

/** A pipeline that has timed out must not wait much longer for the reason. */
const DIAGNOSIS_WITHIN_MS = 6000;

async function giveUp(): Promise<never> {
  await sleep(DIAGNOSIS_WITHIN_MS, undefined, { ref: false });
  throw new Error(`No diagnosis: the cluster could not be read within ${DIAGNOSIS_WITHIN_MS / 1000} s.`);
}

function render({ world, scope, report }: DiagnoseResult, format: Format, options?: MarkdownOptions): string {
  if (format === 'json') return inertJson(reportJson(report, world.observations.probes));
  return format === 'markdown'
    ? reportMarkdown(world, scope, report, options)
    : reportText(world, scope, report, styleFor(process.stdout));
}

function print(result: DiagnoseResult, format: Format, options?: MarkdownOptions): number {
  printLine(render(result, format, options));
  return result.report.findings.some(isProblem) ? EXIT.findings : EXIT.clear;
}

/** A whole line, and before any login, which may ask questions on the terminal. */
function announce(context: string): void {
  if (process.stderr.isTTY)
    console.error(styleFor(process.stderr).paint(oneLine(`Reading context ${context}`), 'faint'));
}

export async function runDiagnose(request: DiagnoseRequest, format: Format): Promise<number> {
  const result = await withProgress(({ show }) =>
    diagnose(request, { onContext: announce, onProgress: show }, terminalLogins()),
  );
  const code = print(result, format, { currency: request.recording ? 'recorded' : 'current' });
  if (code !== EXIT.clear || !result.unread) return code;
  console.error(`watchglass: the diagnosis is incomplete. ${oneLine(result.unread)}`);
  return EXIT.badInput;
}

/** Each verdict goes to stderr as soon as it is known. Ctrl-C ends the probe, and still prints its report. */
export async function runProbe(request: ProbeRequest, format: Format): Promise<number> {
  const interrupt = new AbortController();
  process.once('SIGINT', () => interrupt.abort());
  console.error(
    `Testing that watches stay open for ${request.durationSeconds} s. Ctrl-C stops, and reports what is known.`,
  );
  const printed = new Set<string>();
  const diagnosis = await withProgress(({ show, say }) =>
    probe(
      request,
      interrupt.signal,
      ({ findings, world }) => {
        // A timeout may yet turn out to be a lifetime.
        const final = findings.filter((finding) => isProblem(finding) && finding.certainty !== 'possible');
        for (const { id, cause, route, brief } of final) {
          if (printed.has(id)) continue;
          printed.add(id);
          say(`${process.uptime().toFixed(1)} s: ${route ? `${route}: ` : ''}${brief} [${cause}]`);
        }
        // Until the server has answered, a login may be asking questions.
        if (world.observations.probes.some(({ route }) => route)) show(`${Math.floor(process.uptime())} s`);
      },
      terminalLogins(),
    ),
  );
  const { world, findings } = diagnosis;
  const code = print({ world, scope: {}, report: diagnosis.report({}) }, format);
  if (code !== EXIT.clear || world.observations.probes.every((each) => isComplete(each) && cleanBill(each, findings)))
    return code;
  console.error(`watchglass: the probe ended before it had tested an age of ${request.durationSeconds} s`);
  return EXIT.badInput;
}

/** As with kubectl, progress goes to stdout and the error to stderr. In the other formats, stdout holds only the report. */
export async function runStatus(request: StatusRequest, format: Format): Promise<number> {
  let lastLine = '';
  const logins = terminalLogins();
  const { error, isWorthDiagnosing, wasWatchLate, context, namespace } = await rolloutStatus(
    request,
    (line) => (format === 'text' ? printLine : console.error)(oneLine((lastLine = line))),
    logins,
  );
  if (wasWatchLate)
    console.error('watchglass: the watch held changes back, so they were polled for. Try watchglass probe.');
  if (error) console.error(`error: ${oneLine(error)}`);
  // The rollout's outcome stands, whatever becomes of the diagnosis.
  const result = isWorthDiagnosing
    ? await Promise.race([diagnose(request, {}, logins), giveUp()]).catch((failure: unknown) =>
        console.error(oneLine(messageOf(failure))),
      )
    : undefined;
  const calm = error && 'The rollout did not finish, and no cause was found.';
  if (format === 'text') {
    if (result) console.error(`\n${reportText(result.world, result.scope, result.report, styleFor(process.stderr))}`);
  } else if (result) printLine(render(result, format, { failure: error, calm }));
  else if (format === 'json') printLine(inertJson(reportJson({ findings: [], gaps: error ? [error] : [] })));
  else {
    const world = new World({ ...NOTHING_OBSERVED, context, now: Date.now() });
    const scope = { target: { ...request.target, namespace } };
    const verdict = error ? `Error: ${error}` : capitalized(lastLine);
    printLine(reportMarkdown(world, scope, { findings: [], gaps: [] }, { calm: verdict }));
  }
  return error ? EXIT.findings : EXIT.clear;
}
