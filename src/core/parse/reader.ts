import type { Fold } from '../model/marks';
import { assemble, type Assembled } from './assemble/assemble';
import { Dispatcher } from './dispatcher';
import { FoldFinder } from './folds';
import { Gatherer } from './gatherer';
import { AnsibleExpander } from './lines/ansible';
import { Cleaner } from './lines/cleaner';
import { FenceSeparator } from './lines/fences';
import { MAX_LINE_LENGTH, Splitter } from './lines/splitter';
import { Unwrapper } from './lines/unwrapper';
import type { Gaps } from './omissions';

export interface Reading extends Assembled, Gaps {
  folds: Fold[];
  /** Of the last file. */
  lines: number;
}

/** Reads text in chunks of any size, in bounded memory. */
export class TextReader {
  private readonly gatherer = new Gatherer();
  private readonly folds = new FoldFinder();
  private splitter = this.newSplitter();
  /** Undefined until a file is started. */
  private isBlank?: boolean;

  /** Several files are read as one input, and each keeps its own line numbers. */
  startFile(file?: string): void {
    this.endFile();
    this.gatherer.file = file;
    this.isBlank = true;
    this.splitter = this.newSplitter();
  }

  push(chunk: string): void {
    if (this.isBlank !== false) this.isBlank = !/\S/.test(chunk);
    this.splitter.push(chunk);
  }

  /** The file that was started is no text. */
  skipFile(why: string): void {
    this.isBlank = false;
    this.gatherer.omit('unread', why);
  }

  finish(): Reading {
    this.isBlank ??= true;
    this.endFile();
    const { gaps, unreadable, unread, ...gathered } = this.gatherer.finish();
    return { ...assemble(gathered), folds: this.folds.folds, gaps, unreadable, unread, lines: this.splitter.lines };
  }

  private newSplitter(): Splitter {
    const records = new Unwrapper(new AnsibleExpander(new Dispatcher(this.gatherer, this.folds)));
    return new Splitter(new FenceSeparator(new Cleaner(records)));
  }

  private endFile(): void {
    const { splitter } = this;
    splitter.end();
    if (this.isBlank) this.gatherer.omit('refused', 'The text is empty');
    if (splitter.firstOverlong)
      this.gatherer.omit(
        'refused',
        `Line ${splitter.firstOverlong} is longer than ${MAX_LINE_LENGTH / 2 ** 20} MiB; only its start was read`,
      );
  }
}
