import { InputError } from '../../core/model/input-error';
import type { EvidenceRequest } from '../../core/model/observations';
import { NOT_BEING_READ, type LogOptions, type LogTarget, type LogView } from '../../protocol/logs';
import type { WorkerEvent } from '../../protocol/worker';
import type { Assessment } from '../views/assessment';
import { LiveLog } from './live-log';
import { RecordedLog } from './recorded-log';

/** The log documents that are open, by the id that the editor gave them. */
export class OpenLogs {
  private readonly logs = new Map<string, { log: LiveLog | RecordedLog; target: LogTarget }>();

  constructor(private readonly emit: (event: WorkerEvent) => void) {}

  open(id: string, target: LogTarget, options: LogOptions, assessment: Assessment): void {
    const access = assessment.source.logs;
    const open = this.logs.get(id);
    if (open) return open.log.refocus();
    const emit = (view: LogView): void => this.emit({ type: 'log', id, view });
    const log = access
      ? new LiveLog(target, options, assessment, access, emit)
      : new RecordedLog(target, options, assessment, emit);
    this.logs.set(id, { log, target });
    log.refocus();
  }

  get(id: string): LiveLog | RecordedLog {
    const open = this.logs.get(id);
    if (!open) throw new InputError(NOT_BEING_READ);
    return open.log;
  }

  update(assessment: Assessment): void {
    for (const { log } of this.logs.values()) if (log instanceof LiveLog) log.update(assessment);
  }

  /** A log is marked from the same findings as a panel, so it needs the same evidence. */
  needs(assessment: Assessment): EvidenceRequest[] {
    return [...this.logs.values()].flatMap(({ target }) => assessment.needs(target.object));
  }

  close(id: string): void {
    const log = this.logs.get(id)?.log;
    if (log instanceof LiveLog) log.close();
    this.logs.delete(id);
  }

  closeAll(): void {
    for (const id of this.logs.keys()) {
      this.close(id);
      this.emit({ type: 'log-stopped', id });
    }
  }
}
