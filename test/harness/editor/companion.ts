import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Profile } from './profile';

/** The source of a function for each palette title. It sees `vscode`, and the `workers` that the host has started. */
export type CompanionCommands = Record<string, string>;

/** A second extension in the same host, for what a user cannot do by hand. */
export function installCompanion({ folder }: Profile, commands: CompanionCommands): void {
  const home = join(folder, 'extensions/test.companion-1.0.0');
  const entries = Object.entries(commands).map(([title, run], index) => ({
    command: `companion.${index}`,
    title,
    run,
  }));
  const manifest = {
    name: 'companion',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.99.0' },
    main: 'main.js',
    activationEvents: ['*'],
    contributes: { commands: entries.map(({ command, title }) => ({ command, title })) },
  };
  const source = `
    const vscode = require('vscode');
    const workers = [];
    process.on('worker', (worker) => workers.push(worker));
    exports.activate = () => {
      ${entries.map(({ command, run }) => `vscode.commands.registerCommand('${command}', ${run});`).join('\n')}
    };`;
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, 'package.json'), JSON.stringify(manifest));
  writeFileSync(join(home, 'main.js'), source);
}
