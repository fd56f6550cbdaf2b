import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from '../../lab/system/paths';
import { type Counts, none } from './summary';

interface Report {
  testResults: { status: string; assertionResults: { status: string }[] }[];
}

/** Runs one vitest project, with `launch` deciding where, and counts its tests. */
export async function runProject(project: string, launch: (command: string[]) => Promise<number>): Promise<Counts> {
  const reportPath = join(checkout, 'test-output/reports', `${project}.json`);
  rmSync(reportPath, { force: true });
  const code = await launch([
    process.execPath,
    join(checkout, 'node_modules/vitest/vitest.mjs'),
    'run',
    `--config=${join(checkout, 'test/vitest.config.mts')}`,
    `--project=${project}`,
    // A stray `.only` would skip tests without a word.
    '--allowOnly=false',
    '--reporter=default',
    '--reporter=json',
    `--outputFile.json=${reportPath}`,
  ]);
  if (!existsSync(reportPath)) return { ...none, failed: 1, note: `vitest exited with ${code} and wrote no report.` };

  const counts = { ...none };
  for (const file of (JSON.parse(readFileSync(reportPath, 'utf8')) as Report).testResults) {
    const statuses = file.assertionResults.map(({ status }) => status);
    for (const status of statuses) counts[status === 'passed' || status === 'failed' ? status : 'skipped']++;
    // A file that does not load, or whose hook throws, has no failed test to show for it.
    if (file.status === 'failed' && !statuses.includes('failed')) counts.failed++;
  }
  if (code !== 0 && counts.failed === 0) return { ...counts, failed: 1, note: `vitest exited with ${code}.` };
  return counts;
}
