import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { stringify } from 'yaml';

/** A folder that goes when the test file ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'wg-login-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  let files = 0;
  /** Writes an object as YAML, and gives the path. Every file may be run. */
  function write(content: string | Buffer | object, name = `file-${files++}`): string {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    const isText = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(path, isText ? content : stringify(content, { lineWidth: 0 }), { mode: 0o700 });
    return path;
  }
  return { folder, write };
}

/** A kubeconfig whose one context, cluster and user all have this name. */
export function configOf(cluster: object, user: object, name = 'lab', namespace?: string) {
  return {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    contexts: [{ name, context: { cluster: name, user: name, namespace } }],
    clusters: [{ name, cluster }],
    users: [{ name, user }],
  };
}

export const EXEC_V1 = 'client.authentication.k8s.io/v1';

export const execUser = (command: string, more: object = {}) => ({
  exec: { apiVersion: EXEC_V1, command, interactiveMode: 'IfAvailable', ...more },
});

/** What a plugin prints. */
export const execCredential = (status: object, apiVersion = EXEC_V1) =>
  JSON.stringify({ kind: 'ExecCredential', apiVersion, status });
