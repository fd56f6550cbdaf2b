import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath } from '../system/paths';
import { run } from '../system/run';

export interface AptSource {
  mirror: string;
  suite: string;
}

const keyring = process.env.WATCHGLASS_DEBIAN_KEYRING || '/usr/share/keyrings/debian-archive-keyring.gpg';

/** The machine's sources for its own Debian release, the main one first. Empty on other systems. */
export function machineSources(): AptSource[] {
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  const codename = /^VERSION_CODENAME="?(\w+)/m.exec(release)?.[1];
  if (!/^ID="?debian"?$/m.test(release) || !codename || !findOnPath('apt-get')) return [];
  const format = ['--no-release-info', '--format', '$(REPO_URI) $(RELEASE) $(COMPONENT)'];
  const lines = [...new Set(execFileSync('apt-get', ['indextargets', ...format], { encoding: 'utf8' }).split('\n'))];
  // Other vendors also name their suites after Debian's releases, so the path has to look like Debian's too.
  return [codename, `${codename}-updates`, `${codename}-security`].flatMap((suite) => {
    const mirrors = lines.filter((line) => line.endsWith(` ${suite} main`)).map((line) => line.split(' ')[0] ?? '');
    const mirror = mirrors.find((uri) => /\/debian(-security)?\/$/.test(uri)) ?? mirrors[0];
    return mirror ? [{ mirror, suite }] : [];
  });
}

export function debianMirror(): string | undefined {
  return process.env.WATCHGLASS_DEBIAN_MIRROR || machineSources()[0]?.mirror;
}

/** Why Debian's packages cannot be fetched here, and what to do. */
export function aptObstacle(): string | undefined {
  if (!findOnPath('apt-get') || !findOnPath('dpkg-deb')) {
    return "apt-get and dpkg-deb are needed to fetch and unpack Debian's packages. Install your system's apt and dpkg.";
  }
  if (!debianMirror()) {
    return 'This machine has no Debian mirror among its apt sources. Set WATCHGLASS_DEBIAN_MIRROR to the URL of one.';
  }
  if (!existsSync(keyring)) {
    return `${keyring} is missing. Install debian-archive-keyring, or name a copy in WATCHGLASS_DEBIAN_KEYRING.`;
  }
  return undefined;
}

/** Fetches package lists into `folder`, and gives the options that make apt-get use those and not the system's. */
export async function privateLists(folder: string, sources: AptSource[]): Promise<string[]> {
  for (const part of ['lists/partial', 'archives/partial', 'empty']) mkdirSync(join(folder, part), { recursive: true });
  const entries = sources.map(({ mirror, suite }) => `deb [signed-by=${keyring}] ${mirror} ${suite} main\n`);
  writeFileSync(join(folder, 'sources.list'), entries.join(''));
  // Read after the system's settings: it keeps their proxies, and drops the hooks that act on the system's caches.
  const hooks = ['Pre-Invoke', 'Post-Invoke', 'Post-Invoke-Success'].map((hook) => `#clear APT::Update::${hook};\n`);
  const settings = Object.entries({
    'Dir::Etc::SourceList': join(folder, 'sources.list'),
    'Dir::Etc::SourceParts': join(folder, 'empty'),
    'Dir::State::Lists': join(folder, 'lists'),
    'Dir::Cache': folder,
    'APT::Default-Release': '',
    'APT::Install-Recommends': 'false',
    'Acquire::Languages': 'none',
    'Acquire::Retries': '3',
  }).map(([name, value]) => `${name} "${value}";\n`);
  writeFileSync(join(folder, 'apt.conf'), [...hooks, ...settings].join(''));
  const options = ['-q', '-c', join(folder, 'apt.conf')];
  await run('apt-get', [...options, 'update', '--error-on=any']);
  return options;
}
