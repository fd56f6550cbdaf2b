import { spawn } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stateFiles } from '../description';
import type { Lab } from '../lab';

/** Starts a server that logs to logs/NAME.log. If it ends before the lab is ready, the start fails at once. */
export function startDaemon(lab: Lab, name: string, program: string, args: string[]): void {
  const files = stateFiles(lab.stateDir);
  const logPath = join(files.logs, `${name}.log`);
  const log = openSync(logPath, 'a');
  spawn(program, args, { stdio: ['ignore', log, log] }).on('exit', (code, signal) => {
    const lastLines = readFileSync(logPath, 'utf8').split('\n').slice(-15).join('\n');
    console.error(`${name} ended with ${code ?? signal}:\n${lastLines}`);
    if (!existsSync(files.ready)) process.exit(1);
  });
  closeSync(log);
}

export function flags(values: Record<string, string | number | boolean>): string[] {
  return Object.entries(values).map(([name, value]) => `--${name}=${value}`);
}
