import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { messageOf } from '../../core/model/input-error';
import { decodeText } from '../../core/util/encoding';
import { objectOf, stringOf } from '../../core/util/json';

const MAX_BYTES = 16 * 2 ** 20;
const REASONS: Record<string, string> = {
  ENOENT: 'no such file',
  EACCES: 'permission denied',
  EISDIR: 'it is a folder',
};

/** A certificate, a key or a token: in the kubeconfig itself, or in a file that may be replaced at any time. */
export type Material = { text: string } | { file: string };

/** Reads kubeconfigs, and the files that they name. */
export class LoginFiles {
  /** A pipe, such as `<(vault read …)`, gives its text only once. */
  private readonly piped = new Map<string, string>();

  read(path: string): string {
    const text = this.piped.get(path) ?? readToEnd(path);
    if (statSync(path, { throwIfNoEntry: false })?.isFIFO()) this.piped.set(path, text);
    return text;
  }

  readMaterial(material: Material): string {
    if ('text' in material) return material.text;
    try {
      return this.read(material.file);
    } catch (error) {
      throw new Error(`cannot read ${material.file}: ${messageOf(error)}`);
    }
  }
}

function readToEnd(path: string): string {
  const chunks: Buffer[] = [];
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    for (let size = 0; size <= MAX_BYTES;) {
      const chunk = Buffer.allocUnsafe(2 ** 16);
      const length = readSync(descriptor, chunk);
      if (length === 0) return decodeText(Buffer.concat(chunks));
      chunks.push(chunk.subarray(0, length));
      size += length;
    }
  } catch (error) {
    throw new Error(REASONS[stringOf(objectOf(error).code) ?? ''] ?? messageOf(error));
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  throw new Error(`it is larger than ${MAX_BYTES / 2 ** 20} MiB`);
}
