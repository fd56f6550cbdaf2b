import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Axis, LaneGroup, LaneView } from '../protocol/timing';
import { Icon } from './icon';
import { legendOf } from './legend';

const END_ICONS = { fine: 'check', fault: 'close', stopped: 'primitive-square' };
const TICKS = [0.1, 0.5, 1, 2, 3, 5, 10, 15, 20, 30, 45, 60, 90, 120, 180, 240, 360, 600, 900, 1800, 3600];
/** In percent of the axis. */
const MIN_TICK_GAP = 13;
const CONNECTING_PERCENT = 8;
/** Beyond this, an even scale would shrink a 3 s test to a speck. */
const EVEN_UP_TO_SECONDS = 15;

function isStretched({ type, seconds }: Axis): boolean {
  return type === 'age' && seconds > EVEN_UP_TO_SECONDS;
}

function percent(axis: Axis, seconds: number): number {
  const zero = axis.before > 0 ? CONNECTING_PERCENT : 0;
  if (seconds < 0) return zero * (1 + seconds / axis.before);
  const part = Math.min(1, seconds / axis.seconds);
  return zero + (100 - zero) * (isStretched(axis) ? Math.sqrt(part) : part);
}

function ticksOf(axis: Axis, line: LaneGroup['line']): number[] {
  const kept = [0];
  for (const tick of TICKS.filter((each) => each <= axis.seconds)) {
    if (percent(axis, tick) - percent(axis, kept.at(-1) ?? 0) >= MIN_TICK_GAP) kept.push(tick);
  }
  return kept.filter((tick) => !line || Math.abs(percent(axis, tick) - percent(axis, line.at)) >= MIN_TICK_GAP);
}

/** A lane for each stream. Pointing at one, or reaching it with Tab and the arrow keys, tells all its timings. */
export function Lanes({ axis, group }: { axis: Axis; group: LaneGroup }): JSX.Element {
  const { lanes, line } = group;
  const [pointedAt, point] = useState<string>();
  const left = (seconds: number): JSX.CSSProperties => ({ left: `${percent(axis, seconds)}%` });
  const onKeyDown = (event: KeyboardEvent): void => {
    const lane = event.target instanceof HTMLElement ? event.target : undefined;
    const next = { ArrowDown: lane?.nextElementSibling, ArrowUp: lane?.previousElementSibling }[event.key];
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
  };
  const pointed = lanes.find(({ id }) => id === pointedAt);
  return (
    <div class="lanes">
      <Legend axis={axis} group={group} />
      <div class="lane axis" aria-hidden="true">
        <span>{axis.type === 'clock' ? 'Time since the first opened' : 'Time since it opened'}</span>
        <span class="track">
          {ticksOf(axis, line).map((tick) => (
            <span key={tick} class="tick" style={left(tick)}>
              {tick} s
            </span>
          ))}
          {line && (
            <span class="tick found" style={left(line.at)}>
              {line.label}
            </span>
          )}
        </span>
      </div>
      <div role="list" onKeyDown={onKeyDown}>
        {lanes.map((lane, index) => (
          <div
            key={lane.id}
            class="lane"
            role="listitem"
            tabIndex={(pointed ? lane === pointed : index === 0) ? 0 : -1}
            aria-label={lane.details}
            onMouseEnter={() => point(lane.id)}
            onFocus={() => point(lane.id)}
          >
            <span class="name">
              {lane.label} <span class="muted">{lane.protocol}</span>
            </span>
            <span class="track">
              <Track axis={axis} lane={lane} />
              {line && <span class="line" style={left(line.at)} />}
            </span>
            <span class={lane.isFault ? 'outcome fault' : 'outcome muted'}>{lane.outcome}</span>
          </div>
        ))}
      </div>
      <p class="details muted">{pointed?.details ?? 'Point at a bar, or use the arrow keys, for its timings.'}</p>
    </div>
  );
}

function Track({ axis, lane: { segments, marks, end } }: { axis: Axis; lane: LaneView }): JSX.Element {
  const at = (seconds: number): string => `${percent(axis, seconds)}%`;
  return (
    <>
      {segments.map(({ type, from, to }) => (
        <span
          key={type}
          class={`segment ${type}`}
          style={{ left: at(from), width: `${percent(axis, to) - percent(axis, from)}%` }}
        />
      ))}
      {marks.map(({ type, at: seconds }, index) => (
        <span key={index} class={`mark ${type}`} style={{ left: at(seconds) }} />
      ))}
      {end && (
        <span class={`end ${end.type}`} style={{ left: at(end.at) }}>
          <Icon name={END_ICONS[end.type]} />
        </span>
      )}
    </>
  );
}

function Legend({ axis, group }: { axis: Axis; group: LaneGroup }): JSX.Element {
  return (
    <p class="legend muted">
      {legendOf(group).map(({ shape, name, meaning }) => (
        <span key={shape}>
          <span class={shape} /> {meaning ? `${name}: ${meaning}` : name}
        </span>
      ))}
      {isStretched(axis) && <span>The scale is wider at its start, to show the first seconds.</span>}
    </p>
  );
}
