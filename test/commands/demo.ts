import { labObstacles } from '../lab/host/machine';
import { checkout, typescriptCommand } from '../lab/system/paths';
import { run } from '../lab/system/run';
import { runInLab, startOwnLab } from './support/own-lab';

/** Plays the incidents in a new lab, and saves them as the demo. */
export async function main(): Promise<number> {
  const obstacles = labObstacles('full');
  if (obstacles.length > 0) throw new Error(['The lab cannot run here.', ...obstacles].join('\n  '));
  await run(process.execPath, ['esbuild.mjs'], { cwd: checkout });
  const { description } = await startOwnLab({ name: `demo-${process.pid}`, mode: 'full' });
  return runInLab(description, typescriptCommand('test/commands/support/record-demo-inside.ts'));
}
