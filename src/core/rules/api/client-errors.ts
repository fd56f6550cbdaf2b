import { messageEvidence } from '../../analysis/evidence';
import type { Detection } from '../../model/detection';
import type { Fix } from '../../model/finding';
import type { World } from '../../world/world';

export interface ClientFault {
  brief: string;
  summary: string;
  fixes: readonly Fix[];
  variant?: string;
}

/** The faults that have a name, as this program's own requests word them. */
export const OWN_ERRORS = {
  certExpired: /certificate (?:has expired|is not yet valid)|alert certificate expired/i,
  credentialPlugin: /credential plugin (.{1,300}?) failed(?:: (.*))?/s,
  forbidden:
    /HTTP 403\b(?:.{0,400}?User "([^"]+)" cannot (\w+) resource "([^"]+)"(?: in API group "[^"]*")?(?: in the namespace "([^"]+)")?)?/,
  noKubeconfig: /no kubeconfig found|no current context/i,
  storage: /answers \/version, but not a read of its storage/,
  throttled: /HTTP 429\b/,
  tlsNameMismatch: /does not match certificate's altnames/,
  tlsUntrusted:
    /self[- ]signed certificate|unable to (?:verify the first|get (?:local )?issuer) certificate|certificate signature failure/i,
  unauthorized: /HTTP 401\b/,
} as const;

/** Detections of a fault that this program's own request met. */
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
