import { setTimeout as sleep } from 'node:timers/promises';
import { writeRecording } from '../../cluster/recording/recording-file';
import { topicKey } from '../../core/evidence/sources';
import { InputError } from '../../core/model/input-error';
import type { ObjectRef } from '../../core/model/ref';
import type { ReportSubject, Saved, SaveRequest } from '../../protocol/share';
import type { WorkerEvent } from '../../protocol/worker';
import type { Assessment } from '../views/assessment';
import { markdownOf } from './markdown';

/** A report that is asked for before its logs are in would name a poorer cause. */
const WAIT_FOR_ANSWERS_MS = 5000;
const LOOK_EVERY_MS = 150;

/** Reports and recordings of what the editor has open. */
export class Sharing {
  private readonly saves = new Map<string, AbortController>();

  constructor(
    private readonly loaded: () => Promise<Assessment>,
    private readonly emit: (event: WorkerEvent) => void,
  ) {}

  async markdown(subject: ReportSubject): Promise<string> {
    return markdownOf(await (subject.type === 'object' ? this.answered(subject.target) : this.loaded()), subject);
  }

  /** Undefined if it was cancelled, and then nothing was written. */
  async save({ id, file, target, isOfProbe }: SaveRequest): Promise<Saved | undefined> {
    const stop = new AbortController();
    const { signal } = stop;
    const onProgress = (doing: string): void => this.emit({ type: 'saving', id, doing });
    this.saves.set(id, stop);
    try {
      const { source } = await this.loaded();
      if (!source.record) throw new InputError('This is a recording already: share its file.');
      const recording = await source.record({ target, isOfProbe, signal, onProgress });
      onProgress('writing the file');
      await writeRecording(file, recording, signal);
      const { objects, answers, streams, probes, clientErrors } = recording;
      return {
        objects: objects.length,
        logs: answers.filter(({ type }) => type === 'log').length,
        streams: streams.length + probes.flatMap((probe) => probe.streams).length,
        failure: clientErrors[0]?.text,
      };
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    } finally {
      this.saves.delete(id);
    }
  }

  cancel(id: string): void {
    this.saves.get(id)?.abort();
  }

  private async answered(target: ObjectRef): Promise<Assessment> {
    for (let waitedMs = 0; ; waitedMs += LOOK_EVERY_MS) {
      const assessment = await this.loaded();
      const { answers, unanswered } = assessment.world.observations;
      const settled = new Set([...answers.map(topicKey), ...unanswered.map(({ topic }) => topic)]);
      const needs = assessment.needs(target);
      const isWaiting = assessment.contact.state === 'live' && needs.some((need) => !settled.has(topicKey(need)));
      if (!isWaiting || waitedMs >= WAIT_FOR_ANSWERS_MS) return assessment;
      assessment.source.want(needs);
      await sleep(LOOK_EVERY_MS);
    }
  }
}
