// The ends of a dump's logs, found again by the pod and the container that their paths name.
import type { EvidenceRequest } from '../../core/model/observations';
import { refKey, type ObjectRef } from '../../core/model/ref';
import { DUMP_LOG_START } from '../../core/parse/command';
import { append } from '../../core/util/collections';

const TAIL_CHARACTERS = 64_000;
const TAIL_LINES = 500;
/** A must-gather asks for timestamps. */
const STAMP = /^\d{4}-\d\d-\d\dT[\d:]{8}\.\d{9}Z /;
/** A folder that says what it holds, and not whose it is. */
const GROUPING = /^(?:pods?|containers?|.*logs?)$/;
/** A table or a description. */
const KUBECTL_OUTPUT = /^(?:NAME|NAMESPACE|LAST SEEN|Name:) {2}/;

export interface DumpPod {
  ref: ObjectRef;
  /** Of the file that holds it. */
  folders: readonly string[];
}

type LogRequest = Extract<EvidenceRequest, { type: 'log'; run: string }>;

interface Tail {
  path: string;
  names: readonly string[];
  isPrevious: boolean;
  text: string;
}

export class DumpLogs {
  characters = 0;
  private readonly tails: Tail[] = [];
  private readonly byPod = new Map<string, Tail[]>();

  /** `cluster-info dump` puts a pod's logs in one file, each after a line that names it. */
  async add(path: string, chunks: AsyncIterable<string>): Promise<void> {
    let text = '';
    for await (const chunk of chunks) {
      const parts = (text + chunk).split(/^(?===== START logs )/m);
      text = parts.pop() ?? '';
      for (const part of parts) this.keep(path, part);
      if (text.length > 2 * TAIL_CHARACTERS) text = `${DUMP_LOG_START.exec(text)?.[0] ?? ''}\n${tailOf(text)}`;
    }
    this.keep(path, text);
  }

  /** `isOnly`: the pod has no other container, so a path need not name it. */
  linesOf({ pod, container, previous }: LogRequest, isOnly: boolean): string[] | undefined {
    const score = ({ names, isPrevious }: Tail): number =>
      Number(names.includes(container)) * 2 + Number(isPrevious === previous);
    const [best] = (this.byPod.get(refKey(pod)) ?? [])
      .filter(({ names }) => isOnly || names.includes(container))
      .sort((a, b) => score(b) - score(a));
    return best?.text
      .split(/\r?\n/)
      .filter((line) => line && !/^==== (?:START|END) logs /.test(line))
      .slice(-TAIL_LINES)
      .map((line) => line.replace(STAMP, ''));
  }

  /** Gives each log to its pod. Returns the paths of those that have none. */
  assign(pods: readonly DumpPod[], namespaces: ReadonlySet<string>): string[] {
    const byName = new Map<string, DumpPod[]>();
    for (const pod of pods) append(byName, pod.ref.name, pod);
    return this.tails.flatMap((tail) => {
      const pod = KUBECTL_OUTPUT.test(tail.text) ? undefined : writerOf(tail.names, byName, namespaces);
      if (pod) append(this.byPod, refKey(pod.ref), tail);
      return pod ? [] : tail.path;
    });
  }

  private keep(path: string, text: string): void {
    const [, container, namespace = '', pod = ''] = DUMP_LOG_START.exec(text) ?? [];
    if (!text.trim() || /^Request log error: /m.test(text.slice(0, 1000))) return;
    const stem = path.replace(/(?:[-_.]previous)?\.\w+$/, '');
    const names = container ? [namespace, pod, container] : stem.split(/[/_]/);
    // A copy, because a slice of a string keeps the whole in memory.
    const tail = { path, names, isPrevious: /previous\.\w+$/.test(path), text: structuredClone(tailOf(text)) };
    this.characters += tail.text.length;
    this.tails.push(tail);
  }
}

/** A path has the namespace beside the pod's name. One that has none fits only a pod with no namesake. */
function writerOf(
  names: readonly string[],
  byName: ReadonlyMap<string, DumpPod[]>,
  namespaces: ReadonlySet<string>,
): DumpPod | undefined {
  const places = names.filter((name) => namespaces.has(name) || byName.has(name) || !GROUPING.test(name));
  const inNamespace = (offset: number): DumpPod | undefined =>
    places.flatMap((name, at) => byName.get(name)?.find(({ ref }) => ref.namespace === places[at + offset]) ?? [])[0];
  const named = inNamespace(-1);
  if (named) return named;
  const index = places.findIndex((name) => byName.has(name));
  const before = places[index - 1];
  if (before && namespaces.has(before)) return undefined;
  const [only, another] = byName.get(places[index] ?? '') ?? [];
  return inNamespace(1) ?? (!another && (!before || only?.folders.includes(before)) ? only : undefined);
}

/** It starts with a whole line, since half of a secret would not be masked. */
function tailOf(text: string): string {
  if (text.length <= TAIL_CHARACTERS) return text;
  const start = text.indexOf('\n', text.length - TAIL_CHARACTERS);
  return start < 0 ? '' : text.slice(start + 1);
}
