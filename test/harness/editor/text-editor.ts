import { waitFor } from '../lab/wait';
import type { Editor } from './editor';

const plain = (text: string) => text.replaceAll('\u00a0', ' ').trim();

/** What a user sees of, and does with, the text in the first editor group that shows any. */
export function textEditorOf({ page }: Editor) {
  const group = page.locator('.editor-group-container', { has: page.locator('.view-lines') }).first();
  const line = (text: string | RegExp) => group.locator('.view-line', { hasText: text }).first();
  const file = (name: string) => page.locator('.explorer-folders-view').getByRole('treeitem', { name, exact: true });
  // The start, because a long line runs out of sight.
  const position = { x: 100, y: 8 };
  return {
    group,
    line,
    file,
    async open(name: string) {
      await file(name).click();
      await page.locator('.tab.active', { hasText: name }).waitFor();
    },
    click: (text: string | RegExp) => line(text).click({ position }),
    lenses: async () => (await group.locator('.codelens-decoration a:visible').allInnerTexts()).map(plain),
    /** VS Code drops a click that comes while it redraws its lenses. */
    async clickLens(title: string, hasWorked: () => Promise<boolean>) {
      for (let tries = 1; ; tries++) {
        await group.getByText(title).click();
        try {
          return await waitFor(`the lens ${title} to act`, hasWorked, { timeoutMs: 10_000, intervalMs: 100 });
        } catch (error) {
          if (tries === 3) throw error;
        }
      }
    },
    /** `LINE ICON` for each gutter mark in sight, from the top. */
    gutter: () =>
      group.evaluate((root) => {
        const top = (element: Element) => element.getBoundingClientRect().top;
        const numbers = [...root.querySelectorAll('.margin-view-overlays .line-numbers')];
        return [...root.querySelectorAll('.glyph-margin-widgets > *')]
          .sort((a, b) => top(a) - top(b))
          .flatMap((glyph) => {
            const icon = /marks(?:\/|%2F)([\w-]+)\.svg/.exec(getComputedStyle(glyph).backgroundImage)?.[1];
            const number = numbers.find((each) => Math.abs(top(each) - top(glyph)) < 4)?.textContent ?? '';
            return icon ? [`${number} ${icon}`.trim()] : [];
          });
      }),
    notes: () =>
      group.evaluate((root) =>
        [...root.querySelectorAll('.view-line span[class*="TextEditorDecorationType"]')]
          .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
          .map((span) => getComputedStyle(span, '::after').content)
          .filter((content) => content.startsWith('"'))
          .map((content) => content.slice(1, -1)),
      ),
    async hover(text: string | RegExp) {
      await line(text).click({ position });
      await page.keyboard.press('Control+K');
      await page.keyboard.press('Control+I');
      const hover = group.locator('.monaco-hover:visible', { has: page.locator('.markdown-hover') });
      await hover.waitFor();
      return hover;
    },
    /** Opens the menu of quick fixes, and gives its rows. */
    async quickFixes(text: string | RegExp) {
      await line(text).click({ position });
      const rows = page.locator('.action-widget .monaco-list-row.action');
      // VS Code's own request, soon after the cursor has moved, cancels ours.
      await waitFor('the quick fixes', async () => {
        if (await rows.first().isHidden()) await page.keyboard.press('Control+.');
        await rows.first().waitFor({ timeout: 5000 });
        return true;
      });
      return rows;
    },
    /** Runs the quick fix with this title on that line. */
    async quickFix(text: string | RegExp, title: string | RegExp) {
      const row = (await this.quickFixes(text)).filter({ hasText: title }).first();
      // The menu is shielded until the pointer moves.
      await row.hover({ force: true });
      await row.click();
    },
    problemCount: async () => {
      const counts = await page.locator('[id="status.problems"]').innerText();
      return counts.match(/\d+/g)?.reduce((sum, count) => sum + Number(count), 0);
    },
    cursor: () => page.locator('[id="status.editor.selection"]').innerText().then(plain),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
  };
}
