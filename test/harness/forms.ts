// The forms in which people save and paste the same text.
const eachLine = (change: (line: string, index: number) => string) => (text: string) =>
  `${text.replace(/\n$/, '').split('\n').map(change).join('\n')}\n`;

const cut = (line: string, width: number) => line.match(new RegExp(`.{1,${width}}`, 'g')) ?? [''];

function byWords(line: string, width: number): string[] {
  const rows: string[] = [];
  let rest = line;
  while (rest.length > width) {
    const space = rest.lastIndexOf(' ', width);
    const end = space > 0 && rest.slice(0, space).trim() ? space : width;
    rows.push(rest.slice(0, end).trimEnd());
    rest = rest.slice(end).trimStart();
  }
  return [...rows, rest];
}

const stamp = (index: number) => new Date(Date.UTC(2026, 2, 1) + index).toISOString();
const wrapped = (width: number) => eachLine((line) => cut(line, width).join('\n'));
const wordWrapped = (width: number) => eachLine((line) => byWords(line, width).join('\n'));

/** These leave every line where it was. */
export const LINE_FORMS: Record<string, (text: string) => string> = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a BOM': (text) => `\ufeff${text}`,
  colour: eachLine(
    (line) => `\x1b[0;32m${line.replace(/\b(Warning|[Ee]rror|failed)\b/g, '\x1b[1;31m$1\x1b[0m')}\x1b[0m`,
  ),
  'colour without its escapes': eachLine((line) => `[31m${line}[0m`),
  'words in bold': (text) => text.replace(/(?<=\s)(?:Reason:.*|CrashLoopBackOff|Warning|NotReady)/g, '**$&**'),
  'a Markdown quote': eachLine((line) => `> ${line}`),
  'an indented block': eachLine((line) => `    ${line}`),
  'CI timestamps': eachLine((line, index) => `${stamp(index)} ${line}`),
  'a job’s name before CI timestamps': eachLine(
    (line, index) => `e2e (1.34)\tRun tests\t${stamp(index).replace('Z', '0000Z')} ${line}`,
  ),
  'Jenkins’s clock': eachLine((line) => `09:14:02  ${line}`),
  'Terratest’s prefix': eachLine((line) => `TestChart 2026-03-01T09:14:02Z logger.go:66: ${line}`),
  'kuttl’s prefix': eachLine((line) => `    logger.go:42: 09:14:02 | upgrade/1-install | ${line}`),
  'a container’s name': eachLine((line) => `server  | ${line}`),
  'a machine’s name': eachLine((line, index) => `${index === 0 ? '==>' : '   '} node1: ${line}`),
  'line numbers': eachLine((line, index) => `${String(index + 1).padStart(6)}\t${line}`),
  'HTML’s line breaks': eachLine((line) => `${line}<br>`),
  'HTML’s tags': (text) => `<pre><code class="text">${text.trimEnd()}</code></pre>\n`,
  'Jira’s tags': (text) => `{code:java}${text.trimEnd()}{code}\n`,
  'a Terraform border': eachLine((line) => `│ ${line}`),
  'trailing spaces': eachLine((line) => `${line}  `),
  'no-break spaces': (text) => text.replaceAll('  ', '\u00a0 '),
  'no last line break': (text) => text.trimEnd(),
};

export const FORMS: Record<string, (text: string) => string> = {
  ...LINE_FORMS,
  'a Markdown fence': (text) => `It fails:\n\n\`\`\`console\n${text}\`\`\`\n\nAny idea?\n`,
  'fences on its first and last line': (text) => `\`\`\`${text.trimEnd()}\`\`\`\n`,
  'lines cut at 80': wrapped(80),
  'lines cut at 117': wrapped(117),
  'words wrapped at 80': wordWrapped(80),
  'words wrapped at 100': wordWrapped(100),
  'a k9s box': eachLine((line) =>
    cut(line, 130)
      .map((row) => `│ ${row.padEnd(130)} │`)
      .join('\n'),
  ),
  'an Ansible result': (text) =>
    `fatal: [db1]: FAILED! => ${JSON.stringify({ changed: false, rc: 1, stdout: text, stdout_lines: text.split('\n') }).replaceAll('":', '": ')}\n`,
};

/** These lose indentation, and so the structure of YAML. */
export const LOSSY_FORMS: Record<string, (text: string) => string> = {
  'collapsed spaces': eachLine((line) => line.trim().replace(/ +/g, ' ')),
  tabs: eachLine((line) => line.replace(/(?<=\S) {2,}/g, '\t')),
};
