import { readdirSync, readlinkSync } from 'node:fs';
import { Explorer } from '../../../src/app/explorer';
import { ROOT_ID, type Row } from '../../../src/protocol/tree';

// The sidebar's side of the worker, in a process that can be paused and weighed. Like the editor, it asks for the
// children of a row once, and then knows only what it is sent.

export interface Look {
  isStale: boolean;
  notices: string[];
  /** `web, healthy, 2/2 ready`, sorted. */
  rows: string[];
  /** Rows that were ever drawn as current while the context's row, or the status bar, said otherwise. */
  falselyCurrent: string[];
  /** How often it has turned stale. */
  staleSpells: number;
}

export interface Weight {
  heapMiB: number;
  sockets: number;
}

const [kubeconfig, namespace] = process.argv.slice(2);
const children = new Map<string, Row[]>();
const falselyCurrent = new Set<string>();
let isLost = false;
let staleSpells = 0;

const explorer = new Explorer((event) => {
  if (event.type === 'rows') for (const { parentId, rows } of event.changes) children.set(parentId, rows);
  if (event.type === 'summary') {
    if (!isLost && event.summary.state === 'lost') staleSpells++;
    isLost = event.summary.state === 'lost';
  }
  queueMicrotask(audit);
});

function drawn(parentId = ROOT_ID): Row[] {
  if (!children.has(parentId)) children.set(parentId, explorer.rows(parentId));
  const rows = children.get(parentId)!;
  return rows.flatMap((row) => [row, ...(row.type === 'cluster' || row.type === 'namespace' ? drawn(row.id) : [])]);
}

function audit(): void {
  const rows = drawn();
  for (const id of children.keys()) if (id !== ROOT_ID && !rows.some((row) => row.id === id)) children.delete(id);
  if (!isLost && !rows[0].stale) return;
  for (const { type, health, stale, label } of rows) {
    if (type === 'notice' ? health === 'healthy' : !stale) falselyCurrent.add(label);
  }
}

function look(): Look {
  const rows = drawn();
  return {
    isStale: !!rows[0].stale,
    notices: rows.filter(({ type }) => type === 'notice' || type === 'loading').map(({ label }) => label),
    rows: rows
      .filter(({ type }) => type === 'rollout' || type === 'pod')
      .map(({ label, health, description }) => `${label}, ${health}, ${description}`)
      .sort(),
    falselyCurrent: [...falselyCurrent],
    staleSpells,
  };
}

function weigh(): Weight {
  gc!();
  const targets = readdirSync('/proc/self/fd').map((fd) => {
    try {
      return readlinkSync(`/proc/self/fd/${fd}`);
    } catch {
      // The listing's own descriptor has closed.
      return '';
    }
  });
  const { heapUsed, external } = process.memoryUsage();
  return { heapMiB: (heapUsed + external) / 2 ** 20, sockets: targets.filter((to) => to.startsWith('socket:')).length };
}

void explorer.open({ type: 'cluster', kubeconfig, namespaces: [namespace] }).then(() => {
  process.on('message', (question) => process.send!(question === 'weigh' ? weigh() : look()));
  process.on('disconnect', () => explorer.close());
  process.send!('ready');
});
