import type { Evidence, Finding, Report } from '../model/finding';

/** The `--json` contract: fields may be added, and none is ever renamed or removed. */
export function reportJson({ findings, gaps }: Report): Record<string, unknown> {
  return { schema: 1, findings: findings.map(findingJson), gaps };
}

function findingJson(finding: Finding): Record<string, unknown> {
  const { id, cause, severity, certainty, subject, summary, causedBy, measured, container, toSettle, fixes } = finding;
  return {
    id,
    cause,
    severity,
    certainty,
    subject,
    summary,
    causedBy,
    evidence: finding.evidence.map(evidenceJson),
    measured,
    fixes,
    pods: finding.pods.length > 0 ? finding.pods.map(({ name }) => name) : undefined,
    container,
    since: finding.since === undefined ? undefined : new Date(finding.since).toISOString(),
    toSettle,
  };
}

function evidenceJson({ text, origin }: Evidence): Record<string, unknown> {
  return { text, line: origin?.type === 'text' ? origin.line : undefined, observed: origin !== undefined };
}
