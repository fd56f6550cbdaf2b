import * as vscode from 'vscode';
import * as agent from './agent/register';
import * as check from './check/register';
import * as documents from './documents/register';
import { Sessions } from './engine/sessions';
import * as fixes from './fixes/register';
import * as frames from './frames/register';
import * as logs from './logs/register';
import * as output from './output/register';
import { DiagnosisPanel } from './panel/panel';
import * as panel from './panel/register';
import * as pods from './pods/register';
import * as probe from './probe/register';
import * as share from './share/register';
import * as sidebar from './sidebar/register';
import * as sources from './sources/register';
import * as status from './status/register';
import * as text from './text/register';
import { Scanner } from './text/scanner';
import * as walkthrough from './walkthrough/register';
import * as workspace from './workspace/register';

const FEATURES = [
  sidebar,
  panel,
  fixes,
  pods,
  probe,
  documents,
  logs,
  status,
  output,
  sources,
  text,
  share,
  workspace,
  check,
  frames,
  agent,
  walkthrough,
];

/** `deactivate` is given no argument. */
let active: Sessions | undefined;

/** Starts nothing: a cluster worker, and with it all cluster contact, waits for the view or a command. */
export function activate(context: vscode.ExtensionContext): void {
  const sessions = (active = new Sessions(context));
  const diagnosis = new DiagnosisPanel(context.extensionUri);
  const scanner = new Scanner(context.asAbsolutePath('dist/worker.js'), sessions.log);
  context.subscriptions.push(diagnosis, sessions, scanner);
  for (const feature of FEATURES) {
    context.subscriptions.push(...feature.register(sessions, context, diagnosis, scanner));
  }
}

/** VS Code waits some seconds for this, in which the copies of pods are deleted. */
export function deactivate(): Promise<unknown> {
  return Promise.all(active?.all.map((session) => session.dispose()) ?? []);
}
