import { setTimeout as sleep } from 'node:timers/promises';
import { diagnose, type DiagnoseRequest, type DiagnoseResult } from '../app/diagnose';
import { terminalLogins } from '../app/login/terminal';
import type { StatusRequest } from '../app/rollout-status/request';
import { rolloutStatus, type Failure } from '../app/rollout-status/status';
import { probe, type ProbeRequest } from '../app/stream-probe/probe';
import { isProblem } from '../core/model/finding';
import { messageOf } from '../core/model/input-error';
import { NOTHING_OBSERVED } from '../core/model/observations';
import { reportJson } from '../core/report/json';
import { reportMarkdown, type MarkdownOptions } from '../core/report/markdown';
import { areAllClean } from '../core/report/probe';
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
  if (code !== EXIT.clear || areAllClean(world.observations.probes, findings)) return code;
  console.error(`watchglass: the probe ended before it had tested an age of ${request.durationSeconds} s`);
  return EXIT.badInput;
}

/** As with kubectl, progress goes to stdout and errors to stderr. In the other formats, stdout holds only the report. */
export async function runStatus(request: StatusRequest, format: Format): Promise<number> {
  let lastLine = '';
  const onNote = (note: string): void => console.error(`watchglass: ${oneLine(note)}`);
  const onLine = (line: string): void => (format === 'text' ? printLine : console.error)(oneLine((lastLine = line)));
  const status = await rolloutStatus(request, { onLine, onNote }, terminalLogins());
  const { failures, targets, context, namespace } = status;
  const errors = [...new Set(failures.map(({ error }) => error))];
  if (status.wasWatchLate) onNote('the watch held changes back, so they were polled for. Try watchglass probe.');
  for (const error of errors) console.error(`error: ${oneLine(error)}`);
  if (targets.length + errors.length === 0) console.error((lastLine = `No resources found in ${namespace} namespace.`));

  const results = await diagnosesOf(failures);
  const reported = results.map(({ error }) => error);
  const others = errors.filter((error) => !reported.includes(error));
  if (format === 'text') {
    const texts = results.map(({ world, scope, report }) => reportText(world, scope, report, styleFor(process.stderr)));
    for (const text of new Set(texts)) console.error(`\n${text}`);
  } else if (format === 'json') printLine(inertJson(statusJson(results, others)));
  else {
    const calm = 'The rollout did not finish, and no cause was found.';
    const reports = results.map((result) => render(result, format, { failure: result.error, calm }));
    if (results.length === 0 || others.length > 0) {
      const world = new World({ ...NOTHING_OBSERVED, context, now: Date.now() });
      const scope = targets.length === 1 ? { target: targets[0] } : { namespace };
      const done = targets.length > 1 && request.watch ? `All ${targets.length} rollouts are complete` : lastLine;
      const verdict = others.length > 0 ? `Error: ${others.join('; ')}` : capitalized(done);
      reports.push(reportMarkdown(world, scope, { findings: [], gaps: [] }, { calm: verdict }));
    }
    printLine([...new Set(reports)].join('\n\n'));
  }
  return errors.length > 0 ? EXIT.findings : EXIT.clear;
}

/** The rollouts' outcome stands, whatever becomes of these. They share one time limit. */
async function diagnosesOf(failures: readonly Failure[]): Promise<(DiagnoseResult & { error: string })[]> {
  const results: (DiagnoseResult & { error: string })[] = [];
  const limit = sleep(DIAGNOSIS_WITHIN_MS, undefined, { ref: false });
  for (const { error, diagnose: diagnoseIt } of failures) {
    if (!diagnoseIt) continue;
    try {
      const result = await Promise.race([diagnoseIt(), limit]);
      if (result) results.push({ ...result, error });
      else {
        const what = results.length > 0 ? 'No further diagnosis' : 'No diagnosis';
        console.error(`${what}: the cluster could not be read within ${DIAGNOSIS_WITHIN_MS / 1000} s.`);
        break;
      }
    } catch (failure) {
      console.error(oneLine(messageOf(failure)));
    }
  }
  return results;
}

/** One report, with the first diagnosis's timeline. An error that has no diagnosis is a gap. */
function statusJson(results: readonly DiagnoseResult[], errors: readonly string[]): object {
  const reports = results.map(({ report }) => report);
  const findings = new Map(reports.flatMap((report) => report.findings.map((each) => [each.id, each] as const)));
  const gaps = new Set([...reports.flatMap((report) => report.gaps), ...errors]);
  const merged = { ...reports[0], findings: [...findings.values()], gaps: [...gaps] };
  return reportJson(merged, results[0]?.world.observations.probes);
}
