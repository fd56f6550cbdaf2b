// Which kustomizations take in which files.
import { append } from '../util/collections';
import { objectsOf, stringOf, stringsOf } from '../util/json';
import type { Declaration } from './fields';
import { isKustomization, type FileIndex } from './file-index';
import { folderOf, resolved } from './paths';

/** From the kustomization that lists a file, out to an overlay that nothing else takes in. */
export type Chain = readonly Declaration[];

interface Graph {
  byFolder: Map<string, Declaration>;
  /** By the file or the folder that they list. */
  parents: Map<string, Declaration[]>;
  patches: Set<string>;
}

const MAX_CHAINS = 200;

/** One empty chain, for a file that no kustomization lists. */
export function chainsOf(index: FileIndex, file: string): Chain[] {
  const { parents } = index.cached(graphOf);
  const chains: Chain[] = [];
  const climb = (path: string, chain: Chain): void => {
    const above = (parents.get(path) ?? []).filter((parent) => !chain.includes(parent));
    if (above.length === 0) chains.push(chain);
    for (const parent of above) if (chains.length < MAX_CHAINS) climb(folderOf(parent.file), [...chain, parent]);
  };
  climb(file, []);
  return chains;
}

export function isPatch(index: FileIndex, file: string): boolean {
  return index.cached(graphOf).patches.has(file);
}

/** The chain with its components, in the order in which they change an object. */
export function stepsOf(index: FileIndex, chain: Chain): Declaration[] {
  const { byFolder } = index.cached(graphOf);
  const componentsOf = ({ file, document }: Declaration): Declaration[] =>
    stringsOf(document.value.components).flatMap((path) => byFolder.get(resolved(folderOf(file), path)) ?? []);
  return [...new Set(chain.flatMap((each) => [...componentsOf(each), each]))];
}

export function renamed(name: string, steps: readonly Declaration[]): string {
  return steps.reduce(
    (inner, { document: { value } }) =>
      `${stringOf(value.namePrefix) ?? ''}${inner}${stringOf(value.nameSuffix) ?? ''}`,
    name,
  );
}

export function namespaceSetBy(steps: readonly Declaration[]): string | undefined {
  return steps.map(({ document }) => stringOf(document.value.namespace)).findLast(Boolean);
}

function graphOf(index: FileIndex): Graph {
  const graph: Graph = { byFolder: new Map(), parents: new Map(), patches: new Set() };
  for (const file of index.files().filter(isKustomization)) {
    const [declaration] = index.declarations(file, 'kustomization');
    if (!declaration) continue;
    const { resources, bases, components, patches, patchesJson6902, patchesStrategicMerge } =
      declaration.document.value;
    const folder = folderOf(file);
    graph.byFolder.set(folder, declaration);
    for (const path of [resources, bases, components].flatMap(stringsOf))
      append(graph.parents, resolved(folder, path), declaration);
    const entries = [patches, patchesJson6902].flatMap(objectsOf).map(({ path }) => path);
    for (const path of [entries, patches, patchesStrategicMerge].flatMap(stringsOf))
      graph.patches.add(resolved(folder, path));
  }
  return graph;
}
