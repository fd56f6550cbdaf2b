import type { ObjectRef } from '../core/model/ref';

/** What a shared report is about: an object, a namespace or the cluster; or the watch streams of a route. */
export type ReportSubject =
  { type: 'object'; target: ObjectRef; withPast?: boolean } | { type: 'streams'; route?: string };

export interface SaveRequest {
  /** For its progress events, and to cancel it. */
  id: string;
  file: string;
  target: ObjectRef;
  /** Keep the last probe even if it is too old to count in the sidebar. */
  isOfProbe?: boolean;
}

export interface Saved {
  objects: number;
  logs: number;
  streams: number;
  /** Why the cluster could not be read, if it could not. */
  failure?: string;
}
