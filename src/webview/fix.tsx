import type { JSX } from 'preact';
import { useContext, useEffect, useId, useState } from 'preact/hooks';
import { toCopy, type FixView } from '../protocol/fix';
import type { FromWebview } from '../protocol/panel';
import { send } from './host';
import { Icon } from './icon';
import { SourceEdits } from './sources';
import { SurroundingsContext } from './surroundings';

const COPIED_MS = 2000;

interface FixProps {
  fix: FixView;
  first?: boolean;
  /** Whether the explained text can be written to. */
  canEdit?: boolean;
}

export function OtherFixes({ fixes, canEdit }: { fixes: FixView[]; canEdit?: boolean }): JSX.Element | null {
  if (fixes.length === 0) return null;
  return (
    <section>
      <h2>Other steps</h2>
      {fixes.map((fix) => (
        <Fix key={fix.id} fix={fix} canEdit={canEdit} />
      ))}
    </section>
  );
}

export function Fix({ fix, first = false, canEdit = false }: FixProps): JSX.Element {
  const { shell, isReadOnly, sources } = useContext(SurroundingsContext);
  const titleId = useId();
  const text = toCopy(fix, shell);
  const canApply = fix.canApply && !isReadOnly;
  const edits = sources?.edits[fix.id];
  const isEditFirst = !!edits?.comesFirst && edits.isSure;
  return (
    <div class={first ? 'fix first' : 'fix'} role="group" aria-labelledby={titleId}>
      <Icon name="lightbulb" />
      <div>
        <h3 id={titleId}>{fix.title}</h3>
        {fix.detail && <p class="muted">{fix.detail}</p>}
        {fix.edit && canEdit && (
          <div class="command">
            <code>
              Line {fix.edit.origin.line}: {fix.edit.find} → {fix.edit.replace}
            </code>
            <button
              class={first ? 'button' : 'button secondary'}
              onClick={() => send({ type: 'editText', id: fix.id })}
            >
              <Icon name="edit" /> Edit
            </button>
          </div>
        )}
        {edits?.comesFirst && <SourceEdits edits={edits} primary={first && isEditFirst} />}
        {canApply && (
          <div class="buttons">
            <button
              class={first && !isEditFirst ? 'button' : 'button secondary'}
              onClick={() => send({ type: 'previewFix', id: fix.id })}
            >
              <Icon name="wrench" /> Preview the change
            </button>
          </div>
        )}
        {text && (
          <Copyable
            text={text}
            request={{ type: 'copyFix', id: fix.id }}
            primary={first && !canApply && !isEditFirst}
          />
        )}
        {edits && !edits.comesFirst && <SourceEdits edits={edits} primary={false} />}
      </div>
    </div>
  );
}

export function Copyable({
  text,
  request,
  primary,
}: {
  text: string;
  request: FromWebview;
  primary: boolean;
}): JSX.Element {
  const textId = useId();
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), COPIED_MS);
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = (): void => {
    send(request);
    setCopied(true);
  };
  return (
    <div class="command">
      <code id={textId}>{text}</code>
      <button class={primary ? 'button' : 'button secondary'} type="button" aria-describedby={textId} onClick={copy}>
        <Icon name={copied ? 'check' : 'copy'} /> {copied ? 'Copied' : 'Copy'}
      </button>
    </div>
  );
}
