import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A throwaway home for an editor's settings, state and extensions. */
export interface Profile {
  folder: string;
  /** The options that make desktop VS Code or code-server use it. */
  args: string[];
  writeSettings(settings: Record<string, unknown>): void;
  remove(): void;
}

/** The only departures from VS Code's defaults: nothing covers the window, and nothing calls home. */
const baseSettings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'security.workspace.trust.enabled': false,
  'telemetry.telemetryLevel': 'off',
};

export function createProfile(): Profile {
  const folder = mkdtempSync(join(tmpdir(), 'wg-editor-'));
  mkdirSync(join(folder, 'data/User'), { recursive: true });
  const profile: Profile = {
    folder,
    args: [`--user-data-dir=${join(folder, 'data')}`, `--extensions-dir=${join(folder, 'extensions')}`],
    writeSettings: (settings) =>
      writeFileSync(join(folder, 'data/User/settings.json'), JSON.stringify({ ...baseSettings, ...settings })),
    remove: () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }),
  };
  profile.writeSettings({});
  return profile;
}
