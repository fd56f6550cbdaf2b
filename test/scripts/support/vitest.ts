import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { checkout } from '../../harness/lab/system/paths';
import { none, type Counts } from './summary';

interface Report {
  testResults: {
    name: string;
    status: string;
    message: string;
    assertionResults: { status: string; fullName: string; failureMessages: string[] | null; tags?: string[] }[];
  }[];
}

export function countsOf({ testResults }: Report, withoutSlow = false): Counts {
  const counts = { ...none };
  const failures: Counts['failures'] = [];
  for (const file of testResults) {
    const path = relative(checkout, file.name);
    for (const { status, fullName, failureMessages, tags } of file.assertionResults) {
      if (withoutSlow && tags?.includes('slow')) continue;
      counts[status === 'passed' || status === 'failed' ? status : 'skipped']++;
      const [message] = failureMessages ?? [];
      if (message !== undefined) failures.push({ name: `${path}: ${fullName}`, message });
    }
    // A file that does not load, or whose hook throws, has no failed test to show for it.
    if (file.status === 'failed' && file.assertionResults.every(({ status }) => status !== 'failed')) {
      counts.failed++;
      failures.push({ name: path, message: file.message });
    }
  }
  return { ...counts, failures };
}

export interface ProjectRun {
  project: string;
  /** Of its report. */
  name: string;
  /** Empty for all of the project's. */
  files: string[];
  /** Leaves out the tests that are tagged `slow`. */
  withoutSlow?: boolean;
}

/** Runs one vitest project, with `launch` deciding where, and counts its tests. */
export async function runProject(
  { project, name, files, withoutSlow }: ProjectRun,
  launch: (command: string[]) => Promise<number>,
): Promise<Counts> {
  const reportPath = join(checkout, 'test-output/reports', `${name}.json`);
  rmSync(reportPath, { force: true });
  const code = await launch([
    process.execPath,
    join(checkout, 'node_modules/vitest/vitest.mjs'),
    'run',
    `--config=${join(checkout, 'test/vitest.config.mts')}`,
    `--project=${project}*`,
    // A stray `.only` would skip tests without a word.
    '--allowOnly=false',
    '--reporter=default',
    '--reporter=json',
    `--outputFile.json=${reportPath}`,
    ...(withoutSlow ? ['--tags-filter=!slow'] : []),
    ...files,
  ]);
  if (!existsSync(reportPath)) return { ...none, failed: 1, note: `vitest exited with ${code} and wrote no report.` };

  const report = JSON.parse(readFileSync(reportPath, 'utf8')) as Report;
  const counts = countsOf(report, withoutSlow);
  // vitest says nothing of a file that it was given and did not find.
  const missed = files.filter((file) => !report.testResults.some((result) => result.name === join(checkout, file)));
  if (missed.length > 0)
    return { ...counts, failed: counts.failed + missed.length, note: `Not run: ${missed.join(', ')}.` };
  if (code !== 0 && counts.failed === 0) return { ...counts, failed: 1, note: `vitest exited with ${code}.` };
  return counts;
}
