import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Lab } from '../lab';
import { freePorts } from '../system/ports';
import { programPath } from '../tools/install';
import { routeTools } from '../tools/packages';
import { writeProxyCertificate } from './certificate';
import { loopbackUrl, type Route, upstreamPort } from './route';
import { inWorkspace, isListening } from './server-process';

export interface NginxOptions {
  http2?: boolean;
  /** Directives for the `location` block, each with its semicolon. */
  location?: string;
  /** Likewise for the `server` block. */
  server?: string;
  /** Likewise for the top level. */
  main?: string;
  /** A URL. The lab's API server unless told. */
  upstream?: string;
}

export interface NginxRoute extends Route {
  reload(): void;
  /** Reloads, and waits until only new workers take connections. */
  reloadFully(): Promise<void>;
}

/** nginx, terminating TLS. What is not set here keeps nginx's default, since those defaults are the usual fault. */
export function startNginx(lab: Lab, options: NginxOptions = {}): Promise<NginxRoute> {
  const { http2 = false, location = '', server = '', main = '', upstream = lab.server } = options;
  return inWorkspace(lab, 'nginx', async (space) => {
    const certificate = JSON.stringify(await writeProxyCertificate(lab, space.folder));
    const [port = 0] = await freePorts(1);
    const lines = [
      'daemon off;',
      'pid nginx.pid;',
      // Workers would otherwise become a user who cannot enter the lab's folders.
      process.getuid?.() === 0 ? 'user root;' : '',
      main,
      'events {}',
      'http {',
      'access_log off;',
      // Debian's build keeps these under /var/lib.
      ...['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`),
      'server {',
      `listen 127.0.0.1:${port} ssl${http2 ? ' http2' : ''};`,
      `ssl_certificate ${certificate};`,
      `ssl_certificate_key ${certificate};`,
      server,
      'location / {',
      `proxy_pass ${loopbackUrl(upstreamPort(upstream))};`,
      location,
      '}}}',
    ];
    const config = join(space.folder, 'nginx.conf');
    await writeFile(config, lines.join('\n'));
    const args = ['-p', space.folder, '-c', config, '-e', 'stderr'];
    // SIGKILL would leave the workers running.
    const nginx = space.start(programPath(routeTools, 'nginx'), args, 'SIGTERM');
    // The file is written once signals are handled: a reload before that would end nginx.
    await nginx.until(async () => existsSync(join(space.folder, 'nginx.pid')) && isListening(port));
    const reload = () => nginx.signal('SIGHUP');
    async function reloadFully() {
      const workers = () => acceptingWorkers(readFileSync(join(space.folder, 'nginx.pid'), 'utf8').trim());
      const old = workers();
      reload();
      await nginx.until(async () => !workers().some((pid) => old.includes(pid)));
    }
    return { url: loopbackUrl(port), stop: space.stop, reload, reloadFully };
  });
}

/** A worker that has been told to quit says so in its title. */
function acceptingWorkers(master: string): string[] {
  return readdirSync('/proc').filter((pid) => {
    try {
      const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
      return read('status').includes(`\nPPid:\t${master}\n`) && !read('cmdline').includes('shutting down');
    } catch {
      // It is no process, or has ended.
      return false;
    }
  });
}
