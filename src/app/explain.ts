import { join } from 'node:path';
import { Diagnosis } from '../core/engine/diagnose';
import { explainReading, type Explanation } from '../core/engine/explain';
import { InputError, messageOf } from '../core/model/input-error';
import { TextReader } from '../core/parse/reader';
import { World } from '../core/world/world';
import { DumpTooLarge, filesOf, isDump } from './dump/files';
import { firstDumpGap } from './dump/gaps';
import { observationsOf } from './recorded';
import { textOf, textOfFile } from './text/file-text';

export const STDIN = '-';

type Progress = (doing: string) => void;

/** Reads the files as one input, in bounded memory. It contacts nothing. */
export async function explainFiles(files: readonly string[], onProgress?: Progress): Promise<Explanation> {
  const [only = STDIN, another] = files;
  const recording =
    !another &&
    only !== STDIN &&
    (await isDump(only)) &&
    (await (await import('./dump/read')).readDump(only, onProgress));
  if (recording) {
    const world = new World(observationsOf(recording));
    const unread = world.covers('Pod') || world.pods.length > 0 ? undefined : 'It holds no pods';
    return {
      world,
      report: new Diagnosis(world).report({}),
      marks: [],
      folds: [],
      advice: [],
      lines: 0,
      unread: firstDumpGap(recording) ?? unread,
    };
  }
  const reader = new TextReader();
  for (const file of files) {
    if (file !== STDIN && (await isDump(file))) await readAsTexts(reader, file);
    else {
      reader.startFile(files.length > 1 ? file : undefined);
      const onRead = (bytes: number): void => onProgress?.(`read ${Math.floor(bytes / 2 ** 20)} MB of ${file}`);
      for await (const chunk of file === STDIN
        ? textOf(process.stdin, 'The input')
        : textOfFile(file, undefined, onRead))
        reader.push(chunk);
    }
  }
  return explainReading(reader.finish());
}

/** A folder or an archive of logs and pasted output. */
async function readAsTexts(reader: TextReader, dump: string): Promise<void> {
  try {
    for await (const { path, bytes } of filesOf(dump)) {
      reader.startFile(join(dump, path));
      try {
        for await (const chunk of textOf(bytes, path)) reader.push(chunk);
      } catch (error) {
        if (!(error instanceof InputError) || error instanceof DumpTooLarge) throw error;
        reader.skipFile(error.message);
      }
    }
  } catch (error) {
    throw new InputError(`Cannot read ${dump}: ${messageOf(error)}`);
  }
}
