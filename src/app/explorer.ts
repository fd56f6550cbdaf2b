import { LoginHost } from '../cluster/auth/host';
import { listContexts, NoClusterError } from '../cluster/auth/kubeconfig';
import { historyRequests } from '../core/analysis/timeline/requests';
import type { Resources } from '../core/model/facts';
import { isOfStreams, isProblem } from '../core/model/finding';
import { InputError } from '../core/model/input-error';
import type { Origin } from '../core/model/origin';
import { CLUSTER, sameRef, type ObjectRef } from '../core/model/ref';
import type { ProbeRecord } from '../core/model/stream';
import { pastScopeOf, scopeOf } from '../core/world/scope';
import type { FixRequest, FixView, UndoRecord } from '../protocol/fix';
import { DEFAULT_LOG_OPTIONS, type LogOptions, type LogTarget } from '../protocol/logs';
import type { ReportSubject, Saved, SaveRequest } from '../protocol/share';
import {
  ROOT_ID,
  STREAMS_ID,
  type NamespaceList,
  type RolloutChoice,
  type Row,
  type TreeFilter,
} from '../protocol/tree';
import type {
  ContextChoice,
  DocumentView,
  ExplorerCalls,
  RevisionDiff,
  SourceSpec,
  WorkerEvent,
} from '../protocol/worker';
import { Checks } from './check/checks';
import { FixService } from './fixes/fix-service';
import { LiveSource } from './live-source';
import { FollowedContext } from './login/followed-context';
import { OpenLogs } from './logs/open-logs';
import { Pacer } from './pacer';
import { PodActions } from './pods/pod-actions';
import { Publisher } from './publisher';
import { openRecording } from './recorded-source';
import { Sharing } from './share/sharing';
import type { Source } from './source';
import { HeldProbes } from './stream-probe/held-probes';
import { Assessment } from './views/assessment';
import { revisionDiff } from './views/changes';
import { documentOf } from './views/document';
import { fixViews } from './views/fixes';
import { rolloutChoices, summaryOf, widerChoices } from './views/overview';
import { diagnosisView } from './views/panel';
import { streamRows } from './views/streams';
import { timingView } from './views/timing';
import { TreeView } from './views/tree';
import { unopenedView, type UnopenedView } from './views/unopened';
import { LiveObjects } from './workspace/live-objects';

/** How old the list of an unwatched custom kind may be, while a namespace or the cluster is being diagnosed. */
const SURVEY_MS = { onOpen: 10_000, whileOpen: 120_000 };

/** What the editor looks at: one source, and the views of it that are on screen. */
export class Explorer implements ExplorerCalls {
  readonly checks = new Checks(() => this.loaded());
  readonly pods = new PodActions({ loaded: () => this.loaded(), emit: (event) => this.emit(event) });
  private assessment?: Assessment;
  /** Why there is no source. */
  private unopened?: UnopenedView;
  private filter: TreeFilter = { text: '', problemsOnly: false };
  private target?: ObjectRef;
  private withPast = false;
  private streams?: { route?: string };
  private opens = 0;
  private waiting: (() => void)[] = [];
  private readonly publisher = new Publisher(
    (parentId) => this.rowsOf(parentId),
    (event) => this.emit(event),
  );
  readonly liveObjects = new LiveObjects(() => this.assessment, this.publisher);
  private readonly logs = new OpenLogs((event) => this.emit(event));
  private readonly probes = new HeldProbes();
  private readonly sharing = new Sharing(
    () => this.loaded(),
    (event) => this.emit(event),
  );
  private readonly desk = new FixService({
    assessment: () => this.assessment,
    target: () => this.target,
    onChange: () => this.publish(),
    log: (line) => this.emit({ type: 'changed', line }),
    terminal: (line, place) => this.emit({ type: 'helm', line, place }),
    keep: (id, record) => this.emit({ type: 'undo', id, record }),
  });
  private spec?: SourceSpec;
  private readonly followed: FollowedContext;
  private readonly pacer = new Pacer({
    source: () => this.assessment?.source,
    assess: (source) => this.reassess(source),
    tick: () => this.publisher.sendRows([STREAMS_ID]),
    isTimed: () => this.target !== undefined || this.streams !== undefined,
    isCalm: () => this.assessment?.isCalm() ?? true,
  });

