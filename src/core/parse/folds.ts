import type { Fold } from '../model/marks';
import type { Line } from './lines/line';

/** VS Code shows no more. */
const MAX_FOLDS = 5000;
const MIN_FRAMES = 3;
const FRAME =
  /^\s+(?:at \S|File "|from \S{1,400}:\d|\.\.\. \d+ (?:more|common)|--- End of|\d+: \S|\S{1,400}\.(?:go|s|rs):\d)|^(?:created by |goroutine \d+ \[|[\w./*()@%[\]-]{1,400}\((?:0x|\{|\.\.\.|\)$))|^\S{1,400}\.(?:go|rb):\d+(?: \+0x|:in |$)/;

/** Finds stack traces. */
export class FoldFinder {
  readonly folds: Fold[] = [];
  private start = 0;
  private end = 0;
  private frames = 0;
  private isInPython = false;

  see({ text, line, endLine, isRecord }: Line): void {
    // Python quotes each frame's source beneath it.
    const isFrame = (!isRecord && FRAME.test(text)) || (this.isInPython && text.startsWith('    '));
    if (isFrame) {
      this.isInPython = text.includes('File "') || (this.isInPython && text[0] === ' ');
      if (this.frames++ === 0 && (this.start === 0 || text.startsWith('goroutine'))) this.start = line;
      this.end = endLine;
      return;
    }
    if (this.frames > 0) this.close();
    this.start = text ? line : 0;
  }

  close(): void {
    const { start: line, end: endLine } = this;
    if (this.frames >= MIN_FRAMES && endLine > line && this.folds.length < MAX_FOLDS)
      this.folds.push({ line, endLine });
    this.frames = this.start = 0;
    this.isInPython = false;
  }
}
