import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { pipeline } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { createGunzip } from 'node:zlib';
import { InputError } from '../../core/model/input-error';
import { ByteDecoder } from './decoder';

const MAX_CHARACTERS = 32 * 2 ** 20;
/** Read as text, a whole cluster would be one line, and its first warning the verdict. */
const RECORDING = /^\s*\{\s*"format":\s*"watchglass-recording"/;

/** A file's text, chunk by chunk. `onRead` is told how many bytes that has taken so far. */
export async function* textOfFile(
  file: string,
  signal?: AbortSignal,
  onRead?: (bytes: number) => void,
): AsyncGenerator<string> {
  const stream = createReadStream(file, { signal });
  // An error of either stream reaches the loop.
  const unpacked = file.endsWith('.gz') ? pipeline(stream, createGunzip(), () => {}) : stream;
  try {
    for await (const chunk of textOf(unpacked, basename(file))) {
      yield chunk;
      onRead?.(stream.bytesRead);
    }
  } catch (error) {
    const { code, errno = 0 } = error as NodeJS.ErrnoException;
    const why = code?.startsWith('Z_') ? 'it is not whole gzip data' : getSystemErrorMap().get(errno)?.[1];
    throw why ? new InputError(`Cannot read ${file}: ${why}`) : error;
  }
}

export async function* textOf(stream: AsyncIterable<Uint8Array>, name: string): AsyncGenerator<string> {
  const decoder = new ByteDecoder(name);
  let isFirst = true;
  for await (const bytes of stream) {
    const text = decoder.push(bytes);
    if (isFirst && RECORDING.test(text.slice(0, 100)))
      throw new InputError(`${name} is a recording. Open it with Open Recording, or diagnose --recording`);
    isFirst = false;
    yield text;
  }
  yield decoder.end();
}

/** For a file of manifests. */
export async function wholeText(chunks: AsyncIterable<string>, name: string): Promise<string> {
  let text = '';
  for await (const chunk of chunks)
    if ((text += chunk).length > MAX_CHARACTERS) throw new InputError(`${name} is over ${MAX_CHARACTERS / 2 ** 20} MB`);
  return text;
}
