import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { checkout } from '../lab/system/paths';
import type { Look, Weight } from './tree-child';

/** The tree of one namespace, in a process of its own. Ask one thing at a time. */
export async function startTree(kubeconfig: string, namespace: string) {
  // A bundle loads in a tenth of the time that the source takes.
  const outfile = join(mkdtempSync(join(tmpdir(), 'tree-')), 'tree-child.js');
  const entryPoints = [join(checkout, 'test/harness/faults/tree-child.ts')];
  await build({ entryPoints, outfile, bundle: true, platform: 'node' });
  const child = fork(outfile, [kubeconfig, namespace], { execArgv: ['--expose-gc'] });
  const ended = new AbortController();
  child.on('exit', (code) => ended.abort(new Error(`The tree's process ended with ${code}`)));
  const answer = async () => (await once(child, 'message', { signal: ended.signal }))[0];
  await answer();
  return {
    look: (): Promise<Look> => (child.send('look'), answer()),
    weigh: (): Promise<Weight> => (child.send('weigh'), answer()),
    sleep: () => void child.kill('SIGSTOP'),
    wake: () => void child.kill('SIGCONT'),
    stop: () => void child.kill('SIGKILL'),
  };
}
