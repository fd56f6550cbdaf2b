import { explainFiles, STDIN } from '../app/explain';
import { isProblem } from '../core/model/finding';
import { InputError } from '../core/model/input-error';
import { reportJson } from '../core/report/json';
import { reportMarkdown } from '../core/report/markdown';
import { explanationText, reportText } from '../core/report/text';
import { inertJson } from '../core/util/format';
import { EXIT } from './exit';
import type { Format } from './format';
import { printLine } from './output';
import { withProgress } from './progress';
import { styleFor } from './style';

export async function runExplain(files: readonly string[], format: Format): Promise<number> {
  if (files.length === 0 && process.stdin.isTTY) throw new InputError('explain needs a file, or text on a pipe');
  const { world, report, advice, unreadable, unread } = await withProgress(({ show }) =>
    explainFiles(files.length > 0 ? files : [STDIN], show),
  );
  const hasProblem = report.findings.some(isProblem);
  // Exit 0 would vouch for what was not read.
  if (unreadable && !hasProblem) throw new InputError(unreadable);
  if (format === 'json') printLine(inertJson({ ...reportJson(report), advice }));
  else if (format === 'markdown') printLine(reportMarkdown(world, {}, report, { advice }));
  else if (world.isExcerpt) printLine(explanationText(world, report, advice, styleFor(process.stdout)));
  else printLine(reportText(world, {}, report, styleFor(process.stdout)));
  if (hasProblem) return EXIT.findings;
  if (unread) throw new InputError(`No verdict. ${unread}`);
  return EXIT.clear;
}
