import * as vscode from 'vscode';
import type { ObjectRef } from '../../core/model/ref';
import type { FileRange, Place } from '../../core/model/workspace';
import { checksumOf } from '../../core/util/checksum';
import { oneLine } from '../../core/util/format';
import type { DiagnosisView, FromWebview } from '../../protocol/panel';
import type { EditOffer, EditView, Faults, FileEdit, PlaceView, Sources, SourcesView } from '../../protocol/workspace';
import { pickOne } from '../ask';
import type { Session } from '../engine/session';
import type { SourceFinder } from '../panel/source-finder';
import { inertLabel } from '../plain-text';
import { coalesced } from './coalesced';
import { Commits } from './commits';
import { applyFileEdits } from './file-edits';
import { rangeOf, whereIs } from './files';
import type { IndexClient } from './index-client';

const ROLES: Record<Place['role'], string> = {
  manifest: '',
  base: 'Kustomize resource',
  patch: 'Kustomize patch',
  kustomization: 'Kustomization',
  values: 'Helm values',
  template: 'Helm template',
};
const AGREEMENTS: Record<Place['agreement'], string> = {
  same: '',
  differs: 'differs from the cluster',
  unknown: 'value not confirmed',
};

/** Keeps the panel's places and edits current, as the cluster, the files and Git change. */
export class PanelSources implements SourceFinder, vscode.Disposable {
  private shown?: { session: Session; findingIds: string[]; previewed: ObjectRef[] };
  private faults?: Faults;
  private sources?: Sources;
  private commitsById = new Map<string, string | undefined>();
  private readonly commits: Commits;
  private readonly listener: vscode.Disposable;
  private readonly ask: () => void;
  private readonly locate: () => void;
  private readonly blame: () => void;

  constructor(
    private readonly index: IndexClient,
    log: vscode.LogOutputChannel,
    private readonly redraw: () => void,
  ) {
    const warn = (error: unknown): void => log.warn('The source of a finding could not be looked for', error);
    this.ask = coalesced(() => this.readFaults(), warn);
    this.locate = coalesced(() => this.readSources(), warn);
    this.blame = coalesced(() => this.readCommits(), warn);
    this.commits = new Commits(index, this.blame);
    this.listener = index.onDidChange(this.locate);
  }

  get view(): SourcesView | undefined {
    if (!this.sources) return undefined;
    const { fields, edits, manifests } = this.sources;
    const editView = ({ edits: lines, note }: EditOffer): EditView => ({
      id: idOf(lines),
      lines: lines.map((edit) => ({ where: whereIs(edit), description: oneLine(edit.description) })),
      note,
    });
    return {
      fields: mapped(fields, (all) =>
        all.map((each) => ({ ...each, places: each.places.map((place) => this.placeView(place)) })),
      ),
      edits: mapped(edits, (each) => ({ ...each, offers: each.offers.map(editView) })),
      hasManifest: manifests.length > 0,
    };
  }

  accept(session: Session, { chains, preview }: DiagnosisView): void {
    const findingIds = chains.flat().flatMap(({ id, hasEnded }) => (hasEnded ? [] : id));
    const previewed = preview?.managers.map(({ object }) => object) ?? [];
    if (this.index.folders.length === 0 || findingIds.length + previewed.length === 0) return this.clear();
    this.shown = { session, findingIds, previewed };
    this.ask();
  }

  clear(): void {
    this.shown = this.faults = this.sources = undefined;
  }

  async onMessage(message: FromWebview, viewColumn: vscode.ViewColumn): Promise<void> {
    const open = async (place: FileRange | undefined): Promise<unknown> =>
      place &&
      vscode.window.showTextDocument(vscode.Uri.file(place.file), { selection: rangeOf(place.range), viewColumn });
    if (message.type === 'openSource') {
      const places = this.places().flatMap((place) => [place, ...(place.via ? [place.via] : [])]);
      await open(places.find((place) => placeId(place) === message.id));
    } else if (message.type === 'editSource') {
      const offers = Object.values(this.sources?.edits ?? {}).flatMap((each) => each.offers);
      const offer = offers.find(({ edits }) => idOf(edits) === message.id);
      if (!offer) throw new Error('That edit is no longer on offer. Nothing was edited.');
      await applyFileEdits(offer.edits, viewColumn);
    } else if (message.type === 'openManifest') {
      const items = (this.sources?.manifests ?? []).map((place) => ({ place, label: inertLabel(whereIs(place)) }));
      await open((items.length > 1 ? await pickOne(items, { title: 'Open Manifest' }) : items[0])?.place);
    }
  }

  dispose(): void {
    this.clear();
    this.commits.dispose();
    this.listener.dispose();
  }

  private async readFaults(): Promise<void> {
    const { session, findingIds = [], previewed = [] } = this.shown ?? {};
    // A call would open a context that has been closed.
    if (!session?.isWatching && !session?.showsRecording) return;
    const faults = await session.call('faultsOf', findingIds, previewed);
    if (session !== this.shown?.session || JSON.stringify(faults) === JSON.stringify(this.faults)) return;
    this.faults = faults;
    this.locate();
  }

  private async readSources(): Promise<void> {
    const { faults } = this;
    if (!faults) return;
    const sources = faults.objects.length > 0 ? await this.index.call('sourcesOf', faults) : undefined;
    if (faults !== this.faults) return;
    this.sources = sources;
    this.redraw();
    this.blame();
  }

  private async readCommits(): Promise<void> {
    const places = this.places();
    if (places.length === 0) return;
    const commits = await this.commits.describe(places);
    this.commitsById = new Map(places.map((place, at) => [placeId(place), commits[at]]));
    this.redraw();
  }

  private places(): Place[] {
    return Object.values(this.sources?.fields ?? {}).flatMap((fields) => fields.flatMap(({ places }) => places));
  }

  private placeView(place: Place): PlaceView {
    const { label, role, agreement, via } = place;
    const id = placeId(place);
    return {
      id,
      where: whereIs(place),
      label: oneLine(label),
      note: [ROLES[role], AGREEMENTS[agreement]].filter(Boolean).join(' · '),
      via: via && { id: placeId(via), where: whereIs(via) },
      commit: this.commitsById.get(id),
    };
  }
}

/** By content, so that a click on an earlier drawing cannot act on something else. */
function idOf(value: readonly FileEdit[] | FileRange): string {
  return checksumOf(JSON.stringify(value)).toString(36);
}

function placeId({ file, range }: FileRange): string {
  return idOf({ file, range });
}

function mapped<From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
