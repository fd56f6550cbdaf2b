// Undoes what terminals, editors and collectors did to a line.
import { indentOf, type Line, type Stage } from './line';
import { stripPrefix, stripSuffix } from './prefixes';
import { LOG_RECORD } from './record-starts';

/* oxlint-disable no-control-regex */
/** As a match of the whole line, it is one tight loop, where a search would start afresh at each character. */
const ASCII = /^[\t -~]*$/;
const LOST_CODE = /\[[\d;]{1,20}m/;
// A paste often loses the escape character, or spells it out. People put the word that matters in bold.
const INVISIBLE =
  /\x1b\][^\x07\x1b]{0,512}(?:\x07|\x1b\\)|(?:\x1b|\^\[|\\(?:033|x1[bB]|u001[bB]|e)|#033|[␛←\ufffd])\[[0-?]{0,32}[A-Za-z]|\x1b[()][AB0]|\*\*(?:(?<!\S..)(?=[^\s*][^*]{0,400}\*\*(?!\*))|(?!\*)(?<=(?<!\S)\*\*[^\s*][^*]{0,400}\*\*))|\[(?:[013-9]\d?|2)(?:;\d{1,3}){0,6}m(?!(?:\d{0,2}s)?\])|[\0-\x08\x0b-\x1f\x7f\u200b-\u200f\u2060\ufeff]/g;
/* oxlint-enable no-control-regex */
const RESPELLED = /[\u00a0\u2000-\u200a\u202f“”‘’]|&(?:quot|lt|gt|amp|#3[49]);/g;
const PLAIN: Partial<Record<string, string>> = {
  '“': '"',
  '”': '"',
  '‘': "'",
  '’': "'",
  '&quot;': '"',
  '&#34;': '"',
  '&#39;': "'",
  '&lt;': '<',
  '&gt;': '>',
  '&amp;': '&',
};
/** A log in an indented block. */
const INDENTED_LOG =
  /^\s{1,16}(?=[IWEF]\d{4} \d|\[?\d{4}[-/]\d\d[-/]\d\d[T ]|\d\d:\d\d:\d\d|[A-Z][a-z]{2} [ \d]\d \d\d:|\{"|time=|[*<] [A-Za-z]|> [A-Z]|[a-z]\w{0,20}(?:\.\w{1,40}){1,12}(?:Error|Exception):|(?:fatal|ok|changed): \[|panic: )/;
/** Vagrant and Packer name a machine with an arrow, and then indent that name before each line of its output. */
const MACHINE = /^==> ([\w.-]{1,100}): /;
const MAX_PREFIXES = 6;

export class Cleaner implements Stage {
  /** The least indentation in this paragraph. A line that is further in is the value of a field. */
  private margin = Infinity;
  private machinePrefix?: string;

  constructor(private readonly next: Stage) {}

  push(line: Line): void {
    const raw = line.text;
    const isUnusual =
      !ASCII.test(raw) ||
      raw.includes('**') ||
      (raw.includes('[') && LOST_CODE.test(raw)) ||
      (raw.includes('&') && raw.includes(';'));
    if (isUnusual) line.text = raw.replace(INVISIBLE, '').replace(RESPELLED, (found) => PLAIN[found] ?? ' ');
    line.width = line.text.length;
    let skipped = this.stripMachine(line) || this.stripMargin(line);
    for (let count = 0, length; count < MAX_PREFIXES && (length = stripPrefix(line)) > 0; count++) skipped += length;
    line.endColumn -= raw.length - raw.trimEnd().length + stripSuffix(line);
    line.column += isUnusual ? offsetIn(raw, skipped) : skipped;
    line.endColumn = Math.max(line.column, line.endColumn);
    line.isRecord = LOG_RECORD.test(line.text);
    this.next.push(line);
  }

  end(): void {
    this.next.end();
  }

  private stripMachine(line: Line): number {
    const named = line.text[0] === '=' ? MACHINE.exec(line.text) : undefined;
    if (named) this.machinePrefix = `    ${named[1]}:`;
    const isOutput = this.machinePrefix !== undefined && line.text.startsWith(this.machinePrefix);
    const length = named?.[0].length ?? (isOutput ? `${this.machinePrefix} `.length : 0);
    if (length === 0) return 0;
    line.text = line.text.slice(length);
    line.framing = 'whole';
    return length;
  }

  private stripMargin(line: Line): number {
    const indent = indentOf(line.text);
    this.margin = indent === line.text.length ? Infinity : Math.min(this.margin, indent);
    if (indent === 0 || indent > this.margin || !INDENTED_LOG.test(line.text)) return 0;
    line.text = line.text.slice(indent);
    return indent;
  }
}

/** Where the character that is `visible` places into the cleaned line stands in the raw one. */
function offsetIn(raw: string, visible: number): number {
  let offset = visible;
  for (const { index, 0: code } of raw.matchAll(INVISIBLE)) {
    if (index > offset) break;
    offset += code.length;
  }
  return offset;
}
