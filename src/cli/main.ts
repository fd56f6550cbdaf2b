import { diagnose } from '../app/diagnose';
import { isProblem } from '../core/model/finding';
import { InputError, messageOf } from '../core/model/input-error';
import { reportJson } from '../core/report/json';
import { reportText } from '../core/report/text';
import { oneLine } from '../core/report/words';
import { parseInvocation, USAGE } from './arguments';

/** Set by the build. */
declare const WATCHGLASS_VERSION: string;

const EXIT = { clear: 0, findings: 1, badInput: 2 };

async function run(args: string[]): Promise<number> {
  const invocation = parseInvocation(args);
  if (invocation.command !== 'diagnose') {
    console.log(invocation.command === 'help' ? USAGE : WATCHGLASS_VERSION);
    return EXIT.clear;
  }
  const { world, scope, report } = await diagnose(invocation.request);
  console.log(invocation.json ? JSON.stringify(reportJson(report), null, 2) : reportText(world, scope, report));
  return report.findings.some(isProblem) ? EXIT.findings : EXIT.clear;
}

function fail(error: unknown): number {
  console.error(`watchglass: ${error instanceof InputError ? '' : 'internal error: '}${oneLine(messageOf(error))}`);
  return EXIT.badInput;
}

void run(process.argv.slice(2))
  .catch(fail)
  .then((code) => (process.exitCode = code));
