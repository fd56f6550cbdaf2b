import * as vscode from 'vscode';
import { addressOf } from '../engine/address';
import { command } from '../engine/commands';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { DEMO } from '../sources/demo';

/** What the steps in package.json point at in the demo. */
const CRASHING = { kind: 'Deployment', namespace: 'shop', name: 'checkout' };
const CUT_ROUTE = 'via-nginx';
const SAMPLE = 'media/walkthrough/sample.txt';
/** So that the walkthrough stays in sight. Focusing that group is not enough: the walkthrough takes the focus back. */
const BELOW = { viewColumn: vscode.ViewColumn.Two };
/** The walkthrough's row is tall enough to show the step after the open one. */
const TWO_ROWS = { orientation: 1, groups: [{ size: 0.55 }, { size: 0.45 }] };

/** The buttons of the Get Started walkthrough. None reaches the user's cluster. */
export function register(sessions: Sessions, context: vscode.ExtensionContext): vscode.Disposable[] {
  const { executeCommand } = vscode.commands;

  async function openWalkthrough(): Promise<void> {
    const id = `${context.extension.id}#getStarted`;
    // VS Code reads extensions' walkthroughs only after a first use of any, and opens its own in place of an unknown one.
    await executeCommand('welcome.markStepIncomplete', `${id}#none`).then(undefined, () => {});
    await executeCommand('workbench.action.openWalkthrough', id);
  }

  function demoStep(name: string, run: (session: Session) => Thenable<unknown>): vscode.Disposable {
    return command(name, async () => {
      await sessions.first.ensureRecording(context.asAbsolutePath(DEMO.file), DEMO.label);
      await makeRoomBelow();
      await run(sessions.first);
    });
  }

  return [
    command('getStarted', openWalkthrough),
    demoStep('_demoDiagnosis', (demo) =>
      executeCommand('watchglass.diagnoseRollout', addressOf(demo, CRASHING), BELOW),
    ),
    demoStep('_demoLogs', (demo) => executeCommand('watchglass.showLogs', addressOf(demo, CRASHING), BELOW)),
    demoStep('_demoStreams', (demo) =>
      executeCommand('watchglass.showStreamTiming', CUT_ROUTE, addressOf(demo), BELOW),
    ),
    command('_demoPaste', async () => {
      const sample = vscode.Uri.joinPath(context.extensionUri, SAMPLE);
      await makeRoomBelow();
      await vscode.window.showTextDocument(sample, BELOW);
      await executeCommand('watchglass.explain', sample);
    }),
  ];
}

/**
 * Side by side, VS Code would hide the walkthrough's pages, which need 950 px, and a log's lines would be cut off.
 * A layout that the user has made stays as it is.
 */
async function makeRoomBelow(): Promise<void> {
  if (vscode.window.tabGroups.all.length === 1)
    await vscode.commands.executeCommand('vscode.setEditorLayout', TWO_ROWS);
}
