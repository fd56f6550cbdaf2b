// The first program in a lab's namespaces. When it exits, the kernel ends every server and pod with it.
import { existsSync, writeFileSync } from 'node:fs';
import { readDescription, stateFiles } from '../description';
import { attachLab } from '../lab';
import { messageOf } from '../system/run';
import { waitFor } from '../wait';
import { startControlPlane } from './control-plane';
import { startNode } from './node';
import { sealNetwork, sealNode } from './seal';

const lab = attachLab();
const description = readDescription(lab.stateDir);
const files = stateFiles(lab.stateDir);

// The owner holds the other end of this pipe, which closes however the owner dies.
if (process.argv.includes('--end-with-stdin')) process.stdin.on('close', () => process.exit(0)).resume();
setInterval(() => {
  if (existsSync(files.stop) || !existsSync(files.description)) process.exit(0);
}, 200);

async function start(): Promise<void> {
  if (description.isolation !== 'loopback') await sealNetwork();
  if (lab.hasNode) await sealNode();
  await startControlPlane(lab, description);
  if (lab.hasNode) await startNode(lab);
  await waitFor('the controllers', () => lab.get(['serviceaccount', 'default']));
  writeFileSync(files.ready, '');
}

start().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exit(1);
});
