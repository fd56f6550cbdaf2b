import type { JSX } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { DiffLine } from '../core/model/action';
import { toCopy, type ChangeView, type PreviewView, type UndoExtent } from '../protocol/fix';
import { Copyable } from './fix';
import { send } from './host';
import { Icon, StateIcon } from './icon';
import { SurroundingsContext } from './surroundings';

const SIGNS: Record<DiffLine['type'], string> = { same: ' ', added: '+', removed: '-', path: '' };
const UNDO_NOTES: Record<UndoExtent, string> = {
  all: 'It can be undone.',
  part: 'Undo will not bring back what it deletes.',
  none: 'It will have no Undo.',
};
const HELM_NOTE = 'It runs in a terminal, with the chart’s rollback hooks. It has no dry run and no Undo.';
/** The second half of a double click must not land on Apply. */
const ARMED_AFTER_MS = 400;

/** Asks before a change, and shows where it goes and what the server would make of it. */
export function Preview({ preview }: { preview: PreviewView }): JSX.Element {
  const { id, state, title, detail, context, server, namespaces, notice, changes, warnings, managers } = preview;
  const { shell, sources } = useContext(SurroundingsContext);
  const [typed, setTyped] = useState<{ id: number; amounts: Record<string, string> }>();
  const [armedId, setArmedId] = useState<number>();
  const card = useRef<HTMLFormElement>(null);
  const amounts = typed?.id === id ? typed.amounts : preview.amounts;
  const isEdited = Object.entries(amounts).some(([resource, amount]) => amount !== preview.amounts[resource]);
  const command = toCopy(preview, shell);

  useEffect(() => {
    // The card takes the focus and not its button, so that a held Enter key applies nothing.
    card.current?.focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }, [id]);
  useEffect(() => {
    const timer = state === 'ready' ? setTimeout(() => setArmedId(id), ARMED_AFTER_MS) : undefined;
    return () => clearTimeout(timer);
  }, [id, state]);

  const update = (event: Event): void => {
    event.preventDefault();
    if (isEdited) send({ type: 'editAmounts', id, amounts });
  };
  return (
    <form
      class="card preview"
      ref={card}
      tabIndex={-1}
      aria-label="Preview of a change"
      onSubmit={update}
      onKeyDown={({ key }) => key === 'Escape' && send({ type: 'cancelPreview' })}
    >
      <h3>{title}</h3>
      <p class="where">
        Context <strong>{context}</strong> <span class="muted">({server})</span>
        {namespaces.length > 0 ? `, namespace${namespaces.length > 1 ? 's' : ''} ` : ', '}
        <strong>{namespaces.join(', ') || 'cluster-wide'}</strong>
      </p>
      {detail && <p class="muted">{detail}</p>}
      {Object.entries(amounts).map(([resource, amount]) => (
        <label key={resource} class="amount">
          {resource}
          <input
            value={amount}
            maxLength={40}
            spellcheck={false}
            disabled={state === 'applying'}
            onInput={({ currentTarget }) => setTyped({ id, amounts: { ...amounts, [resource]: currentTarget.value } })}
          />
        </label>
      ))}
      {notice && (
        <p class="notice" role="alert">
          <StateIcon state={state === 'refused' ? 'error' : 'info'} /> {notice}
        </p>
      )}
      {!isEdited && changes.length > 0 && (
        <Changes changes={changes} label={preview.runsHelm ? 'Revisions' : "The server's dry run"} />
      )}
      {[...warnings, ...managers.map(({ warning }) => warning)].map((warning) => (
        <p key={warning} class="notice">
          <StateIcon state="warning" /> {warning}
        </p>
      ))}
      <div class="buttons">
        {isEdited ? (
          <button key="update" class="button" type="submit">
            Update the preview
          </button>
        ) : (
          state !== 'refused' && (
            <button
              key="apply"
              class="button"
              type="button"
              disabled={state !== 'ready' || armedId !== id}
              onClick={() => send({ type: 'applyPreview', id })}
            >
              {buttonText(preview)}
            </button>
          )
        )}
        {state !== 'applying' && (
          <button class="button secondary" type="button" onClick={() => send({ type: 'cancelPreview' })}>
            {state === 'refused' ? 'Close' : 'Cancel'}
          </button>
        )}
        {sources?.hasManifest && (
          <button class="link" type="button" onClick={() => send({ type: 'openManifest' })}>
            <Icon name="go-to-file" /> Open the manifest
          </button>
        )}
        {state === 'ready' && !isEdited && (
          <span class="muted">Nothing has changed yet. {preview.runsHelm ? HELM_NOTE : UNDO_NOTES[preview.undo]}</span>
        )}
      </div>
      {command && !isEdited && <Copyable text={command} request={{ type: 'copyPreview' }} primary={false} />}
    </form>
  );
}

function buttonText({ state, context, runsHelm }: PreviewView): string {
  if (state === 'planning') return runsHelm ? 'Reading the release…' : 'Trying a dry run…';
  if (state === 'applying') return runsHelm ? 'Helm is running…' : 'Applying…';
  return runsHelm ? `Run Helm on ${context}` : `Apply to ${context}`;
}

function Changes({ changes, label }: { changes: ChangeView[]; label: string }): JSX.Element {
  return (
    <div class="diff" tabIndex={0} role="group" aria-label={label}>
      {changes.map(({ title, lines }) => (
        <div key={title}>
          <h4>{title}</h4>
          {lines.map(({ type, text }, index) => (
            <div key={index} class={type}>
              {SIGNS[type]}
              {text}
            </div>
          ))}
        </div>
      ))}
    </div>
  );
}
