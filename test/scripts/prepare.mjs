// npm's `prepare`: builds the package, also for `npm install --global` of a git URL. There npm passes `--global` on to
// the install in its temporary clone, which then gets no dependencies and is itself linked into the global folder.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { npm_config_global: isGlobal, _PACOTE_NO_PREPARE_: gitUrl } = process.env;

if (!existsSync('node_modules/esbuild'))
  execSync('npm ci --no-global --location=project --include=dev --ignore-scripts --no-audit', { stdio: 'inherit' });

if (isGlobal === 'true' && gitUrl) {
  const home = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), 'watchglass');
  // npm would unpack the package through this link, and then delete it with the clone.
  if (existsSync(home) && realpathSync(home) === realpathSync('.')) {
    unlinkSync(home);
    mkdirSync(home);
  }
}

await import('../../esbuild.mjs');
