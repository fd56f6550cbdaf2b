import { join } from 'node:path';
import { checkout } from './lab/system/paths';
import { run } from './lab/system/run';

/** Runs the built CLI. */
export function watchglass(args: string[], env: Record<string, string> = {}) {
  return run(process.execPath, [join(checkout, 'dist/cli.js'), ...args], {
    check: false,
    timeoutMs: 180_000,
    env: { ...process.env, ...env },
  });
}

export async function diagnoseJson(...args: string[]) {
  const { code, stdout, stderr } = await watchglass(['diagnose', '--json', ...args]);
  if (code === 2 && !stdout) throw new Error(stderr);
  return { code, ...JSON.parse(stdout) };
}

/** A report in brief, to be compared whole: `error container.crash Deployment/web`, effects after `  → `. */
export function outline(findings: readonly any[]): string[] {
  const depth = (finding: any): number =>
    finding.causedBy ? 1 + depth(findings.find(({ id }) => id === finding.causedBy)) : 0;
  return findings.map((finding) => {
    const { severity, cause, subject } = finding;
    return `${'→ '.repeat(depth(finding))}${severity} ${cause}${subject ? ` ${subject.kind}/${subject.name}` : ''}`;
  });
}
