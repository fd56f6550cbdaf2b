import { commandsOf } from '../../src/core/fixes/command';
import type { Finding } from '../../src/core/model/finding';
import type { Lab } from './lab/lab';
import { run } from './lab/system/run';

/** Sends each command that the findings offer through a server dry run, and gives the refusals. */
export async function refusedCommands(lab: Lab, findings: readonly Pick<Finding, 'fixes'>[]): Promise<string[]> {
  const lines = new Map(
    findings.flatMap(({ fixes }) => fixes.flatMap(commandsOf)).map((argv) => [argv.join(' '), argv]),
  );
  const refusals: string[] = [];
  for (const [line, [program, ...args]] of lines) {
    if (program === 'helm') {
      const { code, stderr } = await run(program, [...args, '--dry-run'], { check: false });
      if (code !== 0) refusals.push(`${line}: ${stderr}`);
      continue;
    }
    if (program !== 'kubectl') throw new Error(`The lab cannot run: ${line}`);
    const { code, stderr } = await lab.kubectl([...withDryRunFlag(args), '--dry-run=server'], { check: false });
    if (code !== 0) refusals.push(`${line}: ${stderr}`);
  }
  return refusals;
}

/** These verbs of `rollout` have no --dry-run, so the patch that each sends stands in for it. */
const PATCHES: Partial<Record<string, object>> = {
  resume: { paused: null },
  restart: { template: { metadata: { annotations: { 'kubectl.kubernetes.io/restartedAt': '2026-03-01T12:00:00Z' } } } },
};

function withDryRunFlag(args: string[]): string[] {
  const at = args.indexOf('rollout');
  const spec = PATCHES[args[at + 1]!];
  return spec ? args.toSpliced(at, 2, 'patch', '-p', JSON.stringify({ spec })) : args;
}
