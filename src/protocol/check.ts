import type { Finding } from '../core/model/finding';

export interface CheckRequest {
  /** Files and folders, or the name of an untitled document. */
  paths: readonly string[];
  /** What the editor has of them and has not saved, by path. */
  unsaved: Readonly<Record<string, string>>;
  /** Helm and kubectl may be run on them. */
  isTrusted: boolean;
}

export interface CheckView {
  verdict: string;
  /** The first evidence of each is at the field at fault, unless the cluster could not be reached. */
  findings: readonly Finding[];
  gaps: readonly string[];
  /** The whole report. */
  text: string;
}

export interface CheckCalls {
  check(request: CheckRequest, readOnly: readonly string[]): Promise<CheckView>;
}
