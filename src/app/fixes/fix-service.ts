// The one way to a write: a preview, the user's yes to that very preview, and then the follow-through.
import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Writer } from '../../cluster/writer';
import { amountsOf, withAmounts } from '../../core/fixes/amounts';
import type { HelmRollback } from '../../core/model/action';
import type { Resources } from '../../core/model/facts';
import { InputError, messageOf } from '../../core/model/input-error';
import { isReadOnly } from '../../core/model/read-only';
import { fullName, type ObjectRef } from '../../core/model/ref';
import { shellLine } from '../../core/model/shell';
import { clipped, oneLine } from '../../core/util/format';
import type { FixRequest, PreviewView, RepairView, UndoRecord } from '../../protocol/fix';
import type { Assessment } from '../views/assessment';
import { fixId } from '../views/fixes';
import { planView } from '../views/preview';
import { apply, undoExtent, type Outcome } from './apply';
import { followerOf } from './followers';
import { planHelmRollback } from './helm-rollback';
import { commandsFor, offerOf, renewed, type Offer } from './offers';
import { plan, type Step } from './plan';
import { Repair } from './repair';
import { placeOf, writableIn, writerIn, type Writable } from './writable';

const MAX_REPAIRS = 50;
const MAX_REPAIRS_SHOWN = 5;
/** For the watches and the rules to catch up with a change that a write has just met. */
const CATCH_UP_MS = 1000;
const MAX_HELM_LINE = 2000;
const PAST = { patch: 'changed', create: 'created', delete: 'deleted' };

export interface DeskPorts {
  assessment(): Assessment | undefined;
  /** What the panel shows. */
  target(): ObjectRef | undefined;
  onChange(): void;
  log(line: string): void;
  /** A line for the terminal of a run of Helm. */
  terminal(line: string, place?: 'first' | 'last'): void;
  /** Has the host store an Undo, or drop it. */
  keep(id: number, record: UndoRecord | undefined): void;
}

interface Preview {
  /** As the rules made it. */
  offer: Offer;
  edits: Resources;
  steps: readonly Step[];
  isReadOnly: boolean;
  view: PreviewView;
}

interface Reached extends Writable {
  target: ObjectRef | undefined;
}

export class FixService {
  private open?: Preview;
  /** Newest first, of every context that has been open. */
  private all: Repair[] = [];
  private place?: string;
  private helmRun?: AbortController;
  /** Starts anywhere, so that a yes to one worker's preview is no yes to another's. */
  private lastId = randomInt(2 ** 40);

  constructor(private readonly ports: DeskPorts) {}

  async preview(request: FixRequest, readOnly: readonly string[]): Promise<void> {
    if (this.open?.view.state === 'applying') throw new InputError('Another change is being applied.');
    const { assessment } = writerIn(this.ports.assessment());
    await this.plan(offerOf(request, assessment, this.repairs), {}, readOnly);
  }

  async edit(previewId: number, edits: Resources, readOnly: readonly string[]): Promise<void> {
    const { open } = this;
    if (open?.view.id === previewId && open.view.state !== 'applying') await this.plan(open.offer, edits, readOnly);
  }

  async recheck(readOnly: readonly string[]): Promise<void> {
    const { open } = this;
    if (open && open.isReadOnly !== isReadOnly(open.view.context, readOnly))
      await this.edit(open.view.id, open.edits, readOnly);
  }

  async apply(previewId: number, readOnly: readonly string[]): Promise<void> {
    const { open } = this;
    if (open?.view.id !== previewId || open.view.state !== 'ready') return;
    try {
      const { assessment, writer } = writableIn(this.ports.assessment(), readOnly);
      const target = this.ports.target();
      this.show(open, { state: 'applying', notice: undefined });
      const rollback = helmRollbackOf(open.offer);
      if (rollback) return await this.runHelm(open, rollback, { assessment, writer, target });
      const outcome = await apply(writer, open.steps);
      this.log(open, outcome);
      assessment.source.forgetAnswers?.();
      if (outcome.done.length > 0) this.follow(open, outcome, { assessment, writer, target });
      await this.conclude(open, outcome, readOnly);
    } catch (error) {
      this.show(open, { state: 'refused', notice: messageOf(error) });
    }
  }

