import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { EntryView, TimelineView } from '../protocol/timeline';
import { send } from './host';

const MARK_LABELS = { 'change-before': 'Change before it', 'first-failure': 'First failure' };
const CHANGES = ['revision', 'config', 'helm'];

/** A lane for each type of entry. Pointing at a mark, or reaching it with Tab and the arrow keys, tells what it is. */
export function Timeline({ view, showsPast }: { view: TimelineView; showsPast?: boolean }): JSX.Element {
  const { entries, lead, reach } = view;
  const marked = entries.filter(({ mark }) => mark);
  return (
    <section class="timeline">
      <h2>Timeline</h2>
      {entries.length === 0 ? <p>Nothing is on record.</p> : <Axis view={view} marked={marked} />}
      {marked.length > 0 && <Entries entries={marked} />}
      {lead && <p class="lead">{lead}</p>}
      {entries.length > marked.length && (
        <details>
          <summary>{entries.length === 1 ? 'The entry' : `All ${entries.length} entries`}</summary>
          <Entries entries={entries} />
        </details>
      )}
      <p class="reach muted">{reach}</p>
      {!showsPast && (
        <button class="link" onClick={() => send({ type: 'whatHappened' })}>
          Show faults that have ended
        </button>
      )}
    </section>
  );
}

function Axis({ view: { ticks, lanes, entries }, marked }: { view: TimelineView; marked: EntryView[] }): JSX.Element {
  const [pointedAt, point] = useState<string>();
  const pointed = entries.find(({ id }) => id === pointedAt);
  const current = pointed ?? marked.at(-1) ?? entries[0];
  const onKeyDown = (event: JSX.TargetedKeyboardEvent<HTMLElement>): void => {
    const next = current && neighbour(entries, lanes, current, event.key);
    if (!next) return;
    event.preventDefault();
    event.currentTarget.querySelector<HTMLElement>(`[data-entry="${next.id}"]`)?.focus();
  };
  return (
    <div class="lanes">
      <div class="lane axis" aria-hidden="true">
        <span />
        <span class="track">
          {ticks.map(({ at, label }) => (
            <span key={at} class="tick" style={{ left: `${at}%` }}>
              {label}
            </span>
          ))}
        </span>
      </div>
      <div onKeyDown={onKeyDown}>
        {lanes.map(({ type, label }) => (
          <div key={type} class="lane" role="group" aria-label={label}>
            <span class="name">{label}</span>
            <span class="track">
              {marked.map(({ id, from, mark }) => (
                <span key={id} class={`line ${mark}`} style={{ left: `${from}%` }} />
              ))}
              {entries
                .filter((entry) => entry.type === type)
                .map((entry) => (
                  <Marks key={entry.id} entry={entry} isCurrent={entry === current} onPoint={() => point(entry.id)} />
                ))}
            </span>
          </div>
        ))}
      </div>
      <p class="details muted">{pointed ? spoken(pointed) : 'Point at a mark, or use the arrow keys, to read it.'}</p>
    </div>
  );
}

/** Left and right go through time, in any lane. Up and down go to the nearest entry of the next lane. */
function neighbour(
  entries: EntryView[],
  lanes: TimelineView['lanes'],
  from: EntryView,
  key: string,
): EntryView | undefined {
  const index = entries.indexOf(from);
  const inTime = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: entries.length - 1 }[key];
  if (inTime !== undefined) return entries[inTime];
  const step = { ArrowUp: -1, ArrowDown: 1 }[key];
  const lane = step && lanes[lanes.findIndex(({ type }) => type === from.type) + step];
  const distance = (entry: EntryView): number => Math.abs(entry.from - from.from);
  return lane
    ? entries.filter(({ type }) => type === lane.type).sort((a, b) => distance(a) - distance(b))[0]
    : undefined;
}

function Marks({
  entry,
  isCurrent,
  onPoint,
}: {
  entry: EntryView;
  isCurrent: boolean;
  onPoint: () => void;
}): JSX.Element {
  const { id, from, to, isFailure } = entry;
  return (
    <>
      {to !== undefined && (
        <span
          class={`segment ${isFailure ? 'failing' : 'lasting'}`}
          style={{ left: `${from}%`, width: `${to - from}%` }}
        />
      )}
      <span
        class={`mark ${shapeOf(entry)}`}
        style={{ left: `${from}%` }}
        role="img"
        aria-label={spoken(entry)}
        data-entry={id}
        tabIndex={isCurrent ? 0 : -1}
        onMouseEnter={onPoint}
        onFocus={onPoint}
      />
    </>
  );
}

function Entries({ entries }: { entries: EntryView[] }): JSX.Element {
  return (
    <ol class="entries">
      {entries.map((entry) => (
        <li key={entry.id}>
          <span class={`mark ${shapeOf(entry)}`} />
          <span class="time muted">{entry.time}</span>
          <span class="what">
            {entry.mark && <strong class={entry.mark}>{MARK_LABELS[entry.mark]}: </strong>}
            {entry.subject && <span class="muted">{entry.subject}: </span>}
            {entry.text}
          </span>
        </li>
      ))}
    </ol>
  );
}

function shapeOf({ type, isFailure }: EntryView): string {
  return isFailure ? 'failure' : CHANGES.includes(type) ? 'change' : 'event';
}

function spoken({ mark, time, subject, text }: EntryView): string {
  return [mark && MARK_LABELS[mark], time, subject, text].filter(Boolean).join(' · ');
}
