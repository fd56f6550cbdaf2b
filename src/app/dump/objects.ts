// The objects of a dump, and which of its lists are whole.
import { parseAllDocuments } from 'yaml';
import { kindSpelled } from '../../core/kinds/index';
import { refOf } from '../../core/kinds/summarize';
import type { Coverage } from '../../core/model/observations';
import { refKey } from '../../core/model/ref';
import { itemTypeOf } from '../../core/parse/shapes/document-objects';
import { objectOf, objectsOf, stringOf, type JsonObject } from '../../core/util/json';

/** The newest of these is when the dump was taken. Other times may lie ahead. */
const PAST_TIME =
  /\b(?:creationTimestamp|lastTimestamp|lastHeartbeatTime|lastTransitionTime|renewTime|startedAt|finishedAt)"?: ?["']?(\d{4}-[\dT:.-]+Z)/g;

export class DumpObjects {
  newestAt = 0;
  private readonly byRef = new Map<string, JsonObject>();
  private readonly lists: { kind: string; names: string[]; namespaces: Set<string | undefined> }[] = [];

  get all(): JsonObject[] {
    return [...this.byRef.values()];
  }

  /** Throws if it is no YAML or JSON. */
  add(path: string, text: string): void {
    // A support bundle tells the kind of its arrays only by their folder or file.
    const names = path
      .replace(/\.\w+$/, '')
      .split('/')
      .slice(-2);
    const named = names.map((name) => kindSpelled(name)?.kind).find(Boolean);
    for (const document of documentsOf(path, text)) {
      const root = objectOf(document);
      const type = itemTypeOf(root);
      const isList = Array.isArray(document) || 'items' in root;
      const items = isList ? objectsOf(root.items ?? document) : [root];
      const refs = items.flatMap((item) => {
        const object = { ...(type ?? (isList && { kind: named })), ...item };
        const ref = refOf(object);
        if (ref && ref.kind !== 'Secret') this.byRef.set(refKey(ref), object);
        return ref ?? [];
      });
      // kubectl prints a mixed `List`, which a selector may have filtered.
      const kind = type && refOf({ ...type, metadata: { name: 'any' } })?.kind;
      if (kind && !objectOf(root.metadata).continue)
        this.lists.push({
          kind,
          names: path.replace(/\.\w+$/, '').split('/'),
          namespaces: new Set(refs.map(({ namespace }) => namespace)),
        });
    }
    for (const [, time = ''] of text.matchAll(PAST_TIME))
      this.newestAt = Math.max(this.newestAt, Date.parse(time) || 0);
  }

  podNames(): Set<unknown> {
    return new Set(this.all.flatMap(({ kind, metadata }) => (kind === 'Pod' ? [objectOf(metadata).name] : [])));
  }

  namespaces(): string[] {
    return [...new Set(this.all.flatMap(({ metadata }) => stringOf(objectOf(metadata).namespace) ?? []))].sort();
  }

  /** An empty list has its namespace only in its path. */
  coverage(): Coverage[] {
    const known = new Set(this.namespaces());
    return this.lists.flatMap(({ kind, names, namespaces }) =>
      (namespaces.size > 0 ? [...namespaces] : names.filter((name) => known.has(name)).slice(-1)).map(
        (namespace): Coverage => ({ kind, namespace, state: 'complete' }),
      ),
    );
  }
}

function documentsOf(path: string, text: string): unknown[] {
  if (/json$/i.test(path)) return [JSON.parse(text)];
  return parseAllDocuments(text, { uniqueKeys: false }).map((document): unknown => {
    if (document.errors[0]) throw document.errors[0];
    return document.toJS() as unknown;
  });
}
