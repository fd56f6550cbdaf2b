import { expect, test } from 'vitest';
import { commandAsRoot } from '../../harness/lab/host/sudo';

const bootstrap = ['/opt/node', '/src/bootstrap.mjs'];

test.for([
  [{ npm_lifecycle_event: 'lab' }, ['lab'], 'sudo env "PATH=$PATH" npm run lab'],
  [
    { npm_lifecycle_event: 'test:soak', WATCHGLASS_DEBIAN_MIRROR: 'http://me:secret@mirror' },
    ['soak', 'e2e'],
    'sudo env "PATH=$PATH" "WATCHGLASS_DEBIAN_MIRROR=$WATCHGLASS_DEBIAN_MIRROR" npm run test:soak -- e2e',
  ],
  [
    {},
    ['lab', 'run', '--', 'sh', '-c', 'echo $HOME'],
    `sudo env "PATH=$PATH" /opt/node /src/bootstrap.mjs lab run -- sh -c 'echo $HOME'`,
  ],
] as const)('the command for root repeats what was typed, and keeps the settings: %j', ([env, args, command]) => {
  expect(commandAsRoot(env, [...bootstrap, ...args])).toBe(command);
});
