import { join } from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { checkout } from '../lab/system/paths';
import { waitFor } from '../lab/wait';
import { startBrowserSession, type SessionOptions } from './browser-session';

export { packagedVsix } from './vsix';

const themes = {
  light: { name: 'Default Light Modern', label: 'Light Modern', cssClass: 'vs' },
  dark: { name: 'Default Dark Modern', label: 'Dark Modern', cssClass: 'vs-dark' },
  'high-contrast': { name: 'Default High Contrast', label: 'Dark High Contrast', cssClass: 'hc-black' },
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
  /** Chooses the first row of the open quick pick that shows this text. */
  pick(text: string | RegExp): Promise<void>;
  /** Answers the open or save dialog that is about to show. */
  chooseFile(path: string): Promise<void>;
  /** The content of the webview that is showing. */
  webview(): FrameLocator;
  /** What the Output view has in sight, as one line. */
  outputText(): Promise<string>;
  setTheme(theme: Theme): Promise<void>;
  /** Writes test-output/screenshots/NAME.png, and gives its path. */
  screenshot(name: string): Promise<string>;
  close(): Promise<void>;
}

/** Installs the .vsix in code-server, and opens the workbench in Chromium. */
export async function openEditor(options: EditorOptions): Promise<Editor> {
  const { theme = 'dark', kubeconfig, folder } = options;
  const { page, url, dataFolder, close } = await startBrowserSession({
    ...options,
    settings: { ...options.settings, 'workbench.colorTheme': themes[theme].name },
    env: { KUBECONFIG: kubeconfig, ...options.env },
  });
  // The theme's own class tells it from the plain colours that are shown while it loads.
  const themeShows = (chosen: Theme) =>
    page.locator(`.monaco-workbench.${themes[chosen].cssClass}[class*="theme-defaults"]`).waitFor({ timeout: 90_000 });
  try {
    await page.goto(folder ? `${url}/?folder=${encodeURIComponent(folder)}` : url, { timeout: 90_000 });
    await themeShows(theme);
  } catch (error) {
    await close();
    throw error;
  }
  const pick = (text: string | RegExp) => quickPickRows(page).filter({ hasText: text }).first().click();
  return {
    page,
    dataFolder,
    close,
    runCommand: (title) => runCommand(page, title),
    pick,
    chooseFile: (path) => chooseFile(page, path),
    webview: () => page.locator('iframe.webview.ready:visible').last().contentFrame().frameLocator('#active-frame'),
    outputText: async () => (await page.locator('.part.panel .view-lines').innerText()).replace(/\s+/g, ' '),
    async setTheme(chosen) {
      await runCommand(page, 'Preferences: Color Theme');
      await page.getByPlaceholder('Select Color Theme').fill(themes[chosen].label);
      await pick(themes[chosen].label);
      await themeShows(chosen);
    },
    async screenshot(name) {
      const path = join(checkout, 'test-output/screenshots', `${name}.png`);
      await page.screenshot({ path, animations: 'disabled' });
      return path;
    },
  };
}

function quickPickRows(page: Page): Locator {
  return page.locator('.quick-input-widget .monaco-list-row:visible');
}

async function runCommand(page: Page, title: string): Promise<void> {
  const input = page.locator('.quick-input-widget .quick-input-box input');
  const exactTitle = new RegExp(`^${title.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`);
  const row = quickPickRows(page).filter({ has: page.locator('.label-name', { hasText: exactTitle }) });
  // The palette lists what existed when it opened, and an extension's commands arrive some time after the window.
  await waitFor(`the palette to offer "${title}"`, async () => {
    if (await input.isVisible()) await page.keyboard.press('Escape');
    await page.keyboard.press('F1');
    await input.fill(`>${title}`, { timeout: 3000 });
    // A view that takes the focus just now closes the palette, so the click is retried too.
    await row.first().waitFor({ timeout: 3000 });
    await row.first().click({ timeout: 10_000 });
    return true;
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
