import { parseArgs } from 'node:util';
import { findLab, stopLab } from '../lab/host/lifecycle';
import { runInLab, startOwnLab } from './support/own-lab';

const usage = `Usage:
  npm run lab                                        open the editor on a lab with incidents playing
  npm run lab -- up [--name N] [--control-plane]     start a lab that stays up
  npm run lab -- exec [--name N] -- COMMAND...       run a command inside it
  npm run lab -- down [--name N]                     end it`;

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { name: { type: 'string', default: 'dev' }, 'control-plane': { type: 'boolean' } },
  });
  const { name } = values;
  const [action, ...command] = positionals;
  if (action === 'exec' && command.length > 0) return runInLab(await findLab(name), command);
  if (action === 'up' && command.length === 0) {
    await startOwnLab({ name, mode: values['control-plane'] ? 'control-plane' : 'full', persistent: true });
    return 0;
  }
  if (action === 'down' && command.length === 0) {
    console.error((await stopLab(name)) ? `Lab ${name} is down.` : `No lab named ${name} is up.`);
    return 0;
  }
  console.error(usage);
  return 2;
}
