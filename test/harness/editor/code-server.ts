import { spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { exitCode, run } from '../lab/system/run';
import { bundleDir, install, programPath } from '../lab/tools/install';
import { codeServer } from '../lab/tools/packages';
import type { Profile } from './profile';

export interface CodeServerOptions {
  /** The program, then any first arguments. */
  command: string[];
  profile: Profile;
  password: string;
  vsix?: string;
  /** A folder to take the place of VS Code's own extensions. */
  builtIns?: string;
  /** A Unix socket to listen on, in place of a free loopback port. */
  socket?: string;
  /** Added to the environment that extensions see. */
  env?: NodeJS.ProcessEnv;
}

export interface CodeServer {
  /** With no trailing slash. On a socket, its path. */
  url: string;
  ended: Promise<number>;
  stop(): Promise<void>;
}

export const newPassword = () => randomBytes(12).toString('hex');

/** The pinned code-server. A sealed lab cannot download it, so the commands call this before they start one. */
export async function cachedCodeServer(): Promise<string[]> {
  await install([codeServer]).catch((error: Error) => {
    const hint = 'A lab has no network: install it from outside one with `npm run lab -- tools`';
    throw process.env.WATCHGLASS_LAB_STATE ? new Error(`code-server is not in the cache. ${hint}.`) : error;
  });
  // Its own launcher takes any Node from PATH, and the extension host hangs on an older one.
  return [programPath(codeServer, 'node'), join(bundleDir(codeServer), 'share/code-server/out/node/entry.js')];
}

function invocation(options: CodeServerOptions) {
  const { profile, password, builtIns } = options;
  const [program = '', ...args] = options.command;
  const config = join(profile.folder, 'code-server.yaml');
  // Given the password itself, it would run Argon2 for every request. A random one needs no slow hash.
  const hash = createHash('sha256').update(password).digest('hex');
  writeFileSync(config, `auth: password\nhashed-password: "${hash}"\n`, { mode: 0o600 });
  args.push('--config', config, ...profile.args, ...(builtIns ? ['--builtin-extensions-dir', builtIns] : []));
  return { program, args, env: serverEnvironment(options) };
}

export async function installExtension(options: CodeServerOptions, vsix: string): Promise<void> {
  const { program, args, env } = invocation(options);
  await run(program, [...args, '--install-extension', vsix], { env, timeoutMs: 120_000 });
}

export async function startCodeServer(options: CodeServerOptions): Promise<CodeServer> {
  const { profile, vsix, socket } = options;
  if (vsix) await installExtension(options, vsix);
  const { program, args, env } = invocation(options);
  args.push(...(socket ? ['--socket', socket, '--socket-mode', '600'] : ['--bind-addr', '127.0.0.1:0']));
  args.push('--disable-telemetry', '--disable-update-check', '--disable-proxy');
  if (!profile.usesTrust) args.push('--disable-workspace-trust');
  // A process group of its own, so that its extension hosts can be ended with it.
  const child = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = exitCode(child);
  const endGroup = () => {
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // They have all ended already.
    }
  };
  process.on('exit', endGroup);
  const stop = async () => {
    process.off('exit', endGroup);
    endGroup();
    await ended.catch(() => {});
  };

  let output = '';
  const listening = new Promise<string>((resolve) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output = (output + text).slice(-4000);
        const url = /HTTP server listening on (.+?)\/?\r?\n/.exec(output)?.[1];
        if (url) resolve(url);
      });
    }
  });
  const url = await Promise.race([listening, ended, sleep(60_000, undefined, { ref: false })]);
  if (typeof url === 'string') return { url, ended, stop };
  await stop();
  throw new Error(`code-server did not start:\n${output}`);
}

function serverEnvironment({ profile, env }: CodeServerOptions): NodeJS.ProcessEnv {
  // These would override the password or the port, or send the request to an editor that is already open.
  const overrides = /^((HASHED_)?PASSWORD$|PORT$|CODE_SERVER_|VSCODE_)/;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !overrides.test(name))),
    // Its own logs go here, whatever the user data folder is.
    XDG_DATA_HOME: profile.folder,
    // So do the sockets that it leaves behind. On macOS their paths would get too long.
    ...(process.platform === 'linux' && { TMPDIR: profile.folder }),
    EXTENSIONS_GALLERY: '{}',
    // Otherwise it asks a login shell for the environment, and the shell's KUBECONFIG wins over ours.
    VSCODE_CLI: '1',
    ...env,
  };
}
