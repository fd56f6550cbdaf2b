// Ansible prints what a command wrote as JSON: escaped on one line, or as a list of strings.
import { lastOf, type Line, type Stage } from './line';
import { LOG_RECORD } from './record-starts';

const RESULT =
  /^(?:fatal|failed|ok|changed): \[|^\S{1,200} \| (?:FAILED!|SUCCESS|CHANGED|UNREACHABLE!)|^\s*"(?:cmd|msg|(?:module_)?std(?:out|err))(?:_lines)?": /;
const FIELD = /"(?:[\w.]{0,60}\.|module_)?(msg|stdout|stderr)(_lines)?": ?(["[])/g;
const COMMAND = /"cmd": ?(?:\[([^\]]{1,4000})\]|"((?:[^"\\]|\\.){1,4000})")/;
const LIST_OPENS = /^\s*"[\w.]{0,60}?(msg|stdout|stderr)(_lines)?": \[$/;
const ESCAPES: Partial<Record<string, string>> = { t: '\t', n: ' ', r: '', b: '', f: '' };
/** Keys are sorted, so the command comes early. */
const MAX_HEAD_LENGTH = 10_000;
/** A result can hold another tool's result. */
const MAX_DEPTH = 3;

/** Passes on the command as a prompt line, and its output line by line, each at its own columns. */
export class AnsibleExpander implements Stage {
  /** `stdout_lines` repeats `stdout`. */
  private readonly printedFields = new Set<string>();
  private list?: 'wanted' | 'repeated';

  constructor(private readonly next: Stage) {}

  push(line: Line): void {
    const { text } = line;
    if (this.list) {
      const start = text.indexOf('"');
      if (start >= 0 && text.slice(0, start).trim() === '') {
        if (this.list === 'wanted') this.expand(line, start + 1, 0);
        return;
      }
      this.list = undefined;
    }
    const opened = lastOf(text) === '[' && LIST_OPENS.exec(text);
    if (opened) this.list = this.isRepeat(opened) ? 'repeated' : 'wanted';
    else if (line.isRecord || !RESULT.test(text) || !this.expandResult(line, 0)) this.next.push(line);
  }

  end(): void {
    this.next.end();
  }

  private isRepeat([, field = '', asLines]: RegExpExecArray): boolean {
    if (asLines) return this.printedFields.delete(field);
    if (field !== 'msg') this.printedFields.add(field);
    return false;
  }

  private expandResult(line: Line, depth: number): boolean {
    const { text } = line;
    const [, words, whole] = COMMAND.exec(text.slice(0, MAX_HEAD_LENGTH)) ?? [];
    const command = words?.replace(/", ?"/g, ' ').replace(/^\s*"|"\s*$/g, '') ?? whole;
    if (command) this.next.push({ ...line, text: `$ ${unescaped(command)}` });
    const fields: RegExpExecArray[] = [];
    for (const field of text.matchAll(FIELD))
      if (text[field.index - 1] !== '\\' && !this.isRepeat(field)) fields.push(field);
    // Its keys are sorted, which puts the last words before the first.
    const isOutput = (field: RegExpExecArray): number => Number(field[1] === 'stdout');
    for (const { index, 0: opening, 3: bracket } of fields.sort((a, b) => isOutput(b) - isOutput(a))) {
      let start = index + opening.length;
      if (bracket === '"') this.expand(line, start, depth);
      else while (text[start] === '"') start = afterComma(text, this.expand(line, start + 1, depth));
    }
    return !!command || fields.length > 0;
  }

  /** Passes on the lines of the string that starts there, and returns where it ends. */
  private expand(line: Line, from: number, depth: number): number {
    const { text } = line;
    let start = from;
    for (let index = from; ; index++) {
      const isEnd = index >= text.length || text[index] === '"';
      if (isEnd || (text[index] === '\\' && (text[index + 1] === 'n' || text[index + 1] === 'r'))) {
        const place = depth === 0 &&
          line.line === line.endLine && { column: line.column + start, endColumn: line.column + index };
        const said = unescaped(text.slice(start, index)).trimEnd();
        const part = { ...line, ...place, text: said, isRecord: LOG_RECORD.test(said) };
        const isNested = depth < MAX_DEPTH && /"std(?:out|err)": ?"/.test(part.text);
        if (!isNested || !this.expandResult(part, depth + 1)) this.next.push(part);
        start = index + 2;
      }
      if (isEnd) return index + 1;
      if (text[index] === '\\') index++;
    }
  }
}

function afterComma(text: string, index: number): number {
  return text[index] === ',' ? index + (text[index + 1] === ' ' ? 2 : 1) : text.length;
}

function unescaped(text: string): string {
  return text.replace(/\\(?:u001b\[[\d;]{0,20}m|u([\da-f]{4})|(.))/gi, (_, code?: string, letter: string = '') =>
    code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
  );
}
