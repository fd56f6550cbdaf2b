import { randomUUID } from 'node:crypto';
import { readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import * as v from 'valibot';
import { InputError, messageOf } from '../../core/model/input-error';
import { decodeText } from '../../core/util/encoding';
import { numberOf, objectOf, parseObject } from '../../core/util/json';
import { FORMAT, recordingSchema, VERSION, type Recording } from './recording-format';

/** Just under the longest string that V8 can hold. */
const MAX_BYTES = 500 * 2 ** 20;
const TOO_LARGE = `it is larger than ${MAX_BYTES / 2 ** 20} MiB`;

export async function readRecording(file: string): Promise<Recording> {
  try {
    return parseRecording(await readText(file));
  } catch (error) {
    throw new InputError(`Cannot open recording ${file}: ${explain(error)}`);
  }
}

/** Gzipped if the name ends in .gz. The file appears whole or not at all. */
export async function writeRecording(file: string, recording: Recording, signal?: AbortSignal): Promise<void> {
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    const json = Buffer.from(JSON.stringify(recording));
    if (json.length > MAX_BYTES) throw new Error(TOO_LARGE);
    await writeFile(draft, file.endsWith('.gz') ? await promisify(gzip)(json) : json, { flush: true, signal });
    signal?.throwIfAborted();
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw new InputError(`Cannot save recording ${file}: ${explain(error)}`);
  }
}

async function readText(file: string): Promise<string> {
  if ((await stat(file)).size > MAX_BYTES) throw new Error(TOO_LARGE);
  const stored = await readFile(file);
  const isGzip = stored[0] === 0x1f && stored[1] === 0x8b;
  const bytes = isGzip ? await promisify(gunzip)(stored, { maxOutputLength: MAX_BYTES }) : stored;
  return decodeText(bytes);
}

function parseRecording(text: string): Recording {
  const json = parseObject(text);
  if (!json && text.slice(0, 200).includes(FORMAT)) throw new Error('it is damaged or cut short');
  if (json?.format !== FORMAT) throw new Error('it is not a Watchglass recording');
  const version = numberOf(json.version) ?? 0;
  if (version > VERSION) {
    throw new Error(`it has format ${version}, and this Watchglass reads up to ${VERSION}. Update Watchglass`);
  }
  const result = v.safeParse(recordingSchema, json, { abortEarly: true });
  if (!result.success) throw new Error(`it is damaged at ${v.getDotPath(result.issues[0])}`);
  return result.output;
}

const FILE_ERRORS: Partial<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  EACCES: 'permission denied',
  EISDIR: 'it is a folder',
  ENOSPC: 'the disk is full',
  Z_BUF_ERROR: 'it is cut short',
  Z_DATA_ERROR: 'it is damaged',
  ERR_BUFFER_TOO_LARGE: TOO_LARGE,
};

function explain(error: unknown): string {
  return FILE_ERRORS[String(objectOf(error).code)] ?? messageOf(error);
}
