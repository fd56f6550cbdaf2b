import type { JSX } from 'preact';
import type { Axis, LaneGroup, RouteTiming } from '../protocol/timing';
import { Fix } from './fix';
import { StateIcon } from './icon';
import { Lanes } from './lanes';

/** Each verdict with the lanes that prove it, then the other lanes, then the way to the server. */
export function Route({
  route: { axis, groups, steps },
  folded,
}: {
  route: RouteTiming;
  folded: boolean;
}): JSX.Element {
  const hasVerdict = groups.some(({ verdict }) => verdict);
  return (
    <>
      {groups.map((group) =>
        group.verdict ? (
          <Verdict key={group.id} axis={axis} group={group} verdict={group.verdict} />
        ) : (
          <details key={group.id} class="group" open={!folded && !hasVerdict}>
            <summary>
              <strong>{group.title}</strong> <span class="muted">{group.caption}</span>
            </summary>
            <Lanes axis={axis} group={group} />
          </details>
        ),
      )}
      {steps.length > 0 && (
        <details class="group" open={!folded}>
          <summary>
            <strong>The route</strong>
          </summary>
          <dl class="steps">
            {steps.flatMap(([label, text]) => [<dt key={label}>{label}</dt>, <dd key={`${label}:`}>{text}</dd>])}
          </dl>
        </details>
      )}
    </>
  );
}

function Verdict({
  axis,
  group,
  verdict,
}: {
  axis: Axis;
  group: LaneGroup;
  verdict: NonNullable<LaneGroup['verdict']>;
}): JSX.Element {
  const [first, ...others] = verdict.fixes;
  return (
    <div class="group finding">
      <StateIcon state={verdict.severity} />
      <div>
        <h3>{group.title}</h3>
        <p class="meta">
          <span class="cause">{verdict.cause}</span> <span>{verdict.certainty}</span>
        </p>
        {group.lanes.length > 0 && <p>{group.caption}</p>}
        {group.lanes.length > 0 && <Lanes axis={axis} group={group} />}
        <ul class="notes">
          {verdict.notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
        {first && <Fix fix={first} first />}
        {others.map((fix) => (
          <Fix key={fix.id} fix={fix} />
        ))}
      </div>
    </div>
  );
}
