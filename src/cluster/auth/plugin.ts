import type { ChildProcess } from 'node:child_process';
import { homedir } from 'node:os';
import { isatty } from 'node:tty';
// On Windows, Node runs a .cmd file only through a shell, and then quotes no argument.
import spawn from 'cross-spawn';
import { parse } from 'yaml';
import type { LoginWait } from '../../core/model/login';
import { isObject, objectOf, stringOf, timeOf } from '../../core/util/json';
import type { Credential, PluginSpec } from './credential-spec';
import { environmentWith } from './environment';
import type { HostEnvironment } from './host-environment';
import { requireAllowed } from './kuberc';
import { findProgram, trustedPath } from './program';
import { Prompt } from './prompt';

const VERSIONS = ['client.authentication.k8s.io/v1', 'client.authentication.k8s.io/v1beta1'];
const MAX_OUTPUT = 2 ** 20;
/** A browser that the plugin started may hold its pipes open long after it. */
const LAST_OUTPUT_MS = 500;
const KILL_AFTER_MS = 2000;

/** Runs an exec plugin once. */
export async function runPlugin(
  spec: PluginSpec,
  host: HostEnvironment,
  signal: AbortSignal,
  onProgress: (progress: Partial<LoginWait>) => void,
): Promise<Credential> {
  const { program, args, apiVersion, interactiveMode, installHint, cluster } = spec;
  if (!VERSIONS.includes(apiVersion)) throw new Error(`invalid apiVersion ${apiVersion}; v1 and v1beta1 are supported`);
  requireAllowed(program, host);
  const interactive = interactiveMode !== 'Never' && !!host.hasTerminal && isatty(0);
  if (interactiveMode === 'Always' && !interactive)
    throw new Error('it needs a terminal (interactiveMode: Always), and there is none');
  const file = findProgram(program, args, host);
  if (!file) throw new Error(`it is not installed, or not on PATH${installHint ? `. ${installHint.trim()}` : ''}`);

  const info = { kind: 'ExecCredential', apiVersion, spec: { cluster, interactive } };
  const path = host.editor?.isTrusted === false ? { PATH: trustedPath(host) } : {};
  const child = spawn(file, args, {
    env: environmentWith(path, spec.env, { KUBERNETES_EXEC_INFO: JSON.stringify(info) }),
    // Many programs load code or settings from their folder, so that is never a workspace.
    cwd: host.editor ? homedir() : undefined,
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', interactive ? 'inherit' : 'pipe'],
    windowsHide: !interactive,
  });
  onProgress({ pid: child.pid });
  const prompt = new Prompt(spec, host, (text) => onProgress({ prompt: text }));
  return credentialIn(await outputOf(child, signal, prompt), apiVersion);
}

function outputOf(child: ChildProcess, signal: AbortSignal, prompt: Prompt): Promise<string> {
  let stdout = '';
  let stopped: unknown;
  const stop = (reason: unknown): void => {
    stopped ??= reason;
    child.kill();
    setTimeout(() => child.kill('SIGKILL'), KILL_AFTER_MS).unref();
  };
  const onAbort = (): void => stop(signal.reason);
  const onOwnExit = (): void => void child.kill();
  signal.addEventListener('abort', onAbort);
  process.once('exit', onOwnExit);

  child.stdout?.setEncoding('utf8').on('data', (text: string) => {
    if (stdout.length <= MAX_OUTPUT) stdout += text;
    if (stdout.length > MAX_OUTPUT && !stopped)
      stop(new Error(`its output is larger than ${MAX_OUTPUT / 2 ** 20} MiB`));
  });
  child.stderr?.setEncoding('utf8').on('data', (text: string) => prompt.add(text));

  return new Promise<string>((resolve, reject) => {
    const end = (): void => {
      const how = child.signalCode ? `it was ended by ${child.signalCode}` : `it exited with ${child.exitCode}`;
      const said = prompt.flush();
      if (stopped) reject(stopped);
      else if (child.exitCode === 0) resolve(stdout);
      else reject(new Error([how, said].filter(Boolean).join(': ')));
    };
    child.on('error', reject).on('close', end);
    child.on('exit', () => setTimeout(() => setImmediate(end), LAST_OUTPUT_MS).unref());
  }).finally(() => {
    signal.removeEventListener('abort', onAbort);
    process.off('exit', onOwnExit);
  });
}

/** No error quotes the output, which may be the token. */
function credentialIn(output: string, apiVersion: string): Credential {
  const reply = parsed(output);
  if (!isObject(reply)) throw new Error(output.trim() ? 'its output is not JSON' : 'it printed nothing');
  if (reply.kind === undefined ? !reply.status : reply.kind !== 'ExecCredential')
    throw new Error('its output is not an ExecCredential');
  if (reply.apiVersion !== apiVersion)
    throw new Error(`it is configured to use API version ${apiVersion}, and answered in another`);
  const status = objectOf(reply.status);
  const [token, cert, key] = [status.token, status.clientCertificateData, status.clientKeyData].map(
    (value) => stringOf(value) || undefined,
  );
  if (!cert !== !key) throw new Error('it gave a certificate or a key, and not both');
  if (!token && !cert) throw new Error('it gave neither a token nor a certificate');
  return { token: token?.trim(), cert, key, expiresAt: timeOf(status.expirationTimestamp) };
}

/** kubectl takes YAML too. */
function parsed(output: string): unknown {
  try {
    return output.trimStart().startsWith('{') ? JSON.parse(output.trim()) : parse(output, { logLevel: 'error' });
  } catch {
    return undefined;
  }
}
