import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { waitFor } from '../lab/wait';
import type { Profile } from './profile';

/** A second extension in the same host. It reaches VS Code's API, and does what a user cannot do by hand. */
export interface Companion {
  /** Awaits an expression, which sees `vscode` and the `workers` that the host has started. */
  run(this: void, expression: string): Promise<void>;
  /** Makes `run` wait for the next extension host. */
  forgetHost(): void;
}

const MANIFEST = {
  name: 'companion',
  publisher: 'test',
  version: '1.0.0',
  engines: { vscode: '^1.99.0' },
  main: 'main.js',
  activationEvents: ['*'],
  capabilities: { untrustedWorkspaces: { supported: true } },
};

const sourceFor = (socket: string) => `
  const vscode = require('vscode');
  const workers = [];
  process.on('worker', (worker) => workers.push(worker));
  function answer(client) {
    let expression = '';
    client.on('data', (part) => (expression += part));
    client.on('end', () => (async () => eval(expression))().then(() => 'done', String).then((end) => client.end(end)));
  }
  exports.activate = () => {
    require('node:fs').rmSync(${JSON.stringify(socket)}, { force: true });
    require('node:net').createServer({ allowHalfOpen: true }, answer).listen(${JSON.stringify(socket)});
  };`;

export function installCompanion({ folder }: Profile): Companion {
  const home = join(folder, 'extensions/test.companion-1.0.0');
  // Only this user may enter the profile's folder.
  const socket = join(folder, 'c.sock');
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, 'package.json'), JSON.stringify(MANIFEST));
  writeFileSync(join(home, 'main.js'), sourceFor(socket));
  const open = async () => {
    const host = connect(socket);
    await once(host, 'connect');
    return host;
  };
  return {
    async run(expression) {
      const host = await waitFor('the extension host', open, { timeoutMs: 120_000, intervalMs: 100 });
      const answer = await text(host.end(expression));
      if (answer !== 'done') throw new Error(`${expression}: ${answer || 'the extension host ended'}`);
    },
    forgetHost: () => rmSync(socket),
  };
}
