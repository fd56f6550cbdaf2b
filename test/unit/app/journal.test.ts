import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MAX_ENTRIES, MAX_ENTRIES_OF_OWNER } from '../../../src/app/journal/entry-log';
import { MAX_FAULTS } from '../../../src/app/journal/fault-log';
import { JournalKeeper } from '../../../src/app/journal/journal-keeper';
import { recordedSource } from '../../../src/app/recorded-source';
import { emptyRecording } from '../../../src/app/snapshot';
import { Assessment } from '../../../src/app/views/assessment';
import { readRecording, writeRecording } from '../../../src/cluster/recording/recording-file';
import { FactStore } from '../../../src/cluster/watch/store';
import { JOURNAL_MS } from '../../../src/core/model/journal';
import { Redactor } from '../../../src/core/redact/redactor';
import {
  ago,
  crashLooping,
  deployment,
  diagnose,
  exited,
  logOf,
  NOW,
  ownedBy,
  pod,
  replicaSet,
  running,
  settled,
  stuck,
  waiting,
} from '../../harness/rules/world';

function watched() {
  const clock = { now: NOW };
  const keeper = new JournalKeeper(() => clock.now);
  const store = new FactStore(new Redactor(), (before, after) => keeper.noteChange(before, after));
  const see = (...args: Parameters<typeof diagnose>) => keeper.noteDiagnosis(diagnose(...args).diagnosis);
  see([]);
  const journal = () => keeper.current()!;
  const texts = () => journal().entries.map(({ at, text }) => `${(NOW - at) / 1000}: ${text}`);
  return { clock, store, see, journal, texts };
}

const readySince = (seconds: number, isReady = true, options: object = {}, name = 'a') =>
  pod(
    name,
    { ...running(900), ready: isReady },
    {
      ...options,
      status: { conditions: [{ type: 'Ready', status: isReady ? 'True' : 'False', lastTransitionTime: ago(seconds) }] },
    },
  );

describe('entries', () => {
  test('keeps each change of readiness and each exit once the status has forgotten it', () => {
    const { store, texts } = watched();
    for (const each of [readySince(80), readySince(60, false), readySince(60, false), readySince(40)])
      store.upsert(each);
    for (const at of [30, 30, 10]) store.upsert(pod('b', crashLooping(exited(2, { at }))));
    expect(texts()).toEqual(['80: Became Ready', '60: Stopped being Ready', '30: Container main exited with code 2']);
  });

  test('keeps nothing of a first list, or of a pod’s ordinary start', () => {
    const { store, texts } = watched();
    const list = store.relist();
    list.add([pod('a', waiting('ContainerCreating')), pod('b', crashLooping(exited(1)))]);
    list.commit();
    store.upsert(readySince(5));
    expect(texts()).toEqual([]);
  });

  test('keeps the status of a pod that is deleted, or is missing from a new list', () => {
    const { store, texts } = watched();
    const list = (...objects: any[]) => {
      const pages = store.relist();
      pages.add(objects);
      pages.commit();
    };
    list(readySince(50), pod('b', crashLooping(exited(137, { reason: 'OOMKilled' }))));
    store.remove(readySince(50));
    list();
    expect(texts()).toEqual(['50: Became Ready', '5: Container main exited with code 137 (OOMKilled)']);
  });

  test('dates scaling and a rollback', () => {
    const { store, texts } = watched();
    const reused = replicaSet(1, 0) as any;
    for (const each of [deployment(), deployment({}, { replicas: 4 }), replicaSet(1, 0)]) store.upsert(each);
    reused.metadata.annotations['deployment.kubernetes.io/revision'] = '3';
    store.upsert(reused);
    expect(texts()).toEqual(['0: Scaled from 1 to 4', '0: Rolled back to revision 1']);
  });

  test('is bounded for each controller, in all and in age, and says how far back it is whole', () => {
    const { store, clock, journal } = watched();
    for (let turn = 0; turn < 500; turn++) store.upsert(readySince(-turn, turn % 2 === 0));
    expect(journal().entries).toHaveLength(MAX_ENTRIES_OF_OWNER);
    for (let index = 0; index < MAX_ENTRIES; index++) {
      const one = readySince(-600, true, { meta: ownedBy('Job', `j${index}`) }, `p${index}`);
      store.upsert(one);
      store.remove(one);
    }
    expect([journal().entries.length, journal().since]).toEqual([MAX_ENTRIES, NOW + 498_000]);
    clock.now += JOURNAL_MS + 601_000;
    expect([journal().entries, journal().since]).toEqual([[], clock.now - JOURNAL_MS]);
  });
});

describe('faults', () => {
  const crashing = [...stuck(), pod('a', crashLooping(exited(1)))];
  const well = [...settled(), pod('b', running())];
  const portInUse = { answers: [logOf('a', 'listen tcp :8080: bind: address already in use')] };

  test('keeps a root cause that has ended, under its last name and with its log line', () => {
    const { see, clock, journal } = watched();
    see(crashing);
    see(crashing, portInUse);
    expect(journal().faults).toEqual([]);
    clock.now += 30_000;
    see(well);
    expect(journal().faults).toMatchObject([{ cause: 'container.port-in-use', until: NOW + 30_000 }]);
    expect(journal().faults[0]?.evidence[0]?.text).toContain('address already in use');
  });

  test('is the same in a recording that is saved and opened again', async () => {
    const { store, see, clock, journal } = watched();
    for (const each of [readySince(80), readySince(60, false)]) store.upsert(each);
    see(crashing, portInUse);
    clock.now += 30_000;
    see(well);
    const kept = journal();
    expect([kept.entries.length > 0, kept.faults.length]).toEqual([true, 1]);
    const folder = mkdtempSync(join(tmpdir(), 'watchglass-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const file = join(folder, 'saved.json.gz');
    await writeRecording(file, { ...emptyRecording({}), savedAt: ago(-30), journal: kept });
    const { world } = new Assessment(recordedSource(await readRecording(file), 'ctx'));
    expect(world.observations.journal).toEqual(kept);
  });

  test('takes a fault that is back within a minute for the same one', () => {
    const { see, journal } = watched();
    for (const objects of [crashing, well, crashing]) see(objects);
    expect(journal().faults).toEqual([]);
    see(well);
    expect(journal().faults).toMatchObject([{ cause: 'container.crash', since: NOW - 120_000 }]);
  });

  test('does not call a fault ended because its pods may no longer be read', () => {
    const { see, journal } = watched();
    see(crashing);
    see(settled(), { denied: ['Pod'] });
    expect(journal().faults).toEqual([]);
  });

  test('is bounded', () => {
    const { see, journal } = watched();
    const lone = { meta: { ownerReferences: [] } };
    see(Array.from({ length: MAX_FAULTS + 20 }, (_, index) => pod(`p${index}`, crashLooping(exited(1)), lone)));
    see([]);
    expect(journal().faults).toHaveLength(MAX_FAULTS);
  });
});
