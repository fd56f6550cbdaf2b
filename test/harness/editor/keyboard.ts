import { waitFor } from '../lab/wait';
import type { Editor } from './editor';
import { sidebarOf } from './sidebar';

/** The editor, for someone who has no mouse. */
export function keyboardOf(editor: Editor) {
  const { keyboard } = editor.page;
  const sidebar = sidebarOf(editor);
  const focusedInPanel = () =>
    editor
      .webview()
      .locator('body')
      .evaluate(({ ownerDocument: { activeElement } }) =>
        activeElement?.matches('button') ? (activeElement.textContent ?? '').trim() : '',
      );
  async function pressUntil(key: string, what: string, isThere: () => Promise<boolean>) {
    for (let presses = 0; !(await isThere()); presses++) {
      if (presses === 40) throw new Error(`${key} does not reach ${what}`);
      await keyboard.press(key);
    }
  }
  return {
    async command(title: string) {
      const first = editor.page.locator('.quick-input-widget .monaco-list-row.focused', { hasText: title });
      await waitFor(`the palette to offer "${title}"`, async () => {
        await keyboard.press('Escape');
        await keyboard.press('F1');
        await editor.page.locator('.quick-input-box input:focus').waitFor({ timeout: 3000 });
        await keyboard.type(title);
        await first.waitFor({ timeout: 3000 });
        return true;
      });
      await keyboard.press('Enter');
    },
    async openRow(name: string) {
      // A webview that is slow to take the focus may take it after the sidebar has.
      await waitFor('the sidebar to have the focus', async () => {
        await this.command('Focus on Cluster View');
        await editor.page.locator('.part.sidebar .monaco-list:focus').waitFor({ timeout: 5000 });
        return true;
      });
      await keyboard.press('Home');
      await pressUntil('ArrowDown', name, async () => !!(await sidebar.focused())?.startsWith(`${name},`));
      await keyboard.press('Enter');
    },
    /** Tabs to a button of the panel, which has the focus, and presses it. */
    async press(label: string) {
      await editor.webview().getByRole('button', { name: label, disabled: false }).first().waitFor();
      await pressUntil('Tab', label, async () => (await focusedInPanel()) === label);
      await keyboard.press('Enter');
    },
  };
}
