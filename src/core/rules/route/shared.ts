import { activeMatches } from '../../analysis/active-matches';
import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { patched } from '../../fixes/common';
import type { RouteFacts } from '../../kinds/shared/route';
import type { Action } from '../../model/action';
import type { Detection } from '../../model/detection';
import type { Message } from '../../model/facts';
import type { Evidence } from '../../model/finding';
import type { FieldPath } from '../../model/origin';
import type { MessagePattern } from '../../patterns/message-pattern';
import type { World } from '../../world/world';

export function nameOf({ ref }: RouteFacts): string {
  return `${ref.kind} ${ref.name}`;
}

export function isYoungerThan(world: World, { createdAt }: RouteFacts, seconds: number): boolean {
  return world.hasClock && (world.secondsSince(createdAt) ?? Infinity) < seconds;
}

/** Its first false condition whose type and reason, as in `Accepted/NoMatchingParent`, fit. */
export function refusal(facts: RouteFacts, fits: RegExp): Evidence | undefined {
  const found = facts.route.refusals.find(({ name, reason }) => fits.test(`${name}/${reason}`));
  return found && fieldEvidence(facts, found.path, `${found.name} is False (${found.reason}): ${found.message}`);
}

/** A patch that applies only while the field has its old value. A text's indexes may not be the server's. */
export function replaced(
  world: World,
  { ref }: RouteFacts,
  field: FieldPath,
  from: string | number,
  to: string | number,
): Action[] | undefined {
  const path = `/${field.join('/')}`;
  const patch = [
    { op: 'test', path, value: from },
    { op: 'replace', path, value: to },
  ];
  return world.canWrite ? patched(ref, patch, 'json') : undefined;
}

/** What controllers say in a text, of routes whose own fields have not shown the fault. */
export function complaints(world: World, pattern: MessagePattern, found: readonly Detection[]): Message[] {
  return world.isExcerpt && found.length === 0 ? activeMatches(world, pattern).map(({ message }) => message) : [];
}

export function fromMessage(
  message: Message,
): Pick<Detection, 'subject' | 'output' | 'severity' | 'certainty' | 'tier' | 'evidence'> {
  return {
    // A line's subject is the controller's pod, which is not at fault.
    subject: message.source === 'text' ? null : (message.subject ?? null),
    output: message.section,
    severity: 'error',
    certainty: 'confirmed',
    tier: 'secondary',
    evidence: [messageEvidence(message)],
  };
}
