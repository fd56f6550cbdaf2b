// The files of a folder or an archive, as streams. Nothing is unpacked to disk, and no link is followed.
import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { InputError } from '../../core/model/input-error';

const ARCHIVE = /\.(?:zip|tar|tgz|tar\.gz)$/i;
const DUMP_LIMITS = { bytes: 8 * 2 ** 30, files: 200_000 };

export interface DumpFile {
  /** Within the dump, with forward slashes. */
  path: string;
  bytes: AsyncIterable<Uint8Array>;
}

export async function isDump(path: string): Promise<boolean> {
  return ARCHIVE.test(path) || !!(await stat(path).catch(() => undefined))?.isDirectory();
}

/** Each file must be read or passed over before the next. What is passed over still counts toward the limits. */
export async function* filesOf(dump: string, limits = DUMP_LIMITS): AsyncGenerator<DumpFile> {
  let [bytes, files] = [0, 0];
  async function* counted(stream: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of stream) {
      if ((bytes += chunk.length) > limits.bytes)
        throw new DumpTooLarge(`it unpacks to more than ${limits.bytes / 2 ** 30} GiB`);
      yield chunk;
    }
  }
  const isFolder = (await stat(dump)).isDirectory();
  const all = isFolder ? inFolder(dump, '') : /zip$/i.test(dump) ? inZip(dump) : inTar(dump);
  for await (const { path, bytes: stream } of all) {
    if (++files > limits.files) throw new DumpTooLarge(`it has more than ${limits.files} files`);
    const content = counted(stream);
    // The reader gets no way to close the stream, which would end a whole tar archive.
    yield { path, bytes: { [Symbol.asyncIterator]: () => ({ next: () => content.next() }) } };
    while (!(await content.next()).done);
  }
}

export class DumpTooLarge extends InputError {}

async function* inFolder(root: string, folder: string): AsyncGenerator<DumpFile> {
  for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
    const path = folder + entry.name;
    if (entry.isDirectory() && !entry.name.startsWith('.')) yield* inFolder(root, `${path}/`);
    else if (entry.isFile()) yield { path, bytes: createReadStream(join(root, path)) };
  }
}

async function* inZip(file: string): AsyncGenerator<DumpFile> {
  const zip = await (await import('yauzl')).default.openPromise(file);
  for await (const entry of zip.eachEntry())
    if (!entry.fileName.endsWith('/')) yield { path: entry.fileName, bytes: await zip.openReadStreamPromise(entry) };
}

async function* inTar(file: string): AsyncGenerator<DumpFile> {
  const tar = (await import('tar-stream')).default.extract();
  // An error of any stream reaches the loop.
  pipeline(
    [createReadStream(file), ...(/gz$/i.test(file) ? [createGunzip()] : []), tar as unknown as NodeJS.WritableStream],
    () => {},
  );
  for await (const entry of tar) {
    if (entry.header.type === 'file')
      yield { path: entry.header.name.replace(/^\.\//, ''), bytes: entry as AsyncIterable<Uint8Array> };
    else entry.resume();
  }
}
