// The entry of `npm start`, `npm test` and `npm run lab`. It runs on a fresh clone, so it imports only Node itself.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const commands = ['start', 'test', 'lab', 'soak', 'bench', 'demo', 'capture', 'causes', 'screenshots', 'debug'];
const [command, ...args] = process.argv.slice(2);

function fail(message) {
  console.error(message);
  process.exit(2);
}

function readJson(...path) {
  const file = join(checkout, ...path);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}

/** npm writes its record of node_modules last, so an interrupted install has none. */
function dependenciesAreCurrent() {
  const installed = readJson('node_modules', '.package-lock.json')?.packages;
  if (!installed) return false;
  return Object.entries(readJson('package-lock.json').packages).every(
    // Optional packages are those for other systems.
    ([path, wanted]) => path === '' || (installed[path] ? installed[path].version === wanted.version : wanted.optional),
  );
}

if (!commands.includes(command)) fail(`Usage: node test/scripts/bootstrap.mjs ${commands.join('|')}`);

const oldestNode = readJson('package.json').engines.node.replace('>=', '');
if (process.versions.node.localeCompare(oldestNode, 'en', { numeric: true }) < 0) {
  fail(`Watchglass needs Node ${oldestNode} or later, and this is ${process.versions.node}.`);
}

// After a run under sudo, the checkout's owner must still be able to replace what it wrote.
const owner = statSync(checkout);
if (process.getuid?.() === 0 && process.env.SUDO_UID === String(owner.uid)) {
  const words = ['-R', '--from=0', `${owner.uid}:${owner.gid}`, 'dist', 'node_modules', 'test-output'];
  process.on('exit', () => spawnSync('chown', words, { cwd: checkout }));
}

if (!dependenciesAreCurrent()) {
  console.error('node_modules is missing or differs from package-lock.json. Running npm ci.');
  const { status } = spawnSync('npm ci --include=dev --no-audit --no-fund', {
    cwd: checkout,
    stdio: 'inherit',
    shell: true,
  });
  if (status !== 0) fail('npm ci failed.');
}

// The command runs in this very process, so that no go-between has to pass signals on.
const require = createRequire(import.meta.url);
require('tsx/cjs');
const { runToEnd } = require('./support/shutdown.ts');
await runToEnd(() => require(`./${command}.ts`).main(args));
