// Runs the user's own Helm, with an argv and no shell.
import { spawn } from 'node:child_process';
import { homedir } from 'node:os';
import { delimiter } from 'node:path';
import { createInterface } from 'node:readline';
import { InputError, messageOf } from '../core/model/input-error';
import { environmentWith } from './auth/environment';
import { kubeconfigFiles, type ResolvedContext } from './auth/kubeconfig';
import { findProgram, trustedPath } from './auth/program';

/** These would send Helm to another server, as another user, or to releases that were not read. */
const OVERRIDES = /^HELM_(?:KUBE|DRIVER)/i;

export function findHelm({ host }: ResolvedContext): string {
  let program: string | undefined;
  try {
    program = findProgram('helm', [], host);
  } catch (error) {
    throw new InputError(`Helm was found, but ${messageOf(error)}.`);
  }
  if (program) return program;
  throw new InputError(
    'Helm is not installed, or is not on the editor’s PATH. Install it, or run the command elsewhere.',
  );
}

/** Whether it succeeded. `interrupt` is Ctrl-C. */
export function runHelm(
  endpoint: ResolvedContext,
  args: readonly string[],
  onLine: (line: string) => void,
  interrupt: AbortSignal,
): Promise<boolean> {
  const { kubeconfig, host } = endpoint;
  const own = { PATH: trustedPath(host), KUBECONFIG: kubeconfigFiles(kubeconfig, host).join(delimiter) };
  const env = Object.fromEntries(Object.entries(environmentWith(own)).filter(([name]) => !OVERRIDES.test(name)));
  const child = spawn(findHelm(endpoint), args, {
    env,
    cwd: homedir(),
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  interrupt.addEventListener('abort', () => child.kill('SIGINT'));
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on('line', onLine);
  return new Promise((resolve, reject) => child.on('error', reject).on('close', (code) => resolve(code === 0)));
}
