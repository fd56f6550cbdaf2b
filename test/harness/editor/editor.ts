import { join } from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { checkout } from '../lab/system/paths';
import { waitFor } from '../lab/wait';
import { startBrowserSession, type SessionOptions } from './browser-session';
import type { Companion } from './companion';

export { packagedVsix } from './vsix';

/** For `expect.poll`. Generous, since only a failing test waits this long. */
export const soon = { timeout: 60_000, interval: 200 };

const themes = {
  light: { name: 'Default Light Modern', cssClass: 'vs' },
  dark: { name: 'Default Dark Modern', cssClass: 'vs-dark' },
  'high-contrast': { name: 'Default High Contrast', cssClass: 'hc-black' },
};

export type Theme = keyof typeof themes;

export interface EditorOptions extends SessionOptions {
  vsix: string;
  kubeconfig: string;
  theme?: Theme;
  /** To be open in the Explorer. */
  folder?: string;
}

export interface Editor {
  page: Page;
  /** The editor's state, with the remote machine's settings in Machine/settings.json. */
  dataFolder: string;
  /** Runs a command from the palette, by its whole title: `Watchglass: Diagnose Rollout`. */
  runCommand(title: string): Promise<void>;
  /** Runs a command by its id, and waits for its end. For VS Code's own: ours are tested from the palette. */
  execute(command: string, ...args: unknown[]): Promise<void>;
  /** Awaits an expression in the extension host. It sees `vscode`, and the `workers` that the host has started. */
  inHost(expression: string): Promise<void>;
  /** Sets one of the user's settings, or with no value removes it. */
  configure(setting: string, value?: unknown): Promise<void>;
  closeEditor(): Promise<void>;
  closeAllEditors(): Promise<void>;
  /** Reloads the window, and waits until Watchglass is active again. `meanwhile` runs before it is. */
  reload(meanwhile?: () => void): Promise<void>;
  /** Chooses the first row of the open quick pick that shows this text. */
  pick(text: string | RegExp): Promise<void>;
  /**
   * Chooses an item of this element's context menu, or `SUBMENU > ITEM`. VS Code loses a row that is redrawn
   * meanwhile, which `hasWorked` tells.
   */
  chooseFromMenu(element: Locator, item: string, hasWorked?: () => Promise<unknown>): Promise<void>;
  /** Answers the open or save dialog that is about to show. */
  chooseFile(path: string): Promise<void>;
  /** The content of the webview that is showing. */
  webview(): FrameLocator;
  /** What the Output view has in sight, as one line. */
  outputText(): Promise<string>;
  setTheme(theme: Theme): Promise<void>;
  /** Writes test-output/screenshots/NAME.png, if WATCHGLASS_SCREENSHOTS is set. */
  screenshot(name: string): Promise<void>;
  close(): Promise<void>;
}

