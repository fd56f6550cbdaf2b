import type { Evidence, Finding, Report, TextEdit } from '../model/finding';
import type { TextOrigin } from '../model/origin';
import type { ProbeRecord } from '../model/stream';
import { probeJson } from './probe';
import { anchorOf, REFERENCE_PAGE } from './reference';
import { timelineJson } from './timeline';

/** The `--json` contract: fields may be added, and none is ever renamed or removed. */
export function reportJson(
  { findings, gaps, usage, timeline }: Report,
  probes: readonly ProbeRecord[] = [],
): Record<string, unknown> {
  const measured = probes.length > 0 ? probes.map((probe) => probeJson(probe, findings)) : undefined;
  return {
    schema: 1,
    findings: findings.map(findingJson),
    gaps,
    usage,
    probes: measured,
    timeline: timeline && timelineJson(timeline),
    timelineReach: timeline?.reach,
    timelineOmitted: timeline?.omitted || undefined,
  };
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
    fixes: fixes.map(({ edit, furtherEdits, actions: _actions, rename: _rename, ...fix }) => ({
      ...fix,
      edit: edit && editJson(edit),
      furtherEdits: furtherEdits?.map(editJson),
    })),
    pods: finding.pods.length > 0 ? finding.pods.map(({ name }) => name) : undefined,
    container,
    context: finding.route,
    since: finding.since === undefined ? undefined : new Date(finding.since).toISOString(),
    until: finding.until === undefined ? undefined : new Date(finding.until).toISOString(),
    toSettle,
    docs: `${REFERENCE_PAGE}#${anchorOf(cause)}`,
  };
}

function evidenceJson({ text, origin }: Evidence): Record<string, unknown> {
  return { text, ...(origin?.type === 'text' && placeJson(origin)), observed: origin !== undefined };
}

function editJson({ origin, find, replace }: TextEdit): Record<string, unknown> {
  return { ...placeJson(origin), find, replace };
}

function placeJson({ file, line, column, endLine, endColumn }: TextOrigin): Record<string, unknown> {
  return { file, line, column, endLine, endColumn };
}