  /** A change that is being applied goes on. */
  cancel(): void {
    if (this.open?.view.state !== 'applying') this.open = undefined;
  }

  interrupt(): void {
    this.helmRun?.abort();
  }

  dismiss(id: number): void {
    this.all = this.all.filter(({ made }) => made.id !== id);
    this.ports.keep(id, undefined);
  }

  restore(records: readonly UndoRecord[]): void {
    const unknown = records.filter(({ id }) => !this.all.some(({ made }) => made.id === id));
    this.all = [...this.all, ...unknown.map((each) => Repair.restored(each))].sort((a, b) => b.made.at - a.made.at);
  }

  onSource(writer: Writer | undefined): void {
    this.place = writer && placeOf(writer);
    this.open = undefined;
  }

  update(assessment: Assessment): void {
    for (const repair of this.repairs) {
      const outcome = repair.update(assessment);
      if (outcome) this.ports.log(oneLine(`${assessment.source.label}: ${repair.made.title}: ${outcome}`));
    }
  }

  view(assessment: Assessment, target: ObjectRef): { preview?: PreviewView; repairs: RepairView[] } {
    const repairs = this.repairs.filter((repair) => repair.concerns(assessment, target));
    const { offer, view } = this.open ?? {};
    const isNeedless =
      offer?.type === 'fix' &&
      view?.state === 'ready' &&
      !assessment.diagnosis.findings.some(({ id }) => id === offer.finding.id);
    const warnings = isNeedless ? ['The fault that this fixes no longer shows.'] : [];
    return {
      preview: view && { ...view, warnings: [...warnings, ...view.warnings] },
      repairs: repairs.slice(0, MAX_REPAIRS_SHOWN).map((repair) => repair.view()),
    };
  }

  /** Those of the cluster that is open. The others wait until theirs is open again. */
  private get repairs(): Repair[] {
    return this.all.filter(({ made }) => made.place === this.place);
  }

  private async plan(offer: Offer, edits: Resources, readOnly: readonly string[], notice?: string): Promise<void> {
    const { assessment, writer } = writerIn(this.ports.assessment());
    const { context, server } = writer.place;
    const namespaces = [...new Set(offer.actions.flatMap(({ target }) => target.namespace ?? []))];
    const offered = Object.entries(amountsOf(offer));
    const view: PreviewView = {
      id: ++this.lastId,
      fixId: offer.type === 'fix' ? fixId(offer.finding, offer) : undefined,
      state: 'planning',
      title: offer.title,
      detail: offer.detail,
      context,
      server,
      namespaces,
      notice,
      amounts: Object.fromEntries(offered.map(([resource, amount]) => [resource, edits[resource] ?? amount])),
      changes: [],
      warnings: [],
      managers: [],
      commands: [],
      undo: 'none',
      runsHelm: helmRollbackOf(offer) && true,
    };
    const open: Preview = (this.open = { offer, edits, steps: [], isReadOnly: isReadOnly(context, readOnly), view });
    try {
      const edited: Offer = { ...offer, ...withAmounts(offer, edits) };
      this.show(open, { title: edited.title, commands: commandsFor(edited, writer.place) });
      writableIn(this.ports.assessment(), readOnly);
      const rollback = helmRollbackOf(offer);
      if (rollback) {
        writer.requireHelm();
        return this.show(open, { state: 'ready', changes: [await planHelmRollback(assessment.source, rollback)] });
      }
      open.steps = await plan(writer, edited.actions);
      const redact = (text: string, namespace?: string): string =>
        assessment.source.logs?.redact(text, namespace) ?? text;
      const undo = !('repair' in offer) ? undoExtent(open.steps) : 'none';
      this.show(open, { state: 'ready', undo, ...planView(open.steps, redact) });
    } catch (error) {
      this.show(open, { state: 'refused', notice: [notice, messageOf(error)].filter(Boolean).join(' ') });
    }
  }

