import { spawn } from 'node:child_process';
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { stateFiles } from '../description';
import type { Lab } from '../lab';
import { exitCode, messageOf } from '../system/run';
import { waitFor } from '../wait';

export interface ServerProcess {
  signal(signal: NodeJS.Signals): void;
  /** Waits for `check`, but fails at once, with the end of the log, if the program ends. */
  until(check: () => Promise<unknown>): Promise<void>;
  stop(): Promise<void>;
}

/** The programs of one route, and a folder for their files. */
export interface Workspace {
  folder: string;
  /** `stopSignal` is also what the program gets if this process dies. */
  start(program: string, args: string[], stopSignal?: NodeJS.Signals): ServerProcess;
  stop: () => Promise<void>;
}

/** Leaves nothing behind if `setUp` fails, and tries again if someone else took a port that had been free. */
export async function inWorkspace<T>(lab: Lab, name: string, setUp: (space: Workspace) => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    const space = createWorkspace(lab, name);
    try {
      return await setUp(space);
    } catch (error) {
      await space.stop();
      if (attempt === 3 || !/address already in use/i.test(messageOf(error))) throw error;
    }
  }
}

function createWorkspace(lab: Lab, name: string): Workspace {
  const folder = mkdtempSync(join(lab.stateDir, `${name}-`));
  const { logs } = stateFiles(lab.stateDir);
  mkdirSync(logs, { recursive: true });
  const servers: ServerProcess[] = [];
  return {
    folder,
    start(program, args, stopSignal = 'SIGKILL') {
      const log = join(logs, `${basename(folder)}-${servers.length}-${basename(program)}.log`);
      const server = startServer(program, args, stopSignal, log);
      servers.push(server);
      return server;
    },
    async stop() {
      await Promise.all(servers.map((server) => server.stop()));
      await rm(folder, { recursive: true, force: true });
    },
  };
}

function startServer(program: string, args: string[], stopSignal: NodeJS.Signals, logPath: string): ServerProcess {
  const log = openSync(logPath, 'a');
  const child = spawn('setpriv', ['--pdeathsig', stopSignal, program, ...args], {
    stdio: ['ignore', log, log],
    // An API server would spend much of its start on collecting garbage.
    env: { ...process.env, GOGC: '400' },
  });
  closeSync(log);
  let ending: string | undefined;
  const ended = exitCode(child).then(
    (code) => (ending = `ended with ${code}`),
    (error: unknown) => (ending = messageOf(error)),
  );
  return {
    signal: (signal) => void child.kill(signal),
    async until(check) {
      const name = basename(program);
      await waitFor(`${name} to start (see ${logPath})`, () => ending ?? check(), { intervalMs: 50 });
      if (ending) throw new Error(`${name} ${ending}:\n${readFileSync(logPath, 'utf8').slice(-2000)}`);
    },
    async stop() {
      child.kill(stopSignal);
      await ended;
    },
  };
}

/** Asks the kernel, since a trial connection would take a turn in a round-robin. */
export async function isListening(port: number): Promise<boolean> {
  const address = `0100007F:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  return (await readFile('/proc/net/tcp', 'utf8')).includes(`${address} 00000000:0000 0A`);
}
