import { explainReading, type Explanation } from '../core/engine/explain';
import { TextReader } from '../core/parse/reader';
import { textOf, textOfFile } from './text/file-text';

export const STDIN = '-';

/** Reads the files as one story, in bounded memory. It contacts nothing. */
export async function explainFiles(
  files: readonly string[],
  onProgress?: (doing: string) => void,
): Promise<Explanation> {
  const reader = new TextReader();
  for (const file of files) {
    reader.startFile(files.length > 1 ? file : undefined);
    const onRead = (bytes: number): void => onProgress?.(`read ${Math.floor(bytes / 2 ** 20)} MB of ${file}`);
    for await (const chunk of file === STDIN ? textOf(process.stdin, 'The input') : textOfFile(file, undefined, onRead))
      reader.push(chunk);
  }
  return explainReading(reader.finish());
}
