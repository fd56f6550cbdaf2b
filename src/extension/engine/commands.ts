import * as vscode from 'vscode';
import { messageOf } from '../../core/model/input-error';
import type { ObjectRef } from '../../core/model/ref';
import type { Row } from '../../protocol/tree';
import { inertMessage } from '../plain-text';

/** Registers `watchglass.NAME`. A failure is shown, since the user asked for something. */
export function command<A extends unknown[]>(name: string, run: (...args: A) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`watchglass.${name}`, (...args: A) => reportingErrors(() => run(...args)));
}

export async function reportingErrors(run: () => unknown): Promise<void> {
  try {
    await run();
  } catch (error) {
    void vscode.window.showErrorMessage(inertMessage(messageOf(error)));
  }
}

/** A menu passes its tree node; a link or another extension passes the object itself. */
export type ObjectArgument = { row: Row } | ObjectRef | undefined;

export function objectIn(argument: ObjectArgument): ObjectRef | undefined {
  if (typeof argument !== 'object' || argument === null) return undefined;
  if ('row' in argument) return argument.row.object;
  const { kind, namespace, name } = argument;
  return typeof kind === 'string' && typeof name === 'string' ? { kind, namespace, name } : undefined;
}
