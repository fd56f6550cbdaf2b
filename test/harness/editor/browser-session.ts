import { join } from 'node:path';
import { chromium, type Browser, type Page } from 'playwright-core';
import { chromiumObstacle, findChromium } from '../lab/tools/chromium';
import { cachedCodeServer, newPassword, startCodeServer, type CodeServer } from './code-server';
import { installCompanion, type CompanionCommands } from './companion';
import { createProfile } from './profile';

export interface SessionOptions {
  vsix?: string;
  settings?: Record<string, unknown>;
  env?: NodeJS.ProcessEnv;
  companion?: CompanionCommands;
  viewport?: { width: number; height: number };
}

export interface BrowserSession {
  /** Logged in, and still blank. */
  page: Page;
  url: string;
  /** The editor's state, with the remote machine's settings in Machine/settings.json. */
  dataFolder: string;
  close(this: void): Promise<void>;
}

/** Starts code-server on a throwaway profile, and a Chromium that may open it. */
export async function startBrowserSession(options: SessionOptions): Promise<BrowserSession> {
  const { vsix, env, settings = {}, viewport = { width: 1400, height: 900 } } = options;
  const executablePath = findChromium();
  if (!executablePath) throw new Error(chromiumObstacle() ?? 'No Chromium. Install it: npm run lab -- tools');
  const profile = createProfile(settings);
  if (options.companion) installCompanion(profile, options.companion);
  let server: CodeServer | undefined;
  let browser: Browser | undefined;
  const close = async () => {
    await browser?.close();
    await server?.stop();
    profile.remove();
  };
  try {
    const password = newPassword();
    server = await startCodeServer({ command: await cachedCodeServer(), profile, password, vsix, env });
    // Whatever the workbench might fetch, the browser can resolve nothing but loopback.
    const args = ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
    browser = await chromium.launch({ executablePath, args });
    const context = await browser.newContext({ viewport, permissions: ['clipboard-read', 'clipboard-write'] });
    await context.request.post(`${server.url}/login`, { form: { password }, maxRedirects: 0 });
    return { page: await context.newPage(), url: server.url, dataFolder: join(profile.folder, 'data'), close };
  } catch (error) {
    await close();
    throw error;
  }
}