  private async runHelm(open: Preview, rollback: HelmRollback, reached: Reached): Promise<void> {
    const { source } = reached.assessment;
    const { context, server, title, commands } = open.view;
    const [argv = []] = commands;
    await planHelmRollback(source, rollback);
    let lastLine = '';
    const onLine = (line: string): void => {
      const shown = clipped(oneLine(source.logs?.redact(line, rollback.target.namespace) ?? ''), MAX_HELM_LINE);
      lastLine = shown || lastLine;
      this.ports.terminal(shown);
    };
    this.helmRun = new AbortController();
    const running = reached.writer.helm(argv.slice(1), onLine, this.helmRun.signal);
    this.ports.terminal(shellLine(argv), 'first');
    const hasWorked = await running.catch((error: unknown) => {
      onLine(messageOf(error));
      return false;
    });
    const outcome = hasWorked ? 'Helm has finished.' : `Helm failed, and may have changed a part. ${lastLine}`.trim();
    this.ports.terminal(hasWorked ? outcome : 'Helm failed.', 'last');
    this.ports.log(oneLine(`${context} (${server}): ${title}: ran ${shellLine(argv)}. ${outcome}`));
    source.forgetAnswers?.();
    if (!hasWorked) return this.show(open, { state: 'refused', notice: outcome, changes: [] });
    this.follow(open, { done: [] }, reached);
    if (this.open === open) this.open = undefined;
    this.ports.onChange();
  }

  private async conclude(open: Preview, { done, stopped }: Outcome, readOnly: readonly string[]): Promise<void> {
    if (stopped?.type === 'stale' && done.length === 0) await sleep(CATCH_UP_MS);
    if (this.open !== open) return this.ports.onChange();
    if (stopped?.type === 'unknown') {
      const notice = `It is not known whether ${done.length > 0 ? 'all of ' : ''}this was applied. Look before you try again. ${stopped.why}`;
      return this.show(open, { state: 'refused', notice });
    }
    if (!stopped || (done.length > 0 && open.offer.type === 'fix')) {
      this.open = undefined;
      return this.ports.onChange();
    }
    const extent = done.length > 0 ? 'Only part of it was applied.' : 'Nothing was applied.';
    const isStale = stopped.type === 'stale' && done.length === 0;
    const offer = isStale ? renewed(open.offer, writerIn(this.ports.assessment()).assessment) : undefined;
    if (offer) return this.plan(offer, open.edits, readOnly, `${stopped.why} ${extent} It was planned again.`);
    const notice = `${stopped.why} ${extent}${isStale ? ' This is no longer on offer.' : ''}`;
    return this.show(open, { state: 'refused', notice, changes: [] });
  }

  private follow({ offer, view }: Preview, { done, stopped }: Outcome, { assessment, writer, target }: Reached): void {
    if (offer.type === 'undo' && !stopped) {
      offer.repair.undone();
      this.ports.keep(offer.repair.made.id, undefined);
    }
    if ('repair' in offer) return;
    const { id, title } = view;
    const { subjects, ...follower } = followerOf(offer, done, assessment, writer.now());
    const extent = stopped?.type === 'unknown' ? 'A later step may not have been' : 'Only part of it was';
    const shortfall = stopped && `${extent} applied: ${stopped.why}`;
    const place = placeOf(writer);
    const repair = new Repair({ id, title, place, at: Date.now(), subjects, target, done, shortfall }, follower);
    for (const earlier of this.all) if (earlier.made.place === place) earlier.giveWayTo(repair);
    this.all = [repair, ...this.all].slice(0, MAX_REPAIRS);
    this.ports.keep(id, repair.record);
  }

  private log({ view }: Preview, { done, stopped }: Outcome): void {
    const parts = [
      ...done.map(({ write }) => `${PAST[write.verb]} ${fullName(write.ref)}`),
      ...(stopped ? [`${stopped.type === 'unknown' ? 'outcome not known' : 'stopped'}: ${stopped.why}`] : []),
    ];
    const commands = view.commands.map((argv) => shellLine(argv)).join('; ');
    const line = `${view.context} (${view.server}): ${view.title}: ${parts.join(', ')}`;
    this.ports.log(oneLine(commands && !stopped ? `${line}. The same as: ${commands}` : line));
  }

  private show(open: Preview, change: Partial<PreviewView>): void {
    open.view = { ...open.view, ...change };
    this.ports.onChange();
  }
}

function helmRollbackOf({ actions }: Offer): HelmRollback | undefined {
  return actions.find((action) => action.type === 'helmRollback');
}
