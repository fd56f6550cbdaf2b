// VS Code reads markup in more places than it seems to, and cluster text must stay text in all of them.
import { oneLine } from '../core/util/format';

export function inertMarkdown(text: string): string {
  return oneLine(text).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** Quick picks and the status bar draw `$(name)` as an icon. */
export function inertLabel(text: string): string {
  return oneLine(text).replace(/\$\((?=[\w-]+(?:~\w+)?\))/g, '\\$(');
}

/** Notifications turn `[text](command:…)` into a link. */
export function inertMessage(text: string): string {
  return oneLine(text).replaceAll('](', '] (');
}
