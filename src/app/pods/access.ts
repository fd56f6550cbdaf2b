// What every action in a pod needs first.
import type { PodStreams } from '../../cluster/pod-streams/pod-streams';
import type { Writer } from '../../cluster/writer';
import { InputError } from '../../core/model/input-error';
import type { ObjectRef } from '../../core/model/ref';
import { listed, oneLine } from '../../core/util/format';
import type { PodEvent } from '../../protocol/pods';
import { writableIn } from '../fixes/writable';
import type { Assessment } from '../views/assessment';

export interface PodPorts {
  /** Waits for the first lists. */
  loaded(): Promise<Assessment>;
  emit(event: PodEvent | { type: 'changed'; line: string }): void;
}

export interface PodAccess {
  writer: Writer;
  streams: PodStreams;
  /** For what the cluster says of a pod. */
  redact(text: string, namespace: string | undefined): string;
  /** A line for the record of what was done. */
  log(line: string): void;
}

/** Rejects a recording, a read-only context and a cluster that does not answer. */
export async function accessTo(ports: PodPorts, readOnly: readonly string[]): Promise<PodAccess> {
  const { assessment, writer } = writableIn(await ports.loaded(), readOnly);
  const { podStreams: streams, logs } = assessment.source;
  if (!streams || !logs) throw new InputError('This needs a cluster that is open.');
  const { context, server } = writer.place;
  return {
    writer,
    streams,
    redact: (text, namespace) => oneLine(logs.redact(text, namespace)),
    log: (line) => ports.emit({ type: 'changed', line: oneLine(`${context} (${server}): ${line}`) }),
  };
}

/** A verb, and the subresource of the pod that it is for. */
export type Permission = readonly [verb: string, subresource?: string];

/** A WebSocket is opened by GET, which roles that are meant only to read often allow. So `create` is needed too. */
export function toOpen(subresource: 'exec' | 'attach' | 'portforward'): Permission[] {
  return [
    ['get', subresource],
    ['create', subresource],
  ];
}

export async function requirePermissions(writer: Writer, pod: ObjectRef, needed: readonly Permission[]): Promise<void> {
  const answers = await Promise.all(needed.map(([verb, subresource]) => writer.lacks(verb, pod, subresource)));
  const lacking = answers.filter((each) => each !== undefined);
  if (lacking.length > 0) throw new InputError(`You may not ${listed(lacking)}.`);
}

export function whereWords({ place }: Writer, { namespace }: ObjectRef): string {
  return `Context ${place.context} (${place.server}), namespace ${namespace}.`;
}