/** Installs the .vsix in code-server, and opens the workbench in Chromium. */
export async function openEditor(options: EditorOptions): Promise<Editor> {
  const { theme = 'dark', kubeconfig, folder } = options;
  const { page, url, dataFolder, companion, close } = await startBrowserSession({
    ...options,
    settings: { ...options.settings, 'workbench.colorTheme': themes[theme].name },
    env: { KUBECONFIG: kubeconfig, ...options.env },
  });
  // The theme's own class tells it from the plain colours that are shown while it loads.
  const themeShows = (chosen: Theme) =>
    page.locator(`.monaco-workbench.${themes[chosen].cssClass}[class*="theme-defaults"]`).waitFor({ timeout: 90_000 });
  // Only looks: how and when it is activated is part of what is tested.
  const isActive = () =>
    companion.run(`new Promise(function look(done) {
      if (vscode.extensions.getExtension('watchglass.watchglass').isActive) done();
      else setTimeout(look, 50, done);
    })`);
  try {
    await page.goto(folder ? `${url}/?folder=${encodeURIComponent(folder)}` : url, { timeout: 90_000 });
    await isActive();
    await themeShows(theme);
  } catch (error) {
    await close();
    throw error;
  }
  // A busy machine makes a test slower, and must not make it fail.
  page.setDefaultTimeout(soon.timeout);
  const pick = (text: string | RegExp) => quickPickRows(page).filter({ hasText: text }).first().click();
  const execute = (...call: unknown[]) => companion.run(`vscode.commands.executeCommand(...${JSON.stringify(call)})`);
  const configure = (setting: string, value?: unknown) =>
    companion.run(`vscode.workspace.getConfiguration().update('${setting}', ${JSON.stringify(value)}, true)`);
  return {
    page,
    dataFolder,
    close,
    runCommand: (title) => runCommand(page, companion, title),
    execute,
    inHost: companion.run,
    configure,
    closeEditor: () => execute('workbench.action.closeActiveEditor'),
    closeAllEditors: () => execute('workbench.action.closeAllEditors'),
    async reload(meanwhile) {
      const left = page.waitForEvent('framenavigated', (frame) => frame === page.mainFrame());
      await companion.run(`void setTimeout(() => vscode.commands.executeCommand('workbench.action.reloadWindow'))`);
      companion.forgetHost();
      await left;
      meanwhile?.();
      await isActive();
    },
    pick,
    chooseFromMenu: (...choice) => chooseFromMenu(page, ...choice),
    chooseFile: (path) => chooseFile(page, path),
    webview: () => page.locator('iframe.webview.ready:visible').last().contentFrame().frameLocator('#active-frame'),
    outputText: async () => (await page.locator('.part.panel .view-lines').innerText()).replace(/\s+/g, ' '),
    async setTheme(chosen) {
      await configure('workbench.colorTheme', themes[chosen].name);
      await themeShows(chosen);
    },
    async screenshot(name) {
      if (!process.env.WATCHGLASS_SCREENSHOTS) return;
      const path = join(checkout, 'test-output/screenshots', `${name}.png`);
      await page.screenshot({ path, animations: 'disabled' });
    },
  };
}

function quickPickRows(page: Page): Locator {
  return page.locator('.quick-input-widget .monaco-list-row:visible');
}

async function runCommand(page: Page, companion: Companion, title: string): Promise<void> {
  const input = page.locator('.quick-input-widget .quick-input-box input');
  const exactTitle = new RegExp(`^${title.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`);
  const row = quickPickRows(page).filter({ has: page.locator('.label-name', { hasText: exactTitle }) });
  // The palette lists what existed when it opened, and some commands arrive only with what they need.
  await waitFor(`the palette to offer "${title}"`, async () => {
    if (await input.isVisible()) await page.keyboard.press('Escape');
    // F1 would first sort and draw every command there is.
    await companion.run(`vscode.commands.executeCommand('workbench.action.quickOpen', ${JSON.stringify(`>${title}`)})`);
    // A view that takes the focus just now closes the palette, so the click is retried too.
    await row.first().waitFor({ timeout: 5000 });
    await row.first().click({ timeout: 10_000 });
    return true;
  });
}

async function chooseFromMenu(page: Page, element: Locator, name: string, hasWorked?: () => Promise<unknown>) {
  const steps = name.split(' > ');
  let tries = 0;
  await waitFor(`the menu's ${name} to act`, async () => {
    if (tries++ > 0) for (const _ of steps) await page.keyboard.press('Escape');
    await element.click({ button: 'right' });
    for (const step of steps) {
      const item = page.getByRole('menuitem', { name: step }).last();
      // A menu ignores clicks for its first moments, but not keys.
      await item.hover({ timeout: 10_000 });
      await item.and(page.locator(':focus')).waitFor({ timeout: 10_000 });
      await page.keyboard.press('Enter');
    }
    return !hasWorked || waitFor(name, hasWorked, { timeoutMs: 15_000 });
  });
}

async function chooseFile(page: Page, path: string): Promise<void> {
  const dialog = page.locator('.quick-input-widget');
  const input = dialog.locator('.quick-input-box input');
  await waitFor(
    'the file dialog',
    async () => (await dialog.isVisible()) && (await input.inputValue()).startsWith('/'),
  );
  // The dialog rewrites its input each time that it has listed a folder, and ignores OK meanwhile.
  await waitFor(`the dialog to accept ${path}`, async () => {
    if (await dialog.isHidden()) return true;
    await input.fill(path, { timeout: 3000 });
    await page.waitForTimeout(700);
    if ((await input.inputValue()) !== path) return false;
    await dialog.getByRole('button', { name: 'OK' }).click({ timeout: 3000 });
    await dialog.waitFor({ state: 'hidden', timeout: 5000 });
    return true;
  });
}
