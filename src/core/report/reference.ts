import type { CauseId } from '../model/cause';

/** From the root of the package and of the extension. */
export const REFERENCE_PAGE = 'docs/causes.md';

/** What GitHub and VS Code both make of a heading that is the id. */
export function anchorOf(cause: CauseId): string {
  return cause.replaceAll('.', '');
}
