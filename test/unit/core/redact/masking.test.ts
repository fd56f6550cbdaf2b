import { expect, test } from 'vitest';
import { summarize } from '../../../../src/core/kinds/summarize';
import { Redactor } from '../../../../src/core/redact/redactor';
import { SecondPass } from '../../../../src/core/redact/second-pass';
import { TABLE } from '../../../harness/masking-table';
import { NS, pod, running } from '../../../harness/rules/world';

const unnumbered = (text: string) => text.replace(/\[redacted-\d+]/g, '[redacted]');

function asLog(text: string) {
  const env = [
    { name: 'TRACK', value: 'Blue-Canary-2026' },
    { name: 'LOGIN', valueFrom: { secretKeyRef: { name: 'db', key: 'login' } } },
  ];
  const redactor = new Redactor();
  const facts = summarize(redactor.object(pod('api-1', running(), { container: { env } })))!;
  const log = { type: 'log' as const, pod: facts.ref, container: 'main', lines: redactor.lines(text.split('\n'), NS) };
  return new SecondPass(redactor).log(log, [facts]).lines.join('\n');
}

function asSetting(text: string) {
  const [name, ...value] = text.split('=');
  const env = [{ name, value: value.join('=') }];
  new Redactor().object({ kind: 'Pod', spec: { containers: [{ env }] } });
  return `${name}=${env[0].value}`;
}

const MASKERS = {
  lines: (text: string) => new Redactor().text(text),
  bare: asLog,
  settings: asSetting,
  fields: (text: string) => JSON.stringify(new Redactor().object({ spec: JSON.parse(text) }).spec),
};

for (const [part, mask] of Object.entries(MASKERS)) {
  test.each(TABLE[part as keyof typeof TABLE])(`${part}: $text`, ({ text, masked }) => {
    expect(unnumbered(mask(text))).toBe(masked);
    expect(mask(mask(text))).toBe(mask(text));
  });
}

test('the search for bare passwords takes no more from a line than its secrets', () => {
  const singleLines = TABLE.lines.filter(({ text }) => !text.includes('\n'));
  for (const { text, masked } of singleLines) expect(unnumbered(asLog(text))).toBe(masked);
});
