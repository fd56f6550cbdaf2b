import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recordedSource } from '../../../../src/app/recorded-source';
import { emptyRecording } from '../../../../src/app/snapshot';
import type { ConnectionState } from '../../../../src/app/source';
import { Assessment } from '../../../../src/app/views/assessment';
import { diagnosisView } from '../../../../src/app/views/panel';
import { TreeView } from '../../../../src/app/views/tree';
import { contextValueOf } from '../../../../src/extension/sidebar/context-value';
import { ROOT_ID, type Row } from '../../../../src/protocol/tree';
import { checkout } from '../../../harness/lab/system/paths';
import { ago, crashLooping, exited, NS, object, ownedBy, pod, stuck, unscheduled } from '../../../harness/rules/world';

interface Item {
  command?: string;
  submenu?: string;
  when?: string;
  group: string;
}

const { contributes } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
const menus: Record<string, Item[]> = contributes.menus;
const CRASHING = [...stuck(), pod('api-a', crashLooping(exited(1)))];
const READING = ['diagnoseRollout', 'fix', 'showLogs', 'whatHappened'];
const ENDING = ['openYaml', { copy: ['copyName', 'copyAsMarkdown', 'saveRecording'] }];

/** The row menus use no more of VS Code's language than this. */
function holds(when: string | undefined, keys: Record<string, string>): boolean {
  return (when?.split(' && ') ?? []).every((term) => {
    const [key, operator, value] = term.split(' ');
    if (operator === '=~') return new RegExp(value.slice(1, -1)).test(keys[key]);
    if (operator) return (keys[key] === value) === (operator === '==');
    return key.startsWith('!') ? !keys[key.slice(1)] : !!keys[key];
  });
}

function shown(items: Item[], viewItem: string): unknown[] {
  return items
    .filter(({ when }) => holds(when, { view: 'watchglass.cluster', viewItem }))
    .sort((a, b) => a.group.localeCompare(b.group))
    .flatMap(({ command, submenu = '' }): unknown[] => {
      const name = (command ?? submenu).replace('watchglass.', '');
      const below = command ? [] : shown(menus[submenu], viewItem);
      return command ? [name] : below.length > 0 ? [{ [name]: below }] : [];
    });
}

function assess(objects: any[], contact: ConnectionState = { state: 'live' }): Assessment {
  const source = recordedSource({ ...emptyRecording({ namespace: NS }), savedAt: ago(0), objects }, 'ctx');
  return new Assessment({ ...source, contact: () => contact });
}

function actionsOn(label: string, assessment: Assessment, isReadOnly = false) {
  const tree = new TreeView(assessment, { text: '', problemsOnly: false });
  const below = (id: string): Row[] =>
    tree.children(id).flatMap((row) => [row, ...(row.children === 'none' ? [] : below(row.id))]);
  const viewItem = contextValueOf(
    below(ROOT_ID).find((row) => row.label === label)!,
    isReadOnly,
  );
  const of = (isInline: boolean) =>
    shown(
      menus['view/item/context'].filter(({ group }) => group.startsWith('inline') === isInline),
      viewItem,
    );
  return { buttons: of(true), menu: of(false) };
}

test('a crashing Deployment has three buttons, and a menu of ten', () => {
  expect(actionsOn('api', assess(CRASHING))).toEqual({
    buttons: ['fix', 'showLogs', 'openShell'],
    menu: [
      ...READING,
      'openShell',
      { debug: ['debugContainer', 'attachDebugger'] },
      { network: ['forwardPort', 'trace', 'traceFrom'] },
      { change: ['restart', 'scale', 'deletePod'] },
      ...ENDING,
    ],
  });
});

test.for<[string, ConnectionState, boolean]>([
  ['a recording', { state: 'recorded', at: 0 }, false],
  ['a cluster that is out of reach', { state: 'lost' }, false],
  ['a read-only context', { state: 'live' }, true],
])('%s offers no way into a pod, and no change', ([, contact, isReadOnly]) => {
  const { buttons, menu } = actionsOn('api', assess(CRASHING, contact), isReadOnly);
  expect(buttons).toContain('showLogs');
  expect(JSON.stringify([buttons, menu])).not.toMatch(/Shell|debug|network|change/);
});

test('a pod that has never run cannot be entered or forwarded to', () => {
  const waiting = unscheduled('api-a', '0/1 nodes are available: 1 Insufficient cpu.');
  expect(actionsOn('api-a', assess([...stuck(), waiting])).menu).toEqual([
    ...READING,
    { network: ['trace'] },
    { change: ['deletePod'] },
    ...ENDING,
  ]);
});

test('a Job that is done is not offered Restart, Scale or the network', () => {
  const job = object('Job', 'seed', {}, { succeeded: 1, conditions: [{ type: 'Complete', status: 'True' }] });
  const done = pod('seed-a', { state: exited(0) }, { meta: ownedBy('Job', 'seed'), status: { phase: 'Succeeded' } });
  expect(actionsOn('seed', assess([job, done])).menu).toEqual([
    ...READING.filter((name) => name !== 'fix'),
    'openShell',
    { debug: ['debugContainer'] },
    { change: ['deletePod'] },
    ...ENDING,
  ]);
});

test('a row that a click only folds has a button that diagnoses it', () => {
  expect(actionsOn(NS, assess(CRASHING)).buttons).toEqual(['diagnoseRollout']);
  expect(actionsOn('ctx', assess(CRASHING)).buttons).toEqual(['diagnoseRollout', 'chooseNamespaces', 'closeContext']);
});

test('the panel of a crash offers its log first', () => {
  const { podActions } = diagnosisView(assess(CRASHING), { kind: 'Deployment', namespace: NS, name: 'api' });
  expect(podActions.map(({ command }) => command)).toEqual(['showLogs', 'openShell', 'debugContainer']);
});

test('the menus name only what is declared, and the manual names every command', () => {
  const commands: string[] = contributes.commands.map(({ command }: Item) => command);
  const declared = [...commands, ...contributes.submenus.map(({ id }: { id: string }) => id)];
  const named = Object.values(menus).flatMap((items) => items.map(({ command, submenu }) => command ?? submenu));
  expect(named.filter((id) => !declared.includes(id))).toEqual([]);
  const manual = readFileSync(join(checkout, 'docs/editor.md'), 'utf8');
  expect(commands.filter((id) => !manual.includes(`\`${id.replace('watchglass.', '')}\``))).toEqual([]);
});