  constructor(
    private readonly emit: (event: WorkerEvent) => void,
    private readonly logins = new LoginHost(),
  ) {
    this.followed = new FollowedContext(logins, {
      onLogin: (endpoint) => this.assessment?.source.useLogin?.(endpoint),
      onMove: (text) => {
        this.target = undefined;
        this.desk.onSource(undefined);
        this.pods.onSource(undefined);
        this.emit({ type: 'kubeconfig', text, hasMoved: true });
      },
      onTrouble: (text) => this.emit({ type: 'kubeconfig', text, hasMoved: false }),
      reopen: () => void (this.spec && this.open(this.spec)),
    });
  }

  async open(spec: SourceSpec): Promise<void> {
    const turn = ++this.opens;
    const source = spec.type === 'recording' ? await openRecording(spec.file, spec.label) : this.connect(spec);
    if (turn !== this.opens) return source?.close();
    this.spec = spec;
    if (spec.type === 'recording') this.followed.stop();
    this.logs.closeAll();
    this.assessment?.source.close();
    this.assessment = source && new Assessment(source);
    this.desk.onSource(source?.writer);
    this.pods.onSource(source?.writer);
    this.publisher.forgetView('summary');
    this.pacer.restart();
    this.publish();
  }

  close(): void {
    this.followed.stop();
    this.pacer.stop();
    this.logs.closeAll();
    this.assessment?.source.close();
    this.desk.cancel();
    this.pods.onSource(undefined);
    this.opens++;
    this.assessment = this.unopened = this.target = this.streams = undefined;
    this.liveObjects.followManifests([]);
    this.publisher.forgetAll();
    this.publish();
  }

  rows(parentId: string): Row[] {
    return this.publisher.subscribe(parentId);
  }

  setFilter(filter: TreeFilter): void {
    this.filter = filter;
    this.publish();
  }

  follow(target: ObjectRef | undefined, withPast = false): void {
    if (!sameRef(target, this.target)) this.desk.cancel();
    this.target = target;
    this.withPast = withPast;
    this.publisher.forgetView('diagnosis');
    if (target?.namespace) this.assessment?.source.checkDelivery(target.namespace);
    this.survey(SURVEY_MS.onOpen);
    this.publish();
  }

  followStreams(subject: { route?: string } | undefined): void {
    this.streams = subject;
    this.publisher.forgetView('timing');
    this.publish();
  }

  async rollouts(andTheRest?: boolean): Promise<RolloutChoice[]> {
    const assessment = await this.loaded();
    const choices = rolloutChoices(assessment).filter(({ object }) => andTheRest || assessment.runsPods(object));
    const [fault] = assessment.accessFaults;
    if (fault && choices.length === 0) throw new InputError(fault.summary);
    const isLost = assessment.contact.state === 'lost';
    return [
      ...choices.map((choice): RolloutChoice => (isLost ? { ...choice, health: 'unknown' } : choice)),
      ...(andTheRest ? widerChoices(assessment) : []),
    ];
  }

  async namespaces(): Promise<NamespaceList> {
    const { world, topLevel } = await this.loaded();
    const listed = world.observations.facts.flatMap(({ type, ref }) => (type === 'namespace' ? [ref.name] : []));
    const names = [...new Set([...listed, ...topLevel.keys()])].filter(Boolean).sort();
    return { names, isComplete: world.covers('Namespace') };
  }

  /** None if there is no kubeconfig, which is no fault of the user's. */
  contexts(kubeconfig: string | undefined): ContextChoice[] {
    try {
      return listContexts(kubeconfig, this.logins);
    } catch (error) {
      if (error instanceof NoClusterError) return [];
      throw error;
    }
  }

  async document(origin: Origin): Promise<DocumentView> {
    return documentOf(await this.loaded(), origin);
  }

  async revisionDiff(workload: ObjectRef): Promise<RevisionDiff> {
    return revisionDiff((await this.loaded()).world, workload);
  }

  sourceName(): string {
    if (!this.assessment) throw new InputError(this.unopened?.summary.detail ?? 'Nothing is open');
    return this.assessment.source.label;
  }

  async openLog(id: string, target: LogTarget, options = DEFAULT_LOG_OPTIONS): Promise<void> {
    const turn = this.opens;
    const assessment = await this.loaded();
    if (turn !== this.opens) return this.emit({ type: 'log-stopped', id });
    this.logs.open(id, target, options, assessment);
    this.publish();
  }

  setLogOptions(id: string, options: LogOptions): void {
    this.logs.get(id).setOptions(options);
  }

  logToSave(id: string): string {
    return this.logs.get(id).savedText();
  }

  closeLog(id: string): void {
    this.logs.close(id);
  }

