import { type ChildProcess, spawn } from 'node:child_process';
import { constants } from 'node:os';
import { basename } from 'node:path';

export interface RunOptions {
  input?: string;
  /** Whether an exit code other than 0 throws. True unless told. */
  check?: boolean;
  timeoutMs?: number;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

export interface RunResult {
  code: number;
  stdout: string;
  stderr: string;
}

const running = new Set<ChildProcess>();
process.on('exit', () => running.forEach((child) => child.kill('SIGTERM')));

/** Runs a program to its end and collects its output. */
export async function run(program: string, args: string[], options: RunOptions = {}): Promise<RunResult> {
  const { input, check = true, timeoutMs, cwd, env } = options;
  const child = spawn(program, args, { cwd, env, timeout: timeoutMs, killSignal: 'SIGKILL' });
  running.add(child);
  let stdout = '';
  let stderr = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => (stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
  // A program that exits without reading its input is judged by its exit code.
  child.stdin.on('error', () => {}).end(input);
  const code = await exitCode(child).finally(() => running.delete(child));
  if (check && code !== 0) {
    const how = child.killed ? `was stopped after ${timeoutMs} ms` : `exited with ${code}`;
    throw new Error(`${basename(program)} ${args.join(' ')} ${how}: ${(stderr || stdout).trim().slice(-2000)}`);
  }
  return { code, stdout, stderr };
}

/** Call it right after `spawn`. Death by a signal is 128 plus the signal's number, as in a shell. */
export function exitCode(child: ChildProcess): Promise<number> {
  return new Promise((resolve, reject) => {
    child.once('error', reject);
    child.once('close', (code, signal) => resolve(code ?? 128 + (signal ? constants.signals[signal] : 0)));
  });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function shellQuote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
