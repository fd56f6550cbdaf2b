import { stripVTControlCharacters } from 'node:util';

export interface Outcome {
  name: string;
  passed: number;
  failed: number;
  skipped: number;
  seconds: number;
  /** Why it could not run, or what went wrong beyond single tests. */
  note?: string;
  /** Named again at the end, since a CI service may keep only the tail of a long log. */
  failures?: { name: string; message: string }[];
}

export type Counts = Omit<Outcome, 'name' | 'seconds'>;

export const none = { passed: 0, failed: 0, skipped: 0 };

export function sumOf(parts: Counts[]): Counts {
  const total = (key: keyof typeof none) => parts.reduce((sum, part) => sum + part[key], 0);
  return {
    passed: total('passed'),
    failed: total('failed'),
    skipped: total('skipped'),
    note: parts.flatMap(({ note }) => note ?? []).join(' '),
    failures: parts.flatMap(({ failures }) => failures ?? []),
  };
}

export const underCi = /^(true|1)$/i.test(process.env.CI ?? '');

export function announce(lines: string[]): void {
  const rule = '!'.repeat(100);
  console.log(['', rule, ...lines.map((line) => `!! ${line}`), rule, ''].join('\n'));
}

function countsText({ passed, failed, skipped }: Counts): string {
  return `${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`;
}

function withSkipsFailed(outcome: Outcome): Outcome {
  if (outcome.skipped === 0) return outcome;
  const note = [`${outcome.skipped} skipped, which under CI is a failure.`, outcome.note].join(' ').trim();
  return { ...outcome, failed: outcome.failed + outcome.skipped, skipped: 0, note };
}

const FAILURES_SHOWN = 10;
const MESSAGE_LENGTH = 500;

function printFailures(failures: NonNullable<Outcome['failures']>): void {
  for (const { name, message } of failures.slice(0, FAILURES_SHOWN)) {
    const gist = stripVTControlCharacters(message)
      .replaceAll(/^\s+at .*(?:node_modules|node:|<anonymous>).*$/gm, '')
      .replaceAll(/\s+/g, ' ');
    console.log(`      ${name}\n          ${gist.trim().slice(0, MESSAGE_LENGTH)}`);
  }
  if (failures.length > FAILURES_SHOWN) console.log(`      and ${failures.length - FAILURES_SHOWN} more`);
}

/** Prints a line for each step, then the totals, and gives the exit code. */
export function printSummary(outcomes: Outcome[]): number {
  const judged = underCi ? outcomes.map(withSkipsFailed) : outcomes;
  console.log('\nSummary');
  for (const outcome of judged) {
    const verdict = outcome.failed > 0 ? 'FAILED' : outcome.passed === 0 ? 'SKIPPED' : 'ok';
    const time = `${Math.round(outcome.seconds)} s`.padStart(6);
    console.log(`  ${outcome.name.padEnd(10)} ${verdict.padEnd(8)} ${time}  ${countsText(outcome)}`);
    if (outcome.note) console.log(`      ${outcome.note}`);
    printFailures(outcome.failures ?? []);
  }
  const total = sumOf(judged);
  console.log(`\n${countsText(total)}`);
  return total.failed > 0 ? 1 : 0;
}
