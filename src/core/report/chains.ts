import type { Finding } from '../model/finding';

/** Splits a report's findings at each root. */
export function chainsOf(findings: readonly Finding[]): Finding[][] {
  const chains: Finding[][] = [];
  for (const finding of findings) {
    if (finding.causedBy === null) chains.push([]);
    chains.at(-1)?.push(finding);
  }
  return chains;
}
