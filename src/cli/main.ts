import { InputError, messageOf } from '../core/model/input-error';
import { oneLine } from '../core/util/format';
import { parseInvocation } from './arguments';
import { EXIT } from './exit';
import { withoutToken } from './flags';
import { flushOutput, printLine } from './output';
import { usage } from './usage';

/** Set by the build. */
declare const WATCHGLASS_VERSION: string;

/** Each command is a chunk of the build, and waits for no other's code to load. */
const clusterCommands = (): Promise<typeof import('./commands')> => import('./commands');

async function run(args: string[]): Promise<number> {
  const invocation = parseInvocation(args);
  switch (invocation.command) {
    case 'diagnose': {
      const { runDiagnose } = await clusterCommands();
      (await import('./compiler')).compileForShortRun();
      return runDiagnose(invocation.request, invocation.format);
    }
    case 'explain':
      return (await import('./explain')).runExplain(invocation.files, invocation.format);
    case 'check':
      return (await import('./check')).runCheck(invocation.request, invocation.format);
    case 'probe':
      return (await clusterCommands()).runProbe(invocation.request, invocation.format);
    case 'trace':
      return (await import('./trace')).runTrace(invocation.request, invocation.format, invocation.isAgreed);
    case 'rollout status':
      return (await clusterCommands()).runStatus(invocation.request, invocation.format);
    case 'mcp':
      return (await import('./mcp')).runMcp(invocation.request, WATCHGLASS_VERSION);
    default:
      printLine(invocation.command === 'help' ? usage(invocation.topic) : WATCHGLASS_VERSION);
      return EXIT.clear;
  }
}

function fail(error: unknown): number {
  const message = oneLine(withoutToken(messageOf(error), process.argv));
  console.error(`watchglass: ${error instanceof InputError ? '' : 'internal error: '}${message}`);
  return EXIT.badInput;
}

void run(process.argv.slice(2))
  .finally(flushOutput)
  .catch(fail)
  // A request that was given up on must not keep us waiting, but a pipe must get all our output.
  .then((code) => process.stderr.write('', () => process.exit(code)));
