// A folder or an archive of objects and logs becomes a recording, so that it is diagnosed as its cluster would be.
import { readRecording } from '../../cluster/recording/recording-file';
import type { Recording } from '../../cluster/recording/recording-format';
import { Diagnosis } from '../../core/engine/diagnose';
import { sourceOf, topicKey } from '../../core/evidence/sources';
import { KINDS } from '../../core/kinds/index';
import { InputError, messageOf } from '../../core/model/input-error';
import type { Coverage } from '../../core/model/observations';
import { World } from '../../core/world/world';
import { observationsOf, redactRecording } from '../recorded';
import { emptyRecording } from '../snapshot';
import { textOf } from '../text/file-text';
import { DumpTooLarge, filesOf, isDump } from './files';
import { gapsOf, type Omission } from './gaps';
import { DumpLogs } from './logs';
import { DumpObjects } from './objects';

const OBJECTS = /\.(?:json|ya?ml)$/i;
const LOGS = /\.(?:log|txt|out)$/i;
/** Large, and of no use to any rule. `._` files and `.DS_Store` are macOS's. */
const PASSED_OVER = /(?:^|\/)(?:custom-?resource-?definitions|\.DS_Store|\._[^/]*)(?:\.\w+$|\/|$)/;
/** Of objects and the ends of logs together. */
const MAX_CHARACTERS = 500 * 2 ** 20;
const MAX_ROUNDS = 12;
const NOT_HELD = 'the dump does not hold them';

/** A recording's file, or a dump. Masked. */
export async function loadRecording(path: string): Promise<Recording> {
  const recording = (await isDump(path)) ? await readDump(path) : redactRecording(await readRecording(path));
  if (!recording) throw new InputError(`${path} holds no objects of a cluster in YAML or JSON`);
  return recording;
}

/** Masked. Undefined if it holds no objects. */
export async function readDump(dump: string, onProgress?: (doing: string) => void): Promise<Recording | undefined> {
  const objects = new DumpObjects();
  const logs = new DumpLogs();
  const omitted = new Map<string, Omission>();
  let characters = 0;
  const requireRoom = (): void => {
    if (characters + logs.characters > MAX_CHARACTERS)
      throw new DumpTooLarge(`its objects and the ends of its logs are more than ${MAX_CHARACTERS / 2 ** 20} MiB`);
  };
  try {
    for await (const { path, bytes } of filesOf(dump)) {
      if (PASSED_OVER.test(path)) continue;
      if (!OBJECTS.test(path) && !LOGS.test(path)) {
        omitted.set(path, 'other');
        continue;
      }
      onProgress?.(`reading ${path}`);
      try {
        let text = '';
        if (LOGS.test(path)) await logs.add(path, textOf(bytes, path));
        else
          for await (const chunk of textOf(bytes, path)) {
            text += chunk;
            characters += chunk.length;
            requireRoom();
          }
        const omission = text.trim() && objects.add(path, text);
        if (omission) omitted.set(path, omission);
      } catch (error) {
        if (error instanceof DumpTooLarge) throw error;
        omitted.set(path, 'damaged');
      }
      requireRoom();
    }
  } catch (error) {
    throw new InputError(`Cannot read ${dump}: ${messageOf(error)}`);
  }
  if (!objects.all.some(({ status }) => status)) return undefined;
  const namespaces = objects.namespaces();
  for (const path of logs.assign(objects.allPods, new Set(namespaces))) omitted.set(path, 'stray');
  const recording: Recording = {
    ...emptyRecording({}),
    savedAt: new Date(objects.newestAt).toISOString(),
    namespaces,
    objects: objects.all,
    coverage: coverageOf(objects),
    unread: gapsOf(omitted),
  };
  return redactRecording(withLogs(recording, logs));
}

function coverageOf(objects: DumpObjects): Coverage[] {
  const listed = objects.coverage();
  const held = new Set(objects.all.map(({ kind }) => kind));
  const lacking = KINDS.filter(({ kind }) => !listed.some((each) => each.kind === kind));
  const why = (kind: string): string => (held.has(kind) ? 'the dump may hold only some' : NOT_HELD);
  return [...listed, ...lacking.map(({ kind }): Coverage => ({ kind, state: 'failed', why: why(kind) }))];
}

/** As on a cluster, only the logs that rules ask for are read. */
function withLogs(recording: Recording, logs: DumpLogs): Recording {
  const asked = new Set<string>();
  const { facts } = observationsOf(recording);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const world = new World(observationsOf(recording, facts));
    const needs = new Diagnosis(world).needs({}).filter((need) => !asked.has(topicKey(need)));
    if (needs.length === 0) break;
    for (const need of needs) {
      asked.add(topicKey(need));
      const lines =
        need.type === 'log' && 'run' in need && logs.linesOf(need, world.pod(need.pod)?.containers.length === 1);
      if (lines) recording.answers.push({ type: 'log', pod: need.pod, container: need.container, lines });
      else recording.unanswered.push({ topic: topicKey(need), why: sourceOf(need).gap(need, 'it is not in the dump') });
    }
  }
  return recording;
}
