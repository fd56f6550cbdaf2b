import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { checkout, typescriptCommand } from '../lab/system/paths';
import { shellQuote } from '../lab/system/run';
import { createProfile } from './profile';

export interface HostTestOptions {
  /** A TypeScript file that exports `run()`. Absolute, or relative to the checkout. */
  testsPath: string;
  kubeconfig: string;
  env?: Record<string, string>;
  /** The checkout, unless told. It must be built. */
  extensionPath?: string;
}

/** Runs a file inside the editor's extension host, and throws if its `run()` does. */
export async function runHostTests(options: HostTestOptions): Promise<void> {
  const { testsPath, kubeconfig, env, extensionPath = checkout } = options;
  const profile = createProfile();
  // VS Code picks a file's `vscode` module by its path: only inside the extension is it the extension's own.
  const bundle = join(extensionPath, 'test-output/host-tests', `${testsPath.replace(/^.*[\\/]|\.ts$/g, '')}.cjs`);
  try {
    await build({
      entryPoints: [resolve(checkout, testsPath)],
      outfile: bundle,
      bundle: true,
      platform: 'node',
      format: 'cjs',
      external: ['vscode'],
      sourcemap: 'inline',
      logLevel: 'error',
    });
    await runTests({
      vscodeExecutablePath: process.env.WATCHGLASS_VSCODE || writeLauncher(profile.folder),
      extensionDevelopmentPath: extensionPath,
      extensionTestsPath: bundle,
      extensionTestsEnv: { KUBECONFIG: kubeconfig, ...env },
      launchArgs: profile.args,
    });
  } finally {
    profile.remove();
  }
}

function writeLauncher(folder: string): string {
  const path = join(folder, 'code');
  const command = typescriptCommand('test/harness/editor/host-launcher.ts').map(shellQuote).join(' ');
  writeFileSync(path, `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  return path;
}
