import type { Detection } from '../../engine/rule';
import type { World } from '../../engine/world';
import type { Fix } from '../../model/finding';
import { messageEvidence } from '../common/evidence';

export interface ClientFault {
  brief: string;
  summary: string;
  fixes: readonly Fix[];
  variant?: string;
}

/** Sightings of a fault that a client's own error shows. An event that quotes such words is about something else. */
export function clientErrors(
  world: World,
  signature: RegExp,
  tell: (match: RegExpExecArray) => ClientFault,
): Detection[] {
  return world.messages.flatMap((message) => {
    const match = message.source === 'client' ? signature.exec(message.text) : null;
    if (!match) return [];
    return {
      ...tell(match),
      subject: null,
      severity: 'error',
      certainty: 'confirmed',
      evidence: [messageEvidence(message)],
    };
  });
}
