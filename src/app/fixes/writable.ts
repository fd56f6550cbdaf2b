import type { Writer } from '../../cluster/writer';
import { InputError } from '../../core/model/input-error';
import { isReadOnly } from '../../core/model/read-only';
import type { Assessment } from '../views/assessment';

export interface Writable {
  assessment: Assessment;
  writer: Writer;
}

export function writerIn(assessment: Assessment | undefined): Writable {
  const writer = assessment?.source.writer;
  if (!assessment || !writer) throw new InputError('This needs a cluster that is open, and not a recording.');
  return { assessment, writer };
}

export function writableIn(open: Assessment | undefined, readOnly: readonly string[]): Writable {
  const { assessment, writer } = writerIn(open);
  const { context } = writer.place;
  if (isReadOnly(context, readOnly))
    throw new InputError(`The context ${context} is read-only, by the setting watchglass.readOnlyContexts.`);
  if (assessment.source.contact().state !== 'live')
    throw new InputError('The cluster does not answer, so the diagnosis may be out of date.');
  return { assessment, writer };
}

/** The context and its server. */
export function placeOf({ place }: Writer): string {
  return JSON.stringify([place.context, place.server]);
}
