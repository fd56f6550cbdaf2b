import { isNamespaceName } from '../../core/model/ref';
import type { NamespaceList } from '../../protocol/tree';

/** What typed text stands for: the namespaces that have it in their name, or else itself. */
export function namespacesMeant(text: string, { names, isComplete }: NamespaceList): string[] {
  const typed = text.trim().toLowerCase();
  const matches = isComplete && !names.includes(typed) ? names.filter((name) => name.includes(typed)) : [];
  return matches.length > 0 ? matches : [typed].filter(isNamespaceName);
}
