import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { PodActionView } from '../protocol/panel';
import { send } from './host';
import { Icon } from './icon';
import { SurroundingsContext } from './surroundings';

const ICONS: Record<PodActionView['command'], string> = {
  showLogs: 'output',
  openShell: 'terminal',
  debugContainer: 'debug-console',
  trace: 'type-hierarchy-sub',
  traceFrom: 'type-hierarchy-sub',
  forwardPort: 'plug',
  restart: 'debug-restart',
};

export function PodActions({ actions }: { actions: PodActionView[] }): JSX.Element | null {
  const { isReadOnly } = useContext(SurroundingsContext);
  const allowed = actions.filter(({ command }) => !isReadOnly || command === 'showLogs');
  if (allowed.length === 0) return null;
  return (
    <div class="buttons pod-actions" role="group" aria-label={`Look into ${actions[0]?.object.name}`}>
      {allowed.map(({ command, title }) => (
        <button key={command} class="link" onClick={() => send({ type: 'podAction', id: command })}>
          <Icon name={ICONS[command]} /> {title}
        </button>
      ))}
    </div>
  );
}
