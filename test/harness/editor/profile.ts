import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A throwaway home for an editor's settings, state and extensions. */
export interface Profile {
  folder: string;
  /** The options that make desktop VS Code or code-server use it. */
  args: string[];
  usesTrust: boolean;
  remove(): void;
}

/** The only departures from VS Code's defaults: nothing covers the window, and nothing calls home. */
const baseSettings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'security.workspace.trust.enabled': false,
  'telemetry.telemetryLevel': 'off',
};

export function createProfile(settings: Record<string, unknown> = {}): Profile {
  const folder = mkdtempSync(join(tmpdir(), 'wg-editor-'));
  mkdirSync(join(folder, 'data/User'), { recursive: true });
  writeFileSync(join(folder, 'data/User/settings.json'), JSON.stringify({ ...baseSettings, ...settings }));
  return {
    folder,
    args: [`--user-data-dir=${join(folder, 'data')}`, `--extensions-dir=${join(folder, 'extensions')}`],
    usesTrust: settings['security.workspace.trust.enabled'] === true,
    remove: () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }),
  };
}
