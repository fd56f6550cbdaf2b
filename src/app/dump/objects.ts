// The objects of a dump, and which of its lists are whole.
import { parseAllDocuments } from 'yaml';
import { kindInfo, kindSpelled } from '../../core/kinds/index';
import { refOf } from '../../core/kinds/summarize';
import type { Coverage } from '../../core/model/observations';
import { refKey } from '../../core/model/ref';
import { itemTypeOf } from '../../core/parse/shapes/document-objects';
import { objectOf, stringOf, type JsonObject } from '../../core/util/json';
import type { Omission } from './gaps';
import type { DumpPod } from './logs';

/** The newest of these is when the dump was taken. Other times may lie ahead. */
const PAST_TIME =
  /\b(?:creationTimestamp|lastTimestamp|lastHeartbeatTime|lastTransitionTime|renewTime|startedAt|finishedAt)"?: ?["']?(\d{4}-[\dT:.-]+Z)/g;

export class DumpObjects {
  newestAt = 0;
  private readonly byRef = new Map<string, JsonObject>();
  private readonly pods = new Map<string, DumpPod>();
  private readonly pagedKinds = new Set<string>();
  private readonly lists: { kind: string; names: string[]; namespaces: Set<string | undefined> }[] = [];

  get all(): JsonObject[] {
    return [...this.byRef.values()];
  }

  /** Says what it left out. Throws if it is no YAML or JSON. */
  add(path: string, text: string): Omission | undefined {
    const names = path.replace(/\.\w+$/, '').split('/');
    let omission: Omission | undefined;
    for (const document of documentsOf(path, text).filter((each) => each !== null)) {
      const root = objectOf(document);
      const type = itemTypeOf(root);
      const list = Array.isArray(document) ? document : 'items' in root ? (root.items ?? []) : undefined;
      const items: unknown[] = Array.isArray(list) ? list : [root];
      const refs = items.map(objectOf).flatMap((item) => {
        const object = list ? typed(item, type, names) : item;
        const ref = refOf(object);
        if (!ref) return [];
        this.byRef.set(refKey(ref), object);
        if (ref.kind === 'Pod') this.pods.set(refKey(ref), { ref, folders: names.slice(0, -1) });
        return ref;
      });
      // kubectl prints a mixed `List`, which a selector may have filtered.
      const kind = type && refOf({ ...type, metadata: { name: 'any' } })?.kind;
      if (objectOf(root.metadata).continue) {
        omission = 'page';
        if (kind) this.pagedKinds.add(kind);
      } else if (refs.length < items.length) omission = 'unidentified';
      else if (kind && kind !== 'Secret')
        this.lists.push({
          kind,
          names,
          namespaces: new Set(
            kindInfo(kind)?.namespaced === false ? [undefined] : refs.map(({ namespace }) => namespace),
          ),
        });
    }
    for (const [, time = ''] of text.matchAll(PAST_TIME))
      this.newestAt = Math.max(this.newestAt, Date.parse(time) || 0);
    return omission;
  }

  get allPods(): DumpPod[] {
    return [...this.pods.values()];
  }

  namespaces(): string[] {
    return [...new Set(this.all.flatMap(({ metadata }) => stringOf(objectOf(metadata).namespace) ?? []))].sort();
  }

  /** An empty list has its namespace only in its path. */
  coverage(): Coverage[] {
    const known = new Set(this.namespaces());
    // The last page of a list looks like a whole one.
    return this.lists
      .filter(({ kind }) => !this.pagedKinds.has(kind))
      .flatMap(({ kind, names, namespaces }) =>
        (namespaces.size > 0 ? [...namespaces] : names.filter((name) => known.has(name)).slice(-1)).map(
          (namespace): Coverage => ({ kind, namespace, state: 'complete' }),
        ),
      );
  }
}

/** A support bundle tells the kind of its arrays only by their folder or file. The other of the two is a namespace. */
function typed(item: JsonObject, type: JsonObject | undefined, path: readonly string[]): JsonObject {
  if (item.kind) return { ...type, ...item };
  const names = path.slice(-2);
  const others = names.filter((name) => name !== objectOf(item.metadata).namespace);
  const kind = [...others, ...names].map((name) => kindSpelled(name)?.kind).find(Boolean);
  return { ...item, ...(type ?? { kind }) };
}

function documentsOf(path: string, text: string): unknown[] {
  if (/json$/i.test(path)) return [JSON.parse(text)];
  return parseAllDocuments(text, { uniqueKeys: false }).map((document): unknown => {
    if (document.errors[0]) throw document.errors[0];
    return document.toJS() as unknown;
  });
}
