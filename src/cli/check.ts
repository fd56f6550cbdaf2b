import { checkOnce, type CheckOptions } from '../app/check/check';
import { terminalLogins } from '../app/login/terminal';
import { isProblem } from '../core/model/finding';
import { InputError } from '../core/model/input-error';
import { reportJson } from '../core/report/json';
import { reportMarkdown } from '../core/report/markdown';
import { checkText, checkVerdict } from '../core/report/text';
import { inertJson, oneLine } from '../core/util/format';
import { EXIT } from './exit';
import type { Format } from './format';
import { printLine } from './output';
import { styleFor } from './style';

export async function runCheck(request: Omit<CheckOptions, 'isTrusted'>, format: Format): Promise<number> {
  if (request.paths.length === 0 && process.stdin.isTTY)
    throw new InputError('check needs a file, a folder, or manifests on a pipe');
  const paths = request.paths.length > 0 ? request.paths : ['-'];
  const { world, report, unread } = await checkOnce({ ...request, paths, isTrusted: true }, terminalLogins());
  if (format === 'json') printLine(inertJson(reportJson(report)));
  else if (format === 'markdown')
    printLine(
      reportMarkdown(
        world,
        { namespace: report.checked?.namespaces.length === 1 ? report.checked.namespaces[0] : undefined },
        report,
        { calm: checkVerdict(report) },
      ),
    );
  else printLine(checkText(world, report, styleFor(process.stdout)));
  if (report.findings.some(isProblem)) return EXIT.findings;
  if (!unread) return EXIT.clear;
  console.error(`watchglass: the check is incomplete. ${oneLine(unread)}`);
  return EXIT.badInput;
}
