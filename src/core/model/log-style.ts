/** A program's colours are brought to these, so that the editor's theme decides how each looks. */
export const TEXT_COLOURS = ['grey', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan'] as const;
export const POD_COLOURS = ['pod1', 'pod2', 'pod3', 'pod4', 'pod5', 'pod6'] as const;
export const LOG_COLOURS = [...TEXT_COLOURS, ...POD_COLOURS] as const;

export type LogColour = (typeof LOG_COLOURS)[number];

/** Columns count from 0, and `end` is just past it. */
export interface ColourSpan {
  start: number;
  end: number;
  colour: LogColour;
}

/** The bits of a line's byte. A line of a stack trace has its error's level, and `continues`. */
export const LINE = { warning: 1, error: 2, level: 3, continues: 4, isNew: 8 } as const;
