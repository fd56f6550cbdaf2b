import { spawn } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stateFiles } from '../description';
import type { Lab } from '../lab';

/**
 * Starts a server that logs to logs/NAME.log. One that crashes is started again, as on a real node: the kubelet
 * does so now and then while starting. One that keeps crashing before the lab is ready fails the start.
 */
export function startDaemon(lab: Lab, name: string, program: string, args: string[], restarts = 2): void {
  const files = stateFiles(lab.stateDir);
  const logPath = join(files.logs, `${name}.log`);
  const log = openSync(logPath, 'a');
  // The servers are written in Go. Collecting garbage less often trades some memory for processor time.
  const env = { ...process.env, GOGC: '300' };
  spawn(program, args, { env, stdio: ['ignore', log, log] }).on('exit', (code, signal) => {
    console.error(`${name} ended with ${code ?? signal}:\n${lastWords(logPath)}`);
    if (restarts > 0 && signal === null && code !== 0) startDaemon(lab, name, program, args, restarts - 1);
    else if (!existsSync(files.ready)) process.exit(1);
  });
  closeSync(log);
}

/** A Go program that crashes gives the reason first, and then hundreds of lines of stacks. */
function lastWords(logPath: string): string {
  const lines = readFileSync(logPath, 'utf8').split('\n');
  const crash = lines.findIndex((line) => /^(panic:|fatal error:|SIG[A-Z]+:)/.test(line));
  return (crash < 0 ? lines.slice(-15) : lines.slice(Math.max(0, crash - 3), crash + 30)).join('\n');
}

export function flags(values: Record<string, string | number | boolean>): string[] {
  return Object.entries(values).map(([name, value]) => `--${name}=${value}`);
}
