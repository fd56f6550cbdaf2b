import type { CauseId } from '../core/model/cause';
import type { Health } from '../core/model/health';
import type { TextRange } from '../core/model/origin';
import type { ObjectRef } from '../core/model/ref';
import type { FaultyField, FieldChange, FileRange, LiveObject, Place } from '../core/model/workspace';

/** What a diagnosis asks of the workspace. */
export interface Faults {
  objects: LiveObject[];
  findings: { id: string; fields: FaultyField[] }[];
  fixes: { id: string; changes: FieldChange[] }[];
  /** What the open preview would change, and something else would change back. */
  previewed: ObjectRef[];
}

/** A live object that has the kind and the name of one in an open manifest. */
export interface Namesake {
  live: LiveObject;
  health: Health;
  words: string;
  problems: { cause: CauseId; isError: boolean; brief: string; summary: string; field: FaultyField }[];
}

/** Of the cluster worker. Neither sends a request. */
export interface LiveObjectCalls {
  faultsOf(findingIds: readonly string[], previewed: readonly ObjectRef[]): Faults;
  /** Their namesakes are sent as events. One without a namespace stands for any. */
  followManifests(declared: readonly ObjectRef[]): void;
}

export interface FileEdit {
  file: string;
  /** Of the text that was read, with `\n` for each line break. */
  checksum: number;
  range: TextRange;
  text: string;
  description: string;
}

export interface EditOffer {
  edits: FileEdit[];
  note?: string;
}

/** The answer to `Faults`. */
export interface Sources {
  /** By finding, for each field. Unless it `isSure`, they are candidates. */
  fields: Record<string, { isSure: boolean; places: Place[] }[]>;
  /** By fix, an offer for each candidate. */
  edits: Record<string, { isSure: boolean; comesFirst: boolean; offers: EditOffer[] }>;
  manifests: FileRange[];
}

export interface Annotations {
  checksum: number;
  lenses: { range: TextRange; object: ObjectRef; health: Health; words: string; isSure: boolean }[];
  diagnostics: { range: TextRange; object: ObjectRef; cause: CauseId; isError: boolean; summary: string }[];
}

/** Of the workspace worker. Paths have forward slashes. */
export interface WorkspaceCalls {
  /** Indexes the folders, in place of the last. Gives the number of files. */
  open(folders: readonly string[]): number;
  /** Files or folders that were made, changed or deleted. True if a YAML file was among them. */
  refresh(paths: readonly string[]): boolean;
  /** What the editor holds and has not saved. Without a text, the disk counts again. */
  setText(file: string, text: string | undefined): void;
  sourcesOf(faults: Faults): Sources;
  declaredIn(file: string): ObjectRef[];
  annotate(file: string, namesakes: readonly Namesake[]): Annotations;
  masked(text: string): string;
}

export interface PlaceView {
  id: string;
  /** `chart/values.yaml:12`. */
  where: string;
  label: string;
  /** `Helm values · differs from the cluster`. */
  note: string;
  via?: { id: string; where: string };
  commit?: string;
}

export interface EditView {
  id: string;
  lines: { where: string; description: string }[];
  note?: string;
}

/** `Sources`, as the panel draws them. */
export interface SourcesView {
  fields: Record<string, { isSure: boolean; places: PlaceView[] }[]>;
  edits: Record<string, { isSure: boolean; comesFirst: boolean; offers: EditView[] }>;
  /** The workspace declares what the preview would change. */
  hasManifest: boolean;
}
