import { parseArgs } from 'node:util';
import { findLab, stopLab } from '../harness/lab/host/lifecycle';
import { install } from '../harness/lab/tools/install';
import { routeTools } from '../harness/lab/tools/packages';
import { runInLab, startOwnLab } from './support/own-lab';
import { prepareEditor } from './support/run-steps';
import { showLab } from './support/show-lab';

const usage = `Usage:
  npm run lab                                                  open the editor on a lab with incidents playing
  npm run lab -- up [--name N] [--control-plane]                 start a lab that stays up
  npm run lab -- exec [--name N] -- COMMAND...                   run a command inside it
  npm run lab -- down [--name N]                                 end it
  npm run lab -- run [--name N] [--control-plane] -- COMMAND...  start a lab, run a command inside, and end it
  npm run lab -- tools                                           fetch the editor, browser and proxies for tests`;

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { name: { type: 'string' }, 'control-plane': { type: 'boolean' } },
  });
  const [action, ...command] = positionals;
  const mode = values['control-plane'] ? 'control-plane' : 'full';
  const lasting = values.name ?? 'dev';
  const passing = values.name ?? `lab-${process.pid}`;

  if (command.length > 0) {
    if (action === 'exec') return runInLab(await findLab(lasting), command);
    if (action === 'run') return runInLab((await startOwnLab({ name: passing, mode })).description, command);
  } else if (action === undefined && mode === 'full') {
    return showLab(passing);
  } else if (action === 'up') {
    await startOwnLab({ name: lasting, mode, persistent: true });
    return 0;
  } else if (action === 'down') {
    console.error((await stopLab(lasting)) ? `Lab ${lasting} is down.` : `No lab named ${lasting} is up.`);
    return 0;
  } else if (action === 'tools') {
    await install([routeTools]);
    await prepareEditor();
    return 0;
  }
  console.error(usage);
  return 2;
}
