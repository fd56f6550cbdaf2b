import { fstatSync, writeFileSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { InputError } from '../core/model/input-error';

let failure: NodeJS.ErrnoException | undefined;

function noteFailure(error: unknown): void {
  failure ??= (error as NodeJS.ErrnoException | null) ?? undefined;
}

process.stdout.on('error', noteFailure);
// A lost stderr must not change the exit code.
process.stderr.on('error', () => {});

/** Writes a line to stdout. `console.log` would hide a failure. */
export function printLine(text: string): void {
  const { stdout } = process;
  try {
    // Node's stream takes a short write to a file, as on a disk that fills up, for a whole one.
    if (fstatSync(stdout.fd).isFile()) writeFileSync(stdout.fd, `${text}\n`);
    else stdout.write(`${text}\n`, noteFailure);
  } catch (error) {
    noteFailure(error);
  }
}

/** Waits until stdout has taken all, and throws if it could not. A reader such as `head` may stop when it likes. */
export async function flushOutput(): Promise<void> {
  if (process.stdout.writableLength > 0) await new Promise((resolve) => process.stdout.write('', resolve));
  // A stream reports a failed write in the next tick.
  await new Promise((resolve) => setImmediate(resolve));
  if (!failure || failure.code === 'EPIPE') return;
  const why = getSystemErrorMap().get(failure.errno ?? 0)?.[1] ?? failure.message;
  throw new InputError(`Cannot write to stdout: ${why}`);
}
