import { join } from 'node:path';
import { chromium, type BrowserContext, type Page } from 'playwright-core';
import { attachLab } from '../lab/lab';
import { chromiumObstacle, findChromium } from '../lab/tools/chromium';
import { cachedCodeServer, newPassword, startCodeServer, type CodeServer } from './code-server';
import { installCompanion, type Companion } from './companion';
import { copyInstalled, linkBuiltIns, serverOnlySettings } from './extensions';
import { createProfile } from './profile';

export interface SessionOptions {
  vsix?: string;
  settings?: Record<string, unknown>;
  env?: NodeJS.ProcessEnv;
  /** More of VS Code's own extensions. */
  builtIns?: string[];
  viewport?: { width: number; height: number };
}

export interface BrowserSession {
  /** Logged in, and still blank. */
  page: Page;
  url: string;
  /** The editor's state, with the remote machine's settings in Machine/settings.json. */
  dataFolder: string;
  companion: Companion;
  close(this: void): Promise<void>;
}

/** Chromium files its cache, and the code that it has compiled, by origin. So every server goes by this one. */
const HOST = '127.0.0.1:8080';

/** These spare the processor. Without a GPU, it draws whatever moves, sixty times a second. */
const LEAN_SETTINGS = {
  'workbench.reduceMotion': 'on',
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'editor.experimental.asyncTokenization': false,
  'chat.disableAIFeatures': true,
};

/** Progress bars and spinners ignore `workbench.reduceMotion`. A cursor that never blinks would block a click on it. */
function stopAnimations(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    .progress-bit, .codicon, .codicon::before { animation: none !important }
    .cursors-layer .cursor { pointer-events: none }`);
  document.adoptedStyleSheets.push(sheet);
}

/** Starts code-server on a throwaway profile, and a Chromium that may open it. One at a time in each lab. */
export async function startBrowserSession(options: SessionOptions): Promise<BrowserSession> {
  const { vsix, env, settings, viewport = { width: 1400, height: 900 } } = options;
  const executablePath = findChromium();
  if (!executablePath) throw new Error(chromiumObstacle() ?? 'No Chromium. Install it: npm run lab -- tools');
  const [command, password] = [await cachedCodeServer(), newPassword()];
  const profile = createProfile({ ...LEAN_SETTINGS, ...serverOnlySettings(), ...settings });
  let server: CodeServer | undefined;
  let browser: BrowserContext | undefined;
  const close = async () => {
    await browser?.close();
    await server?.stop();
    profile.remove();
  };
  try {
    const builtIns = linkBuiltIns(profile, options.builtIns);
    if (vsix) await copyInstalled(vsix, { command, profile, password, builtIns });
    const companion = installCompanion(profile);
    // Each server and extension host would compile VS Code's code anew.
    const compiled = { NODE_COMPILE_CACHE: join(attachLab().stateDir, 'compile-cache') };
    server = await startCodeServer({ command, profile, password, builtIns, env: { ...compiled, ...env } });
    // Only a profile on disk has a cache large enough for the workbench's script.
    browser = await chromium.launchPersistentContext(join(profile.folder, 'browser'), {
      executablePath,
      args: [
        // Even a headless window draws its tabs and address bar, unless it is an app's.
        '--app=data:text/html,',
        '--disable-gpu',
        '--disable-software-rasterizer',
        '--disable-quic',
        // Whatever the workbench might fetch, the browser can resolve nothing but the server.
        `--host-resolver-rules=MAP ${HOST} ${new URL(server.url).host}, MAP * ~NOTFOUND`,
        `--disk-cache-dir=${join(attachLab().stateDir, 'browser-cache')}`,
        `--disk-cache-size=${2 ** 30}`,
      ],
      viewport,
      permissions: ['clipboard-read', 'clipboard-write'],
      // code-server would compress each file anew.
      extraHTTPHeaders: { 'Accept-Encoding': 'identity' },
    });
    await browser.addInitScript(`(${stopAnimations.toString()})()`);
    await browser.request.post(`${server.url}/login`, { form: { password }, maxRedirects: 0 });
    const dataFolder = join(profile.folder, 'data');
    return { page: browser.pages()[0], url: `http://${HOST}`, dataFolder, companion, close };
  } catch (error) {
    await close();
    throw error;
  }
}
