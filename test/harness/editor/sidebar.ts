import type { Editor } from './editor';

/** The Watchglass sidebar, as a user sees it. */
export function sidebarOf({ page }: Editor, view: 'Cluster' | 'Streams' = 'Cluster') {
  const pane = page.locator('.part.sidebar .pane', { has: page.locator(`h3.title:text-is("${view}")`) });
  const rows = pane.locator('.monaco-list-row');
  const icon = page.locator('.activitybar .action-item', { has: page.getByLabel(/^Watchglass/) });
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
    row: (label: string | RegExp) =>
      rows.filter({ has: page.locator('.label-name').getByText(label, { exact: true }) }).first(),
    /** As a screen reader says them: `web, Deployment, healthy, 2/2 ready`. */
    spoken: () => rows.evaluateAll((each) => each.map((row) => row.getAttribute('aria-label') ?? '')),
    welcome: pane.locator('.welcome-view-content'),
    message: pane.locator('.message'),
    focused: () => rows.and(page.locator('.focused')).getAttribute('aria-label'),
    badge: icon.locator('.badge-content:visible'),
    status: page.locator('.statusbar-item[id$="watchglass.status"]'),
  };
}
