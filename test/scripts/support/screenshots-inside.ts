// The part of `npm run screenshots` that runs in the lab's network.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openEditor, packagedVsix, type Editor } from '../../harness/editor/editor';
import { sidebarOf } from '../../harness/editor/sidebar';
import { attachLab } from '../../harness/lab/lab';
import { checkout } from '../../harness/lab/system/paths';
import { deployment, service } from '../../harness/manifests';
import { soundNginx } from '../../harness/routes';
import { playIncidents } from '../../harness/scenarios/play';
import { awaitFindings } from '../../harness/scenarios/support/scenario';
import { Stage } from '../../harness/scenarios/support/stage';
import { tokenKubeconfig } from '../../harness/lab/routes';
import { runToEnd } from './shutdown';

const PATIENT = { timeout: 180_000 };

void runToEnd(async () => {
  const lab = attachLab();
  for (const [stage, scenario] of await playIncidents(lab)) await awaitFindings(stage, scenario, { alone: false });
  await inEditor(lab.kubeconfig, async (editor) => {
    await drawIcon(editor);
    await photographIncident(editor);
  });
  const nginx = await soundNginx(lab);
  try {
    await inEditor(
      await tokenKubeconfig(lab, { namespace: 'shop', routes: { 'via-nginx': nginx.url } }),
      photographProbe,
    );
  } finally {
    await nginx.stop();
  }
  return 0;
});

async function inEditor(kubeconfig: string, use: (editor: Editor) => Promise<void>): Promise<void> {
  const editor = await openEditor({ vsix: packagedVsix(), kubeconfig, viewport: { width: 1280, height: 760 } });
  await use(editor).finally(() => editor.close());
}

async function photographIncident(editor: Editor): Promise<void> {
  const sidebar = sidebarOf(editor);
  await sidebar.open();
  await sidebar.resize(380);
  await sidebar.row('checkout').click(PATIENT);
  await editor.webview().locator('.changes').waitFor(PATIENT);
  await save(editor, 'diagnosis');
  await editor.webview().getByRole('button', { name: 'Preview the change' }).first().click();
  await editor
    .webview()
    .getByRole('button', { name: /^Apply to/, disabled: false })
    .waitFor();
  await save(editor, 'preview');
  await editor.closeAllEditors();
  await misrouteService();
  await editor.execute('watchglass.trace', { kind: 'Service', namespace: 'shop', name: 'gateway' });
  await editor.webview().locator('.hops > .failed').waitFor();
  await save(editor, 'trace');
}

/** No incident of the demo fails at a Service's port. */
async function misrouteService(): Promise<void> {
  const stage = new Stage(attachLab(), 'shop');
  await stage.apply(service('gateway', 8081));
  await stage.rollOut(deployment('gateway', { container: { ports: [{ containerPort: 8080 }] } }));
}

async function photographProbe(editor: Editor): Promise<void> {
  await editor.runCommand('Watchglass: Probe Watch Streams');
  await editor.webview().locator('.tick.found').waitFor(PATIENT);
  await editor.webview().getByRole('button', { name: 'Compare…' }).waitFor(PATIENT);
  await save(editor, 'timing');
}

async function drawIcon({ page }: Editor): Promise<void> {
  const canvas = await page.context().newPage();
  await canvas.setContent(`<style>* { margin: 0 }</style>${readFileSync(join(checkout, 'media/icon.svg'), 'utf8')}`);
  await canvas.locator('svg').screenshot({ path: join(checkout, 'media/icon.png'), omitBackground: true });
  await canvas.close();
}

async function save({ page }: Editor, name: string): Promise<void> {
  // Out of the way of any hover.
  await page.mouse.move(1200, 10);
  await page.waitForTimeout(1000);
  await page.screenshot({ path: join(checkout, 'docs', `${name}.png`), animations: 'disabled' });
  console.log(`Saved docs/${name}.png`);
}