  keepProbes(probes: readonly ProbeRecord[]): void {
    this.probes.keep(probes);
    this.pacer.invalidate();
  }

  markdown(subject: ReportSubject): Promise<string> {
    return this.sharing.markdown(subject);
  }

  saveRecording(request: SaveRequest): Promise<Saved | undefined> {
    return this.sharing.save(request);
  }

  cancelSave(id: string): void {
    this.sharing.cancel(id);
  }

  savedTarget(): ObjectRef | undefined {
    return this.assessment?.source.savedTarget;
  }

  async fixesOf(target: ObjectRef): Promise<FixView[]> {
    const assessment = await this.loaded();
    const root =
      assessment.of(target).root ??
      assessment.report(target).findings.find((finding) => isProblem(finding) && !isOfStreams(finding));
    return root ? fixViews(root, assessment.contact.state === 'live') : [];
  }

  async previewFix(request: FixRequest, readOnly: readonly string[]): Promise<void> {
    // A kept Undo shows before the first lists are in.
    await this.loaded();
    return this.desk.preview(request, readOnly);
  }

  editFix(previewId: number, amounts: Resources, readOnly: readonly string[]): Promise<void> {
    return this.desk.edit(previewId, amounts, readOnly);
  }

  applyFix(previewId: number, readOnly: readonly string[]): Promise<void> {
    return this.desk.apply(previewId, readOnly);
  }

  recheckFix(readOnly: readonly string[]): Promise<void> {
    return this.desk.recheck(readOnly);
  }

  restoreUndos(records: readonly UndoRecord[]): void {
    this.desk.restore(records);
    this.publish();
  }

  cancelFix(): void {
    this.desk.cancel();
    this.publish();
  }

  interruptFix(): void {
    this.desk.interrupt();
  }

  dismissRepair(id: number): void {
    this.desk.dismiss(id);
    this.publish();
  }

  private connect(spec: Extract<SourceSpec, { type: 'cluster' }>): Source | undefined {
    try {
      return new LiveSource(this.followed.resolve(spec), spec.namespaces, () => this.pacer.schedule(), this.probes);
    } catch (error) {
      this.unopened = unopenedView(error);
      return undefined;
    }
  }

  private async loaded(): Promise<Assessment> {
    while (this.assessment?.contact.state === 'loading')
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    if (!this.assessment) throw new InputError(this.unopened?.summary.detail ?? 'Nothing is open');
    return this.assessment;
  }

  private reassess(source: Source): void {
    this.assessment = new Assessment(source);
    source.noteDiagnosis?.(this.assessment.diagnosis);
    this.logs.update(this.assessment);
    this.desk.update(this.assessment);
    this.publish();
  }

  private publish(): void {
    this.publisher.sendRows([ROOT_ID, STREAMS_ID]);
    for (const resolve of this.waiting.splice(0)) resolve();
    const { assessment, target, unopened } = this;
    if (!assessment) {
      if (unopened) this.publisher.sendView({ type: 'summary', summary: unopened.summary });
      return;
    }
    this.publisher.sendView({ type: 'summary', summary: summaryOf(assessment) });
    this.liveObjects.publish();
    if (target) {
      const view = { ...diagnosisView(assessment, target, this.withPast), ...this.desk.view(assessment, target) };
      this.publisher.sendView({ type: 'diagnosis', view });
      this.survey(SURVEY_MS.whileOpen);
    }
    const { diagnosis, source } = assessment;
    if (this.streams) {
      const route = this.streams.route ?? diagnosis.world.observations.context ?? '';
      const { state } = assessment.contact;
      const view = timingView(diagnosis, [route], state !== 'recorded', state === 'live');
      this.publisher.sendView({ type: 'timing', view });
    }
    if (assessment.contact.state === 'live')
      source.want([
        ...(target ? assessment.needs(target) : []),
        ...(target && this.withPast ? historyRequests(diagnosis.world, pastScopeOf(target)) : []),
        ...this.logs.needs(assessment),
        ...assessment.needs(CLUSTER),
      ]);
  }

  private survey(maxAgeMs: number): void {
    if (this.target && !scopeOf(this.target).target) this.assessment?.source.surveyCustomKinds?.(maxAgeMs);
  }

  private rowsOf(parentId: string): Row[] {
    if (this.assessment && parentId === STREAMS_ID) return streamRows(this.assessment);
    if (this.assessment) return new TreeView(this.assessment, this.filter).children(parentId);
    return parentId === ROOT_ID ? (this.unopened?.rows ?? []) : [];
  }
}
