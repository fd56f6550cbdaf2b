import { labObstacles } from '../../harness/lab/host/machine';
import { checkout, typescriptCommand } from '../../harness/lab/system/paths';
import { run } from '../../harness/lab/system/run';
import { runInLab, startOwnLab } from './own-lab';

/** Builds, and runs one script in a lab that ends with it. */
export async function runInNewLab(
  mode: 'full' | 'control-plane',
  script: string,
  args: string[] = [],
): Promise<number> {
  const obstacles = labObstacles(mode);
  if (obstacles.length > 0) throw new Error(['The lab cannot run here.', ...obstacles].join('\n  '));
  await run(process.execPath, ['esbuild.mjs'], { cwd: checkout });
  const lab = await startOwnLab({ name: `script-${process.pid}`, mode });
  return runInLab(lab.description, [...typescriptCommand(script), ...args]).finally(() => lab.stop());
}
