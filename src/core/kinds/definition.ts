import type { Facts, WorkloadFacts } from '../model/facts';
import type { KindInfo } from '../model/kinds';
import type { AnyObject } from '../model/wire';
import type { JsonObject } from '../util/json';
import type { Identity } from './shared/metadata';
import { Description } from './text/description';

export type Cells = Partial<Record<string, string>>;

/** The columns of `kubectl get`, and the fields that they show. */
export interface TableShape {
  /** Columns that together tell it from every kind after it in the index. With none, the command or the row has to name the kind. */
  columns: readonly string[];
  /** The whole header, where add-ons' kinds and custom columns have those too. */
  header?: RegExp;
  /** False for a row whose values are not those that kubectl prints in these columns. */
  fits?(cells: Cells): boolean;
  /** For rows that are unmistakable without their header: its groups are the columns. */
  bareRow?: RegExp;
  fields(cells: Cells): JsonObject;
}

/** What `kubectl describe` shows, and how to tell the kind where no command names it. */
export interface DescriptionShape {
  /** A key that no other kind of the same or a lower priority has. */
  tells: RegExp;
  /** 0 by default. Negative for a kind whose keys turn up in other kinds' descriptions. */
  priority?: number;
  fields(description: Description): JsonObject;
}

/** All that Watchglass knows of one kind. Its shapes turn text into the API's fields, which `summarize` then reads. */
export interface KindDefinition<Summary extends Facts = Facts> extends KindInfo {
  /**
   * `watched`: always listed and watched. `add-on`: watched where the cluster serves it. `on-demand`: listed when a
   * rule asks. `text`: never requested.
   */
  load: 'watched' | 'add-on' | 'on-demand' | 'text';
  /** The add-on that must be served for this one to be watched. */
  follows?: string;
  /** Reduces an object to what rules read, its relations included. Undefined for one that nothing reads. */
  summarize(raw: JsonObject, identity: Identity, kindOf: KindOf): Summary | undefined;
  /** Makes the checks of `kubectl rollout status` in its order, so that the two always agree. */
  rolloutState?(workload: WorkloadFacts): RolloutState;
  /** The titles of its columns that have a space in them. */
  spacedTitles?: readonly string[];
  /** For a kind whose rows are read by the conventions: sets of titles that tell it where no command names it. */
  tellingTitles?: readonly (readonly string[])[];
  tables?: readonly TableShape[];
  description?: DescriptionShape;
}

/** The kind that a reference names, with its group if it only shares its name with a defined kind. */
export type KindOf = (reference: AnyObject) => string | undefined;

export type RolloutState =
  | { type: 'unobserved' }
  | { type: 'updating'; updated: number; of: number }
  | { type: 'retiring'; old: number }
  | { type: 'starting'; ready: number; of: number }
  | { type: 'deadline-exceeded' }
  | { type: 'complete' }
  /** With OnDelete nothing rolls, and kubectl gives no status. */
  | { type: 'manual' }
  | { type: 'running' }
  | { type: 'failed' }
  | { type: 'scheduled' };
