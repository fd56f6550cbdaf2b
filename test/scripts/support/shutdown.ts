import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import { exitCode, messageOf } from '../../harness/lab/system/run';

const cleanUps: (() => unknown)[] = [];
const interruption = new AbortController();

/** Aborted by Ctrl-C, SIGTERM or a closed terminal. */
export const interrupted = interruption.signal;

/** Registers work for the end of the command, however it ends. The last registered runs first. */
export function atEnd(cleanUp: () => unknown): void {
  cleanUps.push(cleanUp);
}

/** Gives the child's exit code, and ends the child if the command ends first. */
export function supervise(child: ChildProcess, signal: NodeJS.Signals = 'SIGTERM'): Promise<number> {
  const ended = exitCode(child);
  atEnd(async () => {
    child.kill(signal);
    const impatience = setTimeout(() => child.kill('SIGKILL'), 5000);
    await ended.catch(() => {});
    clearTimeout(impatience);
  });
  return ended;
}

/** Runs a command until it returns an exit code, throws or is interrupted. Then cleans up and exits. */
export async function runToEnd(command: () => Promise<number>): Promise<never> {
  const signalled = new Promise<number>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      // These stay on: npm repeats the terminal's Ctrl-C, and the repeat must not cut the clean-up short.
      process.on(signal, () => {
        resolve(128 + constants.signals[signal]);
        interruption.abort();
      });
    }
  });
  // npm passes SIGTERM only to the shell that it runs us in, and some shells die of it without passing it on.
  const shell = process.ppid;
  if (process.env.npm_lifecycle_event) setInterval(() => process.ppid !== shell && process.emit('SIGHUP'), 500).unref();
  // A closed pipe, as in `npm test | head`, must not cut the clean-up short either.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  const report = (error: unknown) => {
    console.error(messageOf(error));
    return 1;
  };
  let code = await Promise.race([signalled, command()]).catch(report);
  for (let cleanUp = cleanUps.pop(); cleanUp; cleanUp = cleanUps.pop()) {
    try {
      await cleanUp();
    } catch (error) {
      code = report(error);
    }
  }
  process.exit(code);
}
