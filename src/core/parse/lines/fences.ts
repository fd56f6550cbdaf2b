// People put a block's opening and closing marks on the first and the last line of the output itself.
import { lastOf, type Line, type Stage } from './line';

interface Block {
  opens: RegExp;
  closes: RegExp;
}

const FENCE = '```';
const BLOCKS: readonly Block[] = [
  // One word after a fence names a language.
  {
    opens:
      /^ {0,3}`{3,6}(?!`)(?:[\w-]{0,30} {0,8}$|(?:(?:bash|sh|shell|console|yaml|json|text) )? ?(?=[^\s`]{1,400}(?: +[^\s`]|`{3})|[{[]))/,
    closes: /(?<!`)`{3,6} {0,8}$/,
  },
  { opens: /^(?:<(?:pre|code)(?: [^<>]{0,200})?>){1,2}/, closes: /(?:<\/(?:pre|code)>){1,2} {0,8}$/ },
  // Jira's.
  { opens: /^\{(?:code|noformat)(?::[^{}]{0,200})?\}/, closes: /(?<![$/=])\{(?:code|noformat)\} {0,8}$/ },
];
const LINE_BREAK = /<br ?\/?> {0,8}$/;
const LONGEST_END = 24;

/** Passes on each such mark as a Markdown fence on a line of its own. */
export class FenceSeparator implements Stage {
  private block?: Block;

  constructor(private readonly next: Stage) {}

  push(line: Line): void {
    const isOpened = !this.block && mayOpen(line.text) && this.open(line);
    const last = lastOf(line.text);
    if (last === '>' || last === ' ') cutEnd(line, LINE_BREAK);
    const isClosed = !!this.block && cutEnd(line, this.block.closes);
    if (!(isOpened || isClosed) || line.text.trim()) this.next.push(line);
    if (!isClosed) return;
    this.block = undefined;
    this.pushFence(line);
  }

  end(): void {
    this.next.end();
  }

  private open(line: Line): boolean {
    this.block = BLOCKS.find(({ opens }) => opens.test(line.text));
    const length = this.block?.opens.exec(line.text)?.[0].length;
    if (!length) return false;
    this.pushFence(line);
    line.text = line.text.slice(length);
    line.column += length;
    return true;
  }

  private pushFence(beside: Line): void {
    this.next.push({ ...beside, text: FENCE });
  }
}

function mayOpen(text: string): boolean {
  const first = text[0];
  return first === '`' || first === '<' || first === ' ' || (first === '{' && text[1] !== '"');
}

function cutEnd(line: Line, pattern: RegExp): boolean {
  const length = pattern.exec(line.text.slice(-LONGEST_END))?.[0].length;
  if (!length) return false;
  line.text = line.text.slice(0, -length);
  line.endColumn -= length;
  return true;
}
