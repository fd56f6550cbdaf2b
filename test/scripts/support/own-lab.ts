import type { LabDescription } from '../../harness/lab/description';
import { spawnInLab } from '../../harness/lab/host/enter';
import { startLab, type RunningLab, type StartOptions } from '../../harness/lab/host/lifecycle';
import { install } from '../../harness/lab/tools/install';
import { labBundles } from '../../harness/lab/tools/packages';
import { atEnd, interrupted, supervise } from './shutdown';

/** Starts a lab that ends with the command. A persistent one does so only if the command is interrupted. */
export async function startOwnLab(options: Omit<StartOptions, 'signal'>): Promise<RunningLab> {
  // Done first, so that Ctrl-C does not have to wait for a download.
  await install(labBundles[options.mode]);
  interrupted.throwIfAborted();
  const began = Date.now();
  const starting = startLab({ ...options, signal: interrupted });
  atEnd(async () => {
    const lab = await starting.catch(() => undefined);
    if (!options.persistent || interrupted.aborted) await lab?.stop();
  });
  const lab = await starting;
  const seconds = Math.round((Date.now() - began) / 1000);
  console.error(`Lab ${options.name} (${options.mode}) is up after ${seconds} s. State: ${lab.description.stateDir}`);
  if (lab.description.isolation === 'loopback') {
    console.error('This user may not create namespaces, so the lab is NOT SEALED: it listens on loopback ports.');
  }
  return lab;
}

export function runInLab(lab: LabDescription, command: string[], env?: NodeJS.ProcessEnv): Promise<number> {
  interrupted.throwIfAborted();
  // `unshare` ignores SIGTERM. Killing it takes the command's whole PID namespace along.
  return supervise(spawnInLab(lab, command, { env }), lab.isolation === 'loopback' ? 'SIGTERM' : 'SIGKILL');
}
