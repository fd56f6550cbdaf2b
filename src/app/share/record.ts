import type { ApiClient } from '../../cluster/http/client';
import type { Recording } from '../../cluster/recording/recording-format';
import type { Observations } from '../../core/model/observations';
import { isCluster, type ObjectRef } from '../../core/model/ref';
import type { StreamRecord } from '../../core/model/stream';
import type { Journal } from '../../core/model/journal';
import type { Redactor } from '../../core/redact/redactor';
import type { Scope } from '../../core/world/scope';
import { takeSnapshot } from '../snapshot';
import type { RecordOrder } from '../source';

/** What a watched cluster has that a fresh reading of it would lack. */
interface Watched extends Pick<Observations, 'streams' | 'probes' | 'answers' | 'journal'> {
  namespaces: readonly string[];
  /** It knows the secrets of pods that are gone, and whose events are not. */
  redactor: Redactor;
}

/** The watches keep only summaries, so the objects are read again, on connections that a cancel can cut. */
export async function record(
  watching: ApiClient,
  { namespaces, redactor, streams, probes, answers, journal }: Watched,
  { target, signal, onProgress }: RecordOrder,
): Promise<Recording> {
  const client = watching.sibling();
  try {
    const { recording } = await takeSnapshot(client, scopeFor(target, namespaces), {
      isForSaving: true,
      namespaces,
      redactor,
      probes: probes.filter(({ state }) => state !== 'running'),
      logs: answers.filter((answer) => answer.type === 'log'),
      signal,
      onProgress,
    });
    const { namespace } = recording.scope;
    const pastLogs = answers
      .filter((each) => each.type === 'log')
      .filter(({ isPast, pod }) => isPast && (!namespace || pod.namespace === namespace));
    return {
      ...recording,
      answers: [...recording.answers, ...pastLogs],
      streams: streams.map(stopped),
      journal: journal && within(journal, recording.scope),
    };
  } finally {
    client.disconnect();
  }
}

function scopeFor(target: ObjectRef, watched: readonly string[]): Scope {
  const only = watched.length === 1 ? watched[0] : undefined;
  if (isCluster(target)) return { namespace: only };
  if (target.kind === 'Namespace') return { namespace: target.name };
  return { namespace: target.namespace ?? only, target };
}

/** A recording of one namespace must not tell of the others. */
function within({ since, entries, faults }: Journal, { namespace }: Scope): Journal {
  const isKept = ({ subject }: { subject: ObjectRef | null }): boolean =>
    !namespace || (subject?.namespace ?? namespace) === namespace;
  return { since, entries: entries.filter(isKept), faults: faults.filter(isKept) };
}

/** A stream that is still open would seem to go on for as long as the file is kept. */
function stopped(stream: StreamRecord): StreamRecord {
  const ending = stream.ending ?? { how: 'cancelled', atMs: Math.max(0, Date.now() - stream.startedAt) };
  return { ...stream, marks: [...stream.marks], ending };
}
