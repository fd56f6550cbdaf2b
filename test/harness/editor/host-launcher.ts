// Stands where @vscode/test-electron expects desktop VS Code: takes the same arguments, runs the tests in
// code-server's extension host, and exits with their result.
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { messageOf } from '../lab/system/run';
import { startBrowserSession } from './browser-session';

const patienceMs = 240_000;

async function launch(): Promise<number> {
  const { values } = parseArgs({ strict: false });
  const { page, url, close } = await startBrowserSession({});
  try {
    const payload = ['extensionDevelopmentPath', 'extensionTestsPath'].map((name) => [
      name,
      `vscode-remote://${new URL(url).host}${pathToFileURL(String(values[name])).pathname}`,
    ]);
    let finish: (code: number) => void;
    const finished = new Promise<number>((resolve) => (finish = resolve));
    // The workbench calls these two when the page has them; VS Code's own browser tests work the same way.
    await page.exposeFunction('codeAutomationExit', (code: number) => finish(code));
    await page.exposeFunction('codeAutomationLog', (_level: string, args: unknown[]) => console.log(...args));
    await page.goto(`${url}/?payload=${encodeURIComponent(JSON.stringify(payload))}`, { timeout: 90_000 });
    const code = await Promise.race([finished, sleep(patienceMs)]);
    if (code === undefined) throw new Error(`The tests gave no result in ${patienceMs / 1000} s.`);
    return code;
  } finally {
    await close();
  }
}

launch().then(
  (code) => process.exit(code),
  (error: unknown) => {
    console.error(messageOf(error));
    process.exit(1);
  },
);
