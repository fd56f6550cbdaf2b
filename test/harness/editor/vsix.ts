import { execFileSync } from 'node:child_process';
import { existsSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkout } from '../lab/system/paths';

/** The extension as users get it. `npm test` packages it beforehand. Otherwise files share it through the run's ID. */
export function packagedVsix(): string {
  if (process.env.WATCHGLASS_VSIX) return process.env.WATCHGLASS_VSIX;
  const base = join(tmpdir(), `watchglass-${process.env.WATCHGLASS_TEST_RUN ?? process.pid}`);
  if (!existsSync(`${base}.vsix`)) {
    execFileSync('npm', ['run', 'package', '--', '--out', `${base}.partial.vsix`], { cwd: checkout, stdio: 'pipe' });
    renameSync(`${base}.partial.vsix`, `${base}.vsix`);
  }
  return `${base}.vsix`;
}
