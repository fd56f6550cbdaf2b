import { Writable } from 'node:stream';
import type { KubeConfig, V1Status } from '@kubernetes/client-node';
import { Attach } from '@kubernetes/client-node/dist/attach.js';
import { Exec } from '@kubernetes/client-node/dist/exec.js';
import { PortForward } from '@kubernetes/client-node/dist/portforward.js';
import type WebSocket from 'ws';
import { cutFault, upgradeFault, type SessionFault } from '../../core/analysis/streams/session-faults';
import { messageOf } from '../../core/model/input-error';
import type { ObjectRef } from '../../core/model/ref';
import { oneLine } from '../../core/util/format';
import type { ApiClient } from '../http/client';
import { Channel, type ChannelEnds } from './channel';

const V4 = 'v4.channel.k8s.io';
const V5 = 'v5.channel.k8s.io';
/** Below the idle timeouts that proxies come with. */
const PING_AFTER_MS = 20_000;
const NOT_UPGRADED = /Upgrade (?:was not granted|request required)|^HTTP 426|upgrade headers/i;
const NO_PROGRAM = /executable file.{0,40} not found|exec: "\w+".{0,80}no such file/i;
/** client-node reads it only when it is given no socket handler. */
const NO_CONFIG = {} as KubeConfig;

export interface ContainerRef {
  pod: ObjectRef;
  container: string;
}

export type Ending =
  | { type: 'exited'; code: number }
  | { type: 'closed' }
  /** In the server's or the runtime's words. */
  | { type: 'failed'; message: string; isBeforeOpen?: boolean }
  | { type: 'fault'; fault: SessionFault };

export interface Ends extends ChannelEnds {
  onOpen?(): void;
}

/** Exec, attach and port-forward. Each resolves when its stream ends, and none rejects. */
export class PodStreams {
  private pingAfterMs = PING_AFTER_MS;

  constructor(readonly client: ApiClient) {}

  /** With `columns` and `rows`, the output is a terminal, and its `resize` events are passed on. */
  async exec({ pod, container }: ContainerRef, command: string[], ends: Ends & { errors?: Writable }): Promise<Ending> {
    const { input = null, output, errors = null } = ends;
    let ending: Ending | undefined;
    const run = (channel: Channel): Promise<WebSocket> =>
      new Exec(NO_CONFIG, channel).exec(
        ...namesOf(pod),
        container,
        command,
        output,
        errors,
        input,
        'columns' in output,
        (status) => (ending = endingOf(status)),
      );
    const end = await this.open([V5, V4], ends, run);
    if (ending || end.type !== 'closed' || ends.signal.aborted) return ending ?? end;
    return { type: 'failed', message: 'the server closed the stream, and gave no exit code' };
  }

  attach({ pod, container }: ContainerRef, ends: Ends): Promise<Ending> {
    return this.open([V5, V4], ends, (channel) =>
      new Attach(NO_CONFIG, channel).attach(...namesOf(pod), container, ends.output, null, ends.input ?? null, false),
    );
  }

  /** One connection. The end of its input closes it both ways. */
  async forward(pod: ObjectRef, port: number, ends: Ends & Required<Pick<Ends, 'input'>>): Promise<Ending> {
    let message = '';
    const errors = new Writable({
      write(chunk: Buffer, _, done) {
        message = (message + chunk.toString()).slice(0, 2000);
        done();
      },
    });
    const end = await this.open([V4], ends, async (channel) => {
      const forwarder = new PortForward(NO_CONFIG, true, channel);
      return (await forwarder.portForward(...namesOf(pod), [port], ends.output, errors, ends.input)) as WebSocket;
    });
    return message ? { type: 'failed', message } : end;
  }

  private async open(protocols: string[], ends: Ends, run: (channel: Channel) => Promise<WebSocket>): Promise<Ending> {
    const channel = new Channel(this.client, protocols, ends);
    let socket: WebSocket;
    try {
      socket = await run(channel);
    } catch (error) {
      const message = messageOf(error);
      if (ends.signal.aborted) return { type: 'closed' };
      if (NOT_UPGRADED.test(message)) return { type: 'fault', fault: upgradeFault(channel.route) };
      return { type: 'failed', message, isBeforeOpen: true };
    }
    const carried = channel.carry(socket, this.pingAfterMs);
    ends.onOpen?.();
    const cut = await carried;
    if (cut.isOrderly || ends.signal.aborted) return { type: 'closed' };
    const fault = cutFault(cut, channel.route);
    // Later streams stay below this route's timeout.
    if (fault.cause === 'stream.idle-timeout') this.pingAfterMs = Math.min(this.pingAfterMs, cut.quietMs / 2);
    return { type: 'fault', fault };
  }
}

/** In one line, with the first remedy. */
export function failureIn(ending: Ending): string | undefined {
  if (ending.type !== 'fault') return ending.type === 'failed' ? ending.message : undefined;
  const { summary, cause, fixes } = ending.fault;
  return oneLine(`${summary} [${cause}] ${[fixes[0]?.title, fixes[0]?.settings].filter(Boolean).join(': ')}`);
}

/** The runtime found no such program in the image. */
export function lacksProgram(ending: Ending): boolean {
  return ending.type === 'failed' && NO_PROGRAM.test(ending.message);
}

/** client-node puts them into the path as they are. */
function namesOf({ namespace = '', name }: ObjectRef): [string, string] {
  return [encodeURIComponent(namespace), encodeURIComponent(name)];
}

function endingOf({ status, details, message = 'no reason was given' }: V1Status): Ending {
  const code = status === 'Success' ? 0 : Number(details?.causes?.find(({ reason }) => reason === 'ExitCode')?.message);
  return Number.isInteger(code) ? { type: 'exited', code } : { type: 'failed', message };
}
