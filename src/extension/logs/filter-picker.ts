import * as vscode from 'vscode';
import type { LogFilter, LogWriterView } from '../../protocol/logs';
import { createPicker } from '../ask';
import { inertLabel } from '../plain-text';

type Item = vscode.QuickPickItem & { filter?: LogFilter };

const CLEAR = new vscode.ThemeIcon('clear-all');

/** One part is changed at a time, and the others stay. Choosing a part that is set removes it. */
export async function pickFilter(now: LogFilter, writers: readonly LogWriterView[]): Promise<LogFilter | undefined> {
  const part = <K extends keyof LogFilter>(label: string, key: K, value: LogFilter[K], description?: string): Item => {
    const isSet = now[key] === value;
    return {
      label: inertLabel(label),
      description,
      iconPath: new vscode.ThemeIcon(isSet ? 'check' : 'blank'),
      filter: { ...now, [key]: isSet ? undefined : value },
    };
  };
  const section = (label: string, items: readonly Item[]): Item[] =>
    items.length < 2 ? [] : [{ label, kind: vscode.QuickPickItemKind.Separator }, ...items];
  const pods = new Map(writers.filter(({ pod }) => pod).map(({ pod, detail }) => [pod, detail]));
  const containers = new Set(writers.map(({ container }) => container).filter(Boolean));
  const fixed: Item[] = [
    ...(Object.values(now).some(Boolean) ? [{ label: 'Clear the filter', iconPath: CLEAR, filter: {} }] : []),
    ...(now.text ? [part(now.text, 'text', now.text)] : []),
    part('Errors', 'level', 'error'),
    part('Errors and warnings', 'level', 'warning'),
    ...section(
      'pods',
      [...pods].map(([pod, detail]) => part(pod, 'pod', pod, detail)),
    ),
    ...section(
      'containers',
      [...containers].map((name) => part(name, 'container', name)),
    ),
  ];
  const typed = (label: string, text: string): Item => ({
    label: inertLabel(label),
    iconPath: new vscode.ThemeIcon('search'),
    alwaysShow: true,
    filter: { ...now, text },
  });

  const picker = await createPicker();
  picker.title = 'Filter Log';
  picker.placeholder = 'Type words or a /regular expression/, or choose';
  picker.items = fixed;
  picker.onDidChangeValue((value) => {
    const search = value.trim()
      ? [typed(`Lines with ${value}`, value), typed(`Lines without ${value}`, `!${value}`)]
      : [];
    picker.items = [...search, ...fixed];
  });
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      const [item]: readonly Item[] = picker.selectedItems;
      resolve(item?.filter);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
  });
}
