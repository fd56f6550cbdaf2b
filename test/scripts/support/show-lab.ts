import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect, createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { cachedCodeServer, newPassword } from '../../harness/editor/code-server';
import { labObstacles } from '../../harness/lab/host/machine';
import { sudoPrefix } from '../../harness/lab/host/sudo';
import { typescriptCommand } from '../../harness/lab/system/paths';
import { waitFor } from '../../harness/lab/wait';
import { packageInto } from './npm';
import { runInLab, startOwnLab } from './own-lab';

/** Opens the editor on a lab with incidents playing, until Ctrl-C. */
export async function showLab(name: string): Promise<number> {
  const obstacles = labObstacles('full');
  if (obstacles.length > 0) {
    const demo = 'To see a recording of its incidents instead: npm start -- --demo';
    throw new Error(['The lab cannot run here.', ...obstacles, demo].join('\n  '));
  }
  await cachedCodeServer();
  const { description: lab } = await startOwnLab({ name, mode: 'full' });
  const vsix = await packageInto(lab.tempDir);
  const socket = join(lab.tempDir, 'editor.sock');
  const password = newPassword();
  const inside = [...typescriptCommand('test/scripts/support/show-lab-inside.ts'), vsix, socket];
  const ended = runInLab(lab, inside, { WATCHGLASS_EDITOR_PASSWORD: password });
  const listening = waitFor('the editor', () => existsSync(socket), { timeoutMs: 900_000 });
  if ((await Promise.race([listening, ended])) !== true) return ended;

  // A Unix socket is a file, so it crosses the seal without giving the lab a route.
  const door = createServer((client) => pipeline(client, connect(socket), client, () => {})).listen(0, '127.0.0.1');
  await once(door, 'listening');
  console.log(`\nOpen http://127.0.0.1:${(door.address() as AddressInfo).port}/\nPassword: ${password}`);
  const asRoot = process.env.SUDO_USER ? `${sudoPrefix()} ` : '';
  console.log(`From another terminal: ${asRoot}npm run lab -- exec --name ${name} -- kubectl get pods -A`);
  console.log('Press Ctrl-C to end the lab.');
  return ended;
}
