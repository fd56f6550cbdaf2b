import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { PlaceView, SourcesView } from '../protocol/workspace';
import { send } from './host';
import { Icon } from './icon';
import { SurroundingsContext } from './surroundings';

/** Rows that go on from a finding's evidence: where the workspace sets each field. */
export function SourceRows({ findingId }: { findingId: string }): JSX.Element {
  const fields = useContext(SurroundingsContext).sources?.fields[findingId] ?? [];
  return (
    <>
      {fields.map(({ isSure, places }, index) => (
        <li key={index} class="source">
          <span class="from muted">{isSure ? 'Set in' : 'May be set in'}</span>
          <div>
            {places.map((place) => (
              <Place key={place.id} place={place} />
            ))}
          </div>
        </li>
      ))}
    </>
  );
}

function Place({ place: { id, where, label, note, via, commit } }: { place: PlaceView }): JSX.Element {
  return (
    <div>
      <FileLink id={id} where={where} /> <span class="quoted">{label}</span>
      {(note || via) && (
        <p class="muted">
          {note}
          {via && (
            <>
              {' · used at '}
              <FileLink {...via} />
            </>
          )}
        </p>
      )}
      {commit && (
        <p class="muted commit">
          <Icon name="git-commit" /> {commit}
        </p>
      )}
    </div>
  );
}

function FileLink({ id, where }: { id: string; where: string }): JSX.Element {
  return (
    <button class="link" title="Open the file at this line" onClick={() => send({ type: 'openSource', id })}>
      {where}
    </button>
  );
}

/** A fix, as an edit of the workspace. Of several candidates, none is put forward. */
export function SourceEdits({
  edits,
  primary,
}: {
  edits: SourcesView['edits'][string];
  primary: boolean;
}): JSX.Element {
  return (
    <div class="source-edits">
      {!edits.isSure && <p class="muted">Which file it came from is not certain. Edit the one that you deploy.</p>}
      {edits.offers.map(({ id, lines, note }) => (
        <div key={id}>
          <div class="command">
            <code id={`edit-${id}`}>
              {lines.map(({ where, description }) => `${where}  ${description}`).join('\n')}
            </code>
            <button
              class={primary ? 'button' : 'button secondary'}
              title="Changes the text in the editor. It saves nothing, and does not touch the cluster"
              aria-describedby={`edit-${id}`}
              onClick={() => send({ type: 'editSource', id })}
            >
              <Icon name="edit" /> Edit the file
            </button>
          </div>
          {note && <p class="muted">{note}</p>}
        </div>
      ))}
    </div>
  );
}
