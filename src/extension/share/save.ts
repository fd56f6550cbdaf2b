import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { CLUSTER, isCluster, type ObjectRef } from '../../core/model/ref';
import { counted } from '../../core/util/format';
import type { Saved, SaveRequest } from '../../protocol/share';
import { askForFileToSave } from '../ask';
import type { Session } from '../engine/session';
import type { Sessions } from '../engine/sessions';
import { inertMessage } from '../plain-text';
import type { Shown } from './shown';

/** Without an object, it saves all that the sidebar reads. */
export async function saveRecording(
  sessions: Sessions,
  session: Session,
  shown: Shown | undefined,
  given?: vscode.Uri,
): Promise<void> {
  if (session.showsRecording) throw new Error('This is a recording already: share its file.');
  if (shown?.type === 'probe' && shown.isRunning) throw new Error('Wait for the probe to end, or stop it.');
  const target = shown?.type === 'object' ? shown.target : CLUSTER;
  const source = await session.call('sourceName');
  const uri = given ?? (await askForFile(source, target));
  if (!uri) return;
  if (uri.scheme !== 'file') throw new Error('A recording can be saved only on the machine that reads the cluster.');
  const request = { id: randomUUID(), file: uri.fsPath, target, isOfProbe: shown?.type === 'probe' };
  const saved = await withProgress(sessions, session, request);
  if (saved) void announce(uri, saved);
}

function askForFile(source: string, target: ObjectRef): Thenable<vscode.Uri | undefined> {
  const folder = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === 'file')?.uri;
  const name = (isCluster(target) ? source : target.name).replace(/[^\w.-]+/g, '-').slice(-60);
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
  return askForFileToSave({
    title: 'Save Recording',
    defaultUri: vscode.Uri.joinPath(folder ?? vscode.Uri.file(homedir()), `watchglass-${name}-${time}.json.gz`),
    filters: { 'Watchglass recording': ['gz', 'json'] },
  });
}

function withProgress(sessions: Sessions, session: Session, request: SaveRequest): Thenable<Saved | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title: 'Saving a recording', cancellable: true };
  return vscode.window.withProgress(options, async (progress, cancel) => {
    cancel.onCancellationRequested(() => session.tell('cancelSave', request.id));
    const listener = sessions.onEvent((event) => {
      if (event.type === 'saving' && event.id === request.id) progress.report({ message: event.doing });
    });
    try {
      return await session.call('saveRecording', request);
    } finally {
      listener.dispose();
    }
  });
}

async function announce(uri: vscode.Uri, { objects, logs, streams, failure }: Saved): Promise<void> {
  const held = [counted(objects, 'object'), counted(logs, 'log excerpt'), counted(streams, 'stream timing')];
  const saved = `Saved ${basename(uri.fsPath)}: ${held.join(', ')}.`;
  const choice = await (failure
    ? vscode.window.showWarningMessage(inertMessage(`${saved} The cluster could not be read: ${failure}`), 'Open')
    : vscode.window.showInformationMessage(inertMessage(`${saved} Secrets are masked by name and shape.`), 'Open'));
  if (choice) await vscode.commands.executeCommand('watchglass.openRecording', uri);
}
