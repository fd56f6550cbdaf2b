// What stands around a program's own words: quoting, borders, and the stamps of CI systems and log collectors.
import { objectOf, stringOf } from '../../util/json';
import { lastOf, type Line } from './line';

interface Prefix {
  /** The characters that it can start with, so that most lines are tried against few patterns. */
  starts: string;
  /** A rare part of it. A search for that turns a line away sooner than a pattern that has to read far. */
  holds?: string;
  pattern: RegExp;
  note?(line: Line, match: RegExpExecArray): void;
}

const DIGITS = '0123456789';
const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const LETTERS = LOWER + LOWER.toUpperCase();
const TIME = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d)`;
/** GitLab adds the number of the stream. */
const STAMP_END = String.raw`(?: \d\d[OE]\+?)?(?: |$)`;
const UNIT = String.raw` [\w.<>*-]{1,100} ([\w./@-]{1,80})(?:\[\d{1,10}\])?: `;
const POD_NAME = String.raw`[a-z\d][a-z\d.-]{0,200}-[bcdfghjklmnpqrstvwxz\d]{5}`;

/** A bar within a value stays: it may be part of a secret, which is masked only whole. */
const HOLDS_VALUE = /=|:[^|-]|bearer/i;
const SPACED_BAR = /(?<!\S)\||\|(?!\S)/g;

function whole(line: Line): void {
  line.framing ??= 'whole';
}

function stamped(line: Line, match: RegExpExecArray): void {
  line.stamp = match[0];
  whole(line);
}

function fromUnit(line: Line, match: RegExpExecArray): void {
  stamped(line, match);
  line.writer = { program: match[1] };
}

function fromPod(line: Line, [, name = '', container]: RegExpExecArray): void {
  whole(line);
  line.writer = { subject: { kind: 'Pod', name }, container };
}

const PREFIXES: readonly Prefix[] = [
  // Markdown's quote, and not curl's mark on what it sends.
  {
    starts: '>',
    pattern:
      /^>(?! (?:[A-Z]{3,7} \S+ HTTP\/|(?:Host|User-Agent|Accept|Authorization|Connection|Upgrade): ))(?: |(?=>))/i,
  },
  { starts: '*`', pattern: /^(?:\*\*(?=[^\s*])|`(?=[^`]))/ },
  // A row of a Markdown table.
  {
    starts: '|',
    pattern: /^\| ?(?=(?:[^|]{0,300}\|){2})/,
    note(line) {
      const bar = HOLDS_VALUE.test(line.text) ? SPACED_BAR : /\|/g;
      line.cells = line.text
        .replace(/\|\s{0,8}$/, '')
        .split(bar)
        .map((cell) => cell.trim());
      line.text = line.text.replace(bar, ' ');
    },
  },
  { starts: '│┃║ ', pattern: /^ {0,8}[│┃║] ?/, note: (line) => (line.framing = 'boxed') },
  { starts: '#:', pattern: /^(?:##\[(?:error|warning|debug|group)\]|::(?:error|warning)[^:]{0,200}::)/ },
  {
    starts: DIGITS,
    holds: ']: ',
    pattern: new RegExp(String.raw`^${TIME}(?= \S{1,100} \S{1,80}\]: )${UNIT}`),
    note: fromUnit,
  },
  // A container runtime adds the stream, and whether the line is full or a part.
  {
    starts: DIGITS,
    pattern: new RegExp(`^${TIME}(?: std(?:out|err) ([FP]) |${STAMP_END})`),
    note(line, match) {
      stamped(line, match);
      if (match[1] === 'P') line.framing = 'partial';
    },
  },
  { starts: '[', pattern: new RegExp(String.raw`^\[${TIME}\]${STAMP_END}`), note: stamped },
  {
    starts: 'JFMASOND',
    pattern: new RegExp(String.raw`^[A-Z][a-z]{2} [ \d]?\d \d\d:\d\d:\d\d(?:\.\d{1,9})?${UNIT}`),
    note: fromUnit,
  },
  { starts: '[', pattern: /^\[pod\/([a-z\d.-]{1,253})\/([a-z\d-]{1,63})\] /, note: fromPod },
  // stern. A sentence can start with a pod's name too, so a stamp or a level must follow.
  {
    starts: LOWER,
    pattern: new RegExp(
      String.raw`^(${POD_NAME}) ([a-z][a-z\d-]{0,62}) (?=[{[]|[IWEF]?\d{4}|time=|[A-Z][a-z]{1,20}:|[A-Z]{4})`,
    ),
    note: fromPod,
  },
  // A job and a step, as `gh run view --log` prints them.
  {
    starts: LETTERS,
    holds: '\t',
    pattern: new RegExp(String.raw`^(?![IWEF]\d{4} )[^\t:]{1,200}\t[^\t]{1,200}\t(?=[\dT:-]{19}\.\d{7}Z)`),
  },
  // Jenkins.
  { starts: DIGITS, pattern: /^\d\d:\d\d:\d\d {2}/, note: stamped },
  // Go's tests: Terratest, then kuttl.
  { starts: 'T', pattern: new RegExp(String.raw`^Test\S{1,200} ${TIME} \w{1,60}\.go:\d{1,5}:(?: |$)`), note: whole },
  { starts: ' l', pattern: /^ {0,12}logger\.go:\d{1,5}: \d\d:\d\d:\d\d \| \S{1,200} \|(?: |$)/, note: whole },
  // `cat -n`.
  { starts: ' ', pattern: /^(?=.{6}\t) {1,5}\d{1,5}\t/, note: whole },
  // Terraform's provisioners, and Compose.
  { starts: LOWER, holds: '):', pattern: /^[\w.[\]"-]{1,200} \((?:local|remote)-exec\): ?/ },
  { starts: LOWER, holds: '|', pattern: /^[\w.-]{1,60}(?:[_-]\d{1,2}| ) {1,30}\| / },
];

const BY_START = new Map<number, Prefix[]>();
for (const start of new Set(PREFIXES.map(({ starts }) => starts).join('')))
  BY_START.set(
    start.charCodeAt(0),
    PREFIXES.filter(({ starts }) => starts.includes(start)),
  );

/** Takes one prefix off the line, and returns its length. */
export function stripPrefix(line: Line): number {
  const { text } = line;
  if (text.startsWith('{"log":"')) return unwrapDockerRecord(line);
  const prefixes = text && BY_START.get(text.charCodeAt(0));
  if (!prefixes) return 0;
  for (const prefix of prefixes) {
    if (prefix.holds && !text.includes(prefix.holds)) continue;
    const match = prefix.pattern.exec(text);
    if (!match) continue;
    line.text = text.slice(match[0].length);
    prefix.note?.(line, match);
    return match[0].length;
  }
  return 0;
}

/** Takes off a right border or closing emphasis, and returns its length. */
export function stripSuffix(line: Line): number {
  const { text } = line;
  const last = lastOf(text);
  const isBorder = last === '│' || last === '┃' || last === '║';
  if (!isBorder && last !== '*' && last !== '`') return 0;
  const length = isBorder
    ? text.length - text.slice(0, -1).trimEnd().length
    : (/[^*`\s](\*\*|`)$/.exec(text.slice(-3))?.[1]?.length ?? 0);
  line.text = text.slice(0, text.length - length);
  line.width -= length;
  return length;
}

function unwrapDockerRecord(line: Line): number {
  try {
    const { log, time } = objectOf(JSON.parse(line.text));
    const text = stringOf(log) ?? '';
    line.endColumn -= /(?:\\r)?(?:\\n)?","stream".{0,200}$/.exec(line.text.slice(-250))?.[0].length ?? 0;
    line.text = text.trimEnd();
    line.stamp = stringOf(time);
    line.framing = 'whole';
    return '{"log":"'.length;
  } catch {
    return 0;
  }
}
