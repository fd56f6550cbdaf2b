import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { FixView } from '../protocol/fix';
import { send } from './host';
import { Icon } from './icon';

const COPIED_MS = 2000;

export function Fix({ fix, first = false }: { fix: FixView; first?: boolean }): JSX.Element {
  return (
    <div class={first ? 'fix first' : 'fix'}>
      <Icon name="lightbulb" />
      <div>
        <h3>{fix.title}</h3>
        {fix.detail && <p class="muted">{fix.detail}</p>}
        {fix.toCopy && (
          <div class="command">
            <code>{fix.toCopy}</code>
            <CopyButton id={fix.id} primary={first} />
          </div>
        )}
      </div>
    </div>
  );
}

function CopyButton({ id, primary }: { id: string; primary: boolean }): JSX.Element {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), COPIED_MS);
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = (): void => {
    send({ type: 'copyFix', id });
    setCopied(true);
  };
  return (
    <button class={primary ? 'button' : 'button secondary'} onClick={copy}>
      <Icon name={copied ? 'check' : 'copy'} /> {copied ? 'Copied' : 'Copy'}
    </button>
  );
}
