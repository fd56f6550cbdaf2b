import type { Section } from '../../model/facts';
import type { Coverage } from '../../model/observations';
import type { TextOrigin } from '../../model/origin';
import type { ObjectRef } from '../../model/ref';
import type { JsonObject } from '../../util/json';
import type { Request } from '../command';
import type { Line } from '../lines/line';
import type { Loss } from '../omissions';

/** From the view that shows least to the one that shows most. */
export const VIEWS = ['mention', 'row', 'description', 'document'] as const;

/** What one place in a text shows of an object. */
export interface ParsedObject {
  ref: ObjectRef;
  view: (typeof VIEWS)[number];
  /** In the API's shape, with only the fields shown. */
  raw: JsonObject;
  ageSeconds?: number;
  /** The lines of its fields, by `pathKey`. The empty path is the object's own. */
  places: Map<string, TextOrigin>;
  section: Section;
}

export interface EventRow {
  subject?: ObjectRef;
  container?: string;
  type: string;
  reason: string;
  text: string;
  count?: number;
  ageSeconds?: number;
  firstAgeSeconds?: number;
  /** Where the text gives times, and not ages. */
  lastAt?: number;
  firstAt?: number;
  origin: TextOrigin;
  section: Section;
}

/** Where the readers of tables, descriptions and documents put what they find. */
export interface Sink {
  readonly section: Section;
  readonly request: Request | undefined;
  /** A log's lines have gone by since the latest command. */
  readonly hasLogLines: boolean;
  locate(line: Line): TextOrigin;
  object(part: Omit<ParsedObject, 'section'>): void;
  event(row: Omit<EventRow, 'section'>): void;
  listed(coverage: Coverage): void;
  /** A line that belongs to no object, or to no field that is read. */
  loose(line: Line): void;
  /** Part of the text was not read, or not understood. */
  omit(loss: Loss, why: string): void;
  /** No rule knows this object's kind, or the shape that it is shown in. */
  notJudged(ref: ObjectRef): void;
}

/** Reads one shape of output. */
export interface ShapeReader {
  /** True if the line is its own. */
  take(line: Line): boolean;
  /** The output has ended, or gone on in another shape. */
  flush(): void;
}
