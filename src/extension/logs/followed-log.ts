import * as vscode from 'vscode';
import { MARKER, NOT_BEING_READ, type LogOptions, type LogTarget } from '../../protocol/logs';
import { addressOf, type CommandArgument } from '../engine/address';
import type { Session } from '../engine/session';
import { LogDocument, type LogHost } from './log-document';

export const LOG_SCHEME = 'watchglass-log';

/** The log of a container, a pod or a rollout, in a cluster or a recording. */
export class FollowedLog extends LogDocument {
  isStopped = true;
  /** Of its object in the cluster that it was read from, which its session may have left since. */
  address: CommandArgument;

  constructor(
    uri: vscode.Uri,
    options: LogOptions,
    host: LogHost,
    public session: Session,
    readonly target: LogTarget,
  ) {
    super(uri, options, host);
  }

  /** If it is being followed already, the cursor goes back to where it opened. */
  async follow(session: Session): Promise<void> {
    if (session !== this.session) this.close();
    this.session = session;
    this.address = addressOf(session, this.target.object);
    this.isStopped = false;
    try {
      await session.call('openLog', this.uri.toString(), this.target, this.options);
    } catch (error) {
      this.stop('the log could not be opened');
      throw error;
    }
  }

  async setOptions(options: LogOptions): Promise<void> {
    if (this.isStopped) throw new Error(NOT_BEING_READ);
    if (options.history !== this.options.history) {
      this.options = { ...options, isPaused: false };
      this.close();
      return this.follow(this.session);
    }
    await this.session.call('setLogOptions', this.uri.toString(), options);
    this.options = options;
  }

  /** Says so in the last line. What the cluster said of addresses and causes, and the quick fixes, no longer hold. */
  stop(why: string): void {
    if (this.isStopped) return;
    this.isStopped = true;
    this.options = { ...this.options, isPaused: false };
    const { text, lineIds, markers } = this.latest;
    const last = `${MARKER}Following stopped: ${why}. Run Watchglass: Show Logs to start again.`;
    this.accept({
      ...this.latest,
      text: text.slice(0, text.lastIndexOf('\n') + 1) + last,
      markers: markers.map(({ line, tone }) => ({ line, tone: line === lineIds.length - 1 ? 'warning' : tone })),
      addresses: [],
      marks: [],
      focus: undefined,
      isAsked: false,
    });
  }

  override dispose(): void {
    super.dispose();
    this.close();
  }

  private close(): void {
    if (!this.isStopped) this.session.tell('closeLog', this.uri.toString());
  }
}

/** The ending gives it the language `log`. */
export function followedUri(source: string, { object, container }: LogTarget): vscode.Uri {
  const folders = [source.replaceAll('/', '_'), object.namespace, object.kind.toLowerCase()];
  const name = container ? `${object.name}.${container}` : object.name;
  return vscode.Uri.from({ scheme: LOG_SCHEME, path: `/${folders.join('/')}/${name}.log` });
}
