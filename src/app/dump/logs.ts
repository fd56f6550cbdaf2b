// The ends of a dump's logs, found again by the pod and the container that their paths name.
import type { EvidenceRequest } from '../../core/model/observations';
import { DUMP_LOG_START } from '../../core/parse/command';
import { append } from '../../core/util/collections';

const TAIL_CHARACTERS = 64_000;
const TAIL_LINES = 500;
/** A must-gather asks for timestamps. */
const STAMP = /^\d{4}-\d\d-\d\dT[\d:]{8}\.\d{9}Z /;

type LogRequest = Extract<EvidenceRequest, { type: 'log' }>;

interface Tail {
  path: string;
  names: readonly string[];
  isPrevious: boolean;
  text: string;
}

export class DumpLogs {
  characters = 0;
  private readonly byName = new Map<string, Tail[]>();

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
      Number(names.includes(pod.namespace ?? '')) * 4 +
      Number(names.includes(container)) * 2 +
      Number(isPrevious === previous);
    const [best] = (this.byName.get(pod.name) ?? [])
      .filter(({ names }) => isOnly || names.includes(container))
      .sort((a, b) => score(b) - score(a));
    return best?.text
      .split(/\r?\n/)
      .filter((line) => line && !/^==== (?:START|END) logs /.test(line))
      .slice(-TAIL_LINES)
      .map((line) => line.replace(STAMP, ''));
  }

  /** The files that name none of these pods. */
  pathsBeside(pods: ReadonlySet<unknown>): string[] {
    const strays = [...this.byName.values()].flat().filter(({ names }) => !names.some((name) => pods.has(name)));
    return [...new Set(strays.map(({ path }) => path))];
  }

  private keep(path: string, text: string): void {
    const [, container, namespace = '', pod = ''] = DUMP_LOG_START.exec(text) ?? [];
    if (!text.trim() || /^Request log error: /m.test(text.slice(0, 1000))) return;
    const stem = path.replace(/(?:[-_.]previous)?\.\w+$/, '');
    const names = container ? [namespace, pod, container] : stem.split(/[/_]/);
    // A copy, because a slice of a string keeps the whole in memory.
    const tail = { path, names, isPrevious: /previous\.\w+$/.test(path), text: structuredClone(tailOf(text)) };
    this.characters += tail.text.length;
    for (const name of new Set(names)) append(this.byName, name, tail);
  }
}

/** It starts with a whole line, since half of a secret would not be masked. */
function tailOf(text: string): string {
  if (text.length <= TAIL_CHARACTERS) return text;
  const start = text.indexOf('\n', text.length - TAIL_CHARACTERS);
  return start < 0 ? '' : text.slice(start + 1);
}
