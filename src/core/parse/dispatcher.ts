import { detached } from '../patterns/message-keeper';
import { commandIn, dumpedLogIn } from './command';
import type { FoldFinder } from './folds';
import type { Gatherer } from './gatherer';
import type { Line, Stage } from './lines/line';
import { DescriptionReader } from './shapes/descriptions';
import { DocumentReader } from './shapes/documents';
import type { ShapeReader } from './shapes/parsed-object';
import { noteRolloutLine } from './shapes/rollout-lines';
import { TableReader } from './shapes/tables';

/** What ends a command's output without starting another's: a Markdown fence, or Ansible's next task. */
const BOUNDARY = /^\s*(?:```|~~~|(?:TASK|PLAY|RUNNING HANDLER) \[|<\/(?:details|pre)>|==== END logs )/;
/** Our own notes in a followed log. */
const MARKER = '── ';

/** Hands each line to the reader of its shape. */
export class Dispatcher implements Stage {
  private readonly documents: DocumentReader;
  private readonly readers: readonly ShapeReader[];
  private reading?: ShapeReader;
  private prompt = '';

  constructor(
    private readonly gatherer: Gatherer,
    private readonly folds: FoldFinder,
  ) {
    this.documents = new DocumentReader(gatherer);
    this.readers = [new DescriptionReader(gatherer), this.documents, new TableReader(gatherer)];
  }

  push(line: Line): void {
    const { gatherer } = this;
    const { text } = line;
    if (line.isRecord || line.writer) this.flush();
    else if (this.startsSection(line) || text.startsWith(MARKER)) return;
    else if (this.takesShape(line)) {
      if (text) gatherer.section.lines++;
      gatherer.section.isAnswered = true;
      return;
    }
    this.folds.see(line);
    if (!text) return;
    gatherer.section.lines++;
    if (!line.isRecord) noteRolloutLine(line, gatherer);
    const rest = this.documents.takeCompact(line);
    gatherer.loose(rest === text ? line : { ...line, text: rest });
  }

  end(): void {
    this.flush();
    this.folds.close();
    this.gatherer.startSection();
  }

  private startsSection(line: Line): boolean {
    const { gatherer } = this;
    const isBoundary = BOUNDARY.test(line.text);
    const command = isBoundary ? undefined : (commandIn(line.text, this.prompt) ?? dumpedLogIn(line.text));
    if (!isBoundary && command === undefined) return false;
    this.flush();
    this.folds.close();
    if (command && line.text.includes(command)) this.prompt = detached(line.text.slice(0, line.text.indexOf(command)));
    // People fence a command, and then its output.
    if (command !== undefined || gatherer.section.lines > 0) gatherer.startSection(command, line);
    return true;
  }

  private takesShape(line: Line): boolean {
    const { reading } = this;
    if (reading?.take(line)) return true;
    // A program may print its configuration, or anything else, and none of that is the cluster's state.
    if (this.gatherer.section.isLog && this.isInLog(line)) return false;
    this.reading = this.readers.find((reader) => reader !== reading && reader.take(line));
    return !!this.reading;
  }

  private isInLog({ text }: Line): boolean {
    if (!/^(?:Name: {2,}\S|Events:|NAME(?:SPACE)? {2,}[A-Z]|LAST SEEN )/.test(text)) return true;
    this.gatherer.startSection();
    return false;
  }

  private flush(): void {
    this.reading?.flush();
    this.reading = undefined;
  }
}
