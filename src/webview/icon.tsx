import type { JSX } from 'preact';
import type { Severity } from '../core/model/finding';
import type { Health } from '../core/model/health';

const SHAPES: Record<Health | Severity, string> = {
  error: 'error',
  warning: 'warning',
  info: 'info',
  unknown: 'question',
  progressing: 'sync',
  healthy: 'pass',
  idle: 'circle-large-outline',
};

export function Icon({ name }: { name: string }): JSX.Element {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function StateIcon({ state }: { state: Health | Severity }): JSX.Element {
  return <span class={`codicon codicon-${SHAPES[state]} state ${state}`} role="img" aria-label={state} />;
}
