// Looks, beside the wait, for a reason to stop waiting.
import { setTimeout as sleep } from 'node:timers/promises';
import { resourcePath, withQuery } from '../../cluster/collection';
import type { ApiClient } from '../../cluster/http/client';
import { isUnfinished } from '../../core/analysis/rollouts/state';
import { PODS } from '../../core/kinds/pod';
import { summarize } from '../../core/kinds/summarize';
import { messageOf } from '../../core/model/input-error';
import { requirementsOf, requirementText } from '../../core/model/label-selector';
import { slashName } from '../../core/model/ref';
import { duration } from '../../core/util/format';
import { objectOf, objectsOf, type JsonObject } from '../../core/util/json';
import type { DiagnoseResult } from '../diagnose';
import { obstaclesIn, type Obstacle } from './lasting';
import { fetchWorkload, type Target } from './targets';

const LOOK_EVERY_MS = 1000;
/** Failed probes and refused pods show only in events, so a rollout whose pods show nothing new is diagnosed too. */
const DIAGNOSE_EVERY_MS = 10_000;
/** A diagnosis lists the namespace, so the pause after a round is at least this many times the round. */
const PAUSE_PER_WORK = 2;
const MAX_PAUSE_MS = 15_000;
const STARTING = /^(?:ContainerCreating|PodInitializing)$/;

export interface Stop extends Obstacle {
  target: Target;
  diagnosis: DiagnoseResult;
}

export interface FailFastOptions {
  failAfterMs?: number;
  diagnose: (target: Target) => Promise<DiagnoseResult>;
  /** Why it goes on waiting. Each is said once. */
  onNote: (note: string) => void;
}

interface Tracked {
  /** The failures that the pods showed at the last diagnosis. */
  failures: string;
  dueAt: number;
  /** When each obstacle was first seen, with no break since. */
  seenAt: Map<string, number>;
}

export class FailFast {
  private readonly tracked = new Map<Target, Tracked>();
  private readonly notes = new Set<string>();

  constructor(
    private readonly client: ApiClient,
    private readonly options: FailFastOptions,
  ) {}

  /** Looks at all that are still `pending`, since the one that is waited for may be waiting for a later one. */
  async run(pending: ReadonlySet<Target>, signal: AbortSignal): Promise<Stop | undefined> {
    while (!signal.aborted) {
      const startedAt = performance.now();
      for (const target of pending) {
        const stop = await this.look(target).catch((error: unknown) => {
          if (!signal.aborted) this.note(`--fail-fast could not judge ${slashName(target)}: ${messageOf(error)}`);
        });
        if (signal.aborted) return undefined;
        if (stop && pending.has(target)) return stop;
      }
      const pauseMs = Math.min(MAX_PAUSE_MS, (performance.now() - startedAt) * PAUSE_PER_WORK);
      await sleep(Math.max(LOOK_EVERY_MS, pauseMs), undefined, { signal }).catch(() => {});
    }
    return undefined;
  }

  private async look(target: Target): Promise<Stop | undefined> {
    const object = await this.unfinished(target);
    if (!object) return void this.tracked.delete(target);
    const podObjects = await this.podsOf(target, object);
    const failures = failuresOf(podObjects);
    const tracked = this.tracked.get(target) ?? {
      failures: '',
      dueAt: performance.now() + Math.min(DIAGNOSE_EVERY_MS, this.options.failAfterMs ?? Infinity),
      seenAt: new Map<string, number>(),
    };
    this.tracked.set(target, tracked);
    if (failures === tracked.failures && performance.now() < tracked.dueAt) return undefined;

    Object.assign(tracked, { failures, dueAt: performance.now() + DIAGNOSE_EVERY_MS });
    const diagnosis = await this.options.diagnose(target);
    const { world, report } = diagnosis;
    const workload = world.workload(target);
    // The lists of a diagnosis are not of one instant, so it counts only if the spec was the same before and after.
    const [before, after] = [object, await this.unfinished(target)].map((each) => objectOf(each?.metadata));
    if (!workload || before?.uid !== after?.uid || before?.generation !== after?.generation) {
      tracked.failures = '';
      return undefined;
    }
    const { failAfterMs } = this.options;
    const obstacles = obstaclesIn({ world, workload, object, podObjects }, report.findings).map((each) => ({
      ...each,
      graceMs: each.graceMs && (failAfterMs ?? each.graceMs),
    }));
    const overdue = overdueAmong(obstacles, tracked, workload.template);
    if (overdue) return { ...overdue, target, diagnosis };
    for (const { finding, graceMs } of obstacles) {
      const wait = `the wait goes on${graceMs < Infinity ? ` for ${duration(graceMs / 1000)}` : ''}`;
      const text = `${slashName(target)}: ${finding.brief} [${finding.cause}]. That may yet pass, so ${wait}.`;
      this.note(text, `${finding.cause} ${target.name} ${graceMs}`);
    }
    return undefined;
  }

  private async unfinished(target: Target): Promise<JsonObject | undefined> {
    const object = await fetchWorkload(this.client, target);
    const workload = object && summarize(object);
    return workload?.type === 'workload' && isUnfinished(workload) ? object : undefined;
  }

  private async podsOf({ namespace }: Target, { spec }: JsonObject): Promise<JsonObject[]> {
    const labelSelector = requirementsOf(objectOf(objectOf(spec).selector))
      .map(requirementText)
      .join();
    return objectsOf((await this.client.json(withQuery(resourcePath(PODS, namespace), { labelSelector }))).items);
  }

  private note(text: string, key = text): void {
    if (!this.notes.has(key)) this.options.onNote(text);
    this.notes.add(key);
  }
}

/** Each template gets the whole of a grace, and so does a fault that was excused until now. */
function overdueAmong(obstacles: readonly Obstacle[], tracked: Tracked, template: string): Obstacle | undefined {
  const now = performance.now();
  const keyOf = ({ finding, graceMs }: Obstacle): string => `${finding.id} ${graceMs} ${template}`;
  const seenAt = (each: Obstacle): number => tracked.seenAt.get(keyOf(each)) ?? now;
  tracked.seenAt = new Map(obstacles.map((each) => [keyOf(each), seenAt(each)]));
  tracked.dueAt = Math.min(tracked.dueAt, ...obstacles.map((each) => seenAt(each) + each.graceMs));
  return obstacles.find((each) => now >= seenAt(each) + each.graceMs);
}

/** Changes whenever a container fails anew. */
function failuresOf(podObjects: readonly JsonObject[]): string {
  return podObjects
    .flatMap((object) => {
      const pod = summarize({ apiVersion: 'v1', kind: 'Pod', ...object });
      if (pod?.type !== 'pod') return [];
      return pod.containers.flatMap(({ name, state, restarts, ready }) => {
        const reason = state?.type === 'running' ? '' : (state?.reason ?? '');
        return ready || (restarts === 0 && (!reason || STARTING.test(reason))) ? [] : [pod.uid, name, reason, restarts];
      });
    })
    .join();
}
