// The part of `npm run lab` that runs in the lab's network. Arguments: the .vsix, and the socket to listen on.
import { cachedCodeServer, startCodeServer } from '../../harness/editor/code-server';
import { createProfile } from '../../harness/editor/profile';
import { attachLab } from '../../harness/lab/lab';
import { playIncidents } from '../../harness/scenarios/play';
import { runToEnd } from './shutdown';

void runToEnd(async () => {
  const [vsix, socket] = process.argv.slice(2);
  const password = process.env.WATCHGLASS_EDITOR_PASSWORD;
  if (!password) throw new Error('This is started by `npm run lab`.');
  console.log('Setting the incidents up.');
  await playIncidents(attachLab());
  const command = await cachedCodeServer();
  const env = { WATCHGLASS_OPEN: 'cluster' };
  // The profile is in the lab's temporary folder, and goes with it.
  return (await startCodeServer({ command, profile: createProfile(), password, vsix, socket, env })).ended;
});
