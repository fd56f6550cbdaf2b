import type { Finding } from '../../core/model/finding';
import type { Origin } from '../../core/model/origin';
import { fullName, sameRef, type ObjectRef } from '../../core/model/ref';
import { counted } from '../../core/util/format';
import type { FindingView } from '../../protocol/finding';
import { clockTime } from './clock';

/** `target` is what the panel is about, and so is not named again. */
export function findingView(finding: Finding, canOpen: (origin: Origin) => boolean, target?: ObjectRef): FindingView {
  const { id, cause, severity, certainty, summary, subject, pods, since, until, toSettle } = finding;
  const where = [
    subject && !sameRef(subject, target) && subject.kind !== 'Pod' ? nameFrom(target, subject) : '',
    pods.length > 1 ? counted(pods.length, 'pod') : (pods[0]?.name ?? ''),
    since === undefined ? '' : until ? `from ${clockTime(since)} to ${clockTime(until)}` : `since ${clockTime(since)}`,
  ];
  return {
    id,
    cause,
    severity,
    certainty,
    summary,
    where: where.filter(Boolean).join(' · '),
    evidence: finding.evidence.map(({ text, origin }, index) => ({
      id: `${id}#${index}`,
      text,
      from: origin && originLabel(origin),
      // What an ended fault cites has changed or is gone.
      origin: origin && !until && canOpen(origin) ? origin : undefined,
    })),
    toSettle,
    ...(until && { hasEnded: true }),
  };
}

function nameFrom(target: ObjectRef | undefined, subject: ObjectRef): string {
  const here = target?.kind === 'Namespace' ? target.name : target?.namespace;
  return !target || here === subject.namespace ? `${subject.kind} ${subject.name}` : fullName(subject);
}

function originLabel(origin: Origin): string {
  switch (origin.type) {
    case 'field':
      return origin.object.kind;
    case 'log':
      return 'Log';
    case 'text':
      return `Line ${origin.line}`;
    case 'stream':
      return 'Stream';
    case 'request':
      return 'Request';
    case 'usage':
      return 'Measured';
  }
}
