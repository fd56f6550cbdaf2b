import { waitFor } from '../lab/wait';
import type { Editor } from './editor';

/** The Watchglass sidebar, as a user sees it. */
export function sidebarOf({ page }: Editor, view: 'Cluster' | 'Streams' | 'Forwarded Ports' = 'Cluster') {
  const pane = page.locator('.part.sidebar .pane', { has: page.locator(`h3.title:text-is("${view}")`) });
  const rows = pane.locator('.monaco-list-row');
  const icon = page.locator('.activitybar .action-item', { has: page.getByLabel(/^Watchglass/) });
  const row = (label: string | RegExp) =>
    rows.filter({ has: page.locator('.label-name').getByText(label, { exact: true }) }).first();
  return {
    // A click on the icon of a sidebar that is showing would hide it.
    async open() {
      if (!(await pane.isVisible())) await icon.click();
    },
    async resize(width: number) {
      const box = (await page.locator('.part.sidebar').boundingBox())!;
      await page.mouse.move(box.x + box.width, 400);
      await page.mouse.down();
      await page.mouse.move(box.x + width, 400, { steps: 4 });
      await page.mouse.up();
    },
    row,
    /** A row that is redrawn hides its buttons until it is hovered over again. */
    clickButton: (label: string, name: string) =>
      waitFor(`a click on ${name}`, async () => {
        await row(label).hover();
        const button = row(label).getByRole('button', { name });
        await button.hover({ timeout: 3000 });
        await button.click({ timeout: 10_000 });
        return true;
      }),
    /** Gives the row's hover, once it has this text. A redraw takes it away, until the pointer comes anew. */
    hover: (label: string | RegExp, text: string | RegExp) =>
      waitFor(`the hover of ${label}`, async () => {
        const hover = page.locator('.monaco-hover:visible', { hasText: text }).first();
        await page.mouse.move(900, 10);
        await row(label).hover({ position: { x: 90, y: 10 } });
        await hover.waitFor({ timeout: 5000 });
        return hover;
      }),
    /** As a screen reader says them: `web, Deployment, healthy, 2/2 ready`. */
    spoken: () => rows.evaluateAll((each) => each.map((row) => row.getAttribute('aria-label') ?? '')),
    welcome: pane.locator('.welcome-view-content'),
    message: pane.locator('.message'),
    focused: () => rows.and(page.locator('.focused')).getAttribute('aria-label'),
    badge: icon.locator('.badge-content:visible'),
    status: page.locator('.statusbar-item[id$="watchglass.status"]'),
  };
}
