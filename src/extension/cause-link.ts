import type { CauseId } from '../core/model/cause';

export const OPEN_CAUSE = 'watchglass._openCause';

/** Markdown, for a hover that trusts `OPEN_CAUSE`. */
export function causeLink(label: string, cause: CauseId): string {
  return `[${label}](command:${OPEN_CAUSE}?${encodeURIComponent(JSON.stringify([cause]))} "About this cause")`;
}
