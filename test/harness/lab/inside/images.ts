import { createHash } from 'node:crypto';
import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../system/run';
import { bundleDir } from '../tools/install';
import { containerTools } from '../tools/packages';

export const pauseImage = 'lab.local/pause:1';

const images = [
  { tag: pauseImage, command: ['sleep', 'infinity'] },
  { tag: 'lab.local/app:1', command: ['sh'] },
  { tag: 'lab.local/app:2', command: ['sh'] },
  // As in a distroless image, no program is found by its name.
  { tag: 'lab.local/bare:1', command: ['/bin/sh'], path: '/app' },
];

/** Builds the images from busybox, in the format of `docker save`, and hands them to containerd. */
export async function importImages(scratch: string): Promise<void> {
  const content = join(scratch, 'content');
  mkdirSync(content, { recursive: true });
  const layer = join(content, 'layer.tar');
  await writeLayer(join(scratch, 'rootfs'), layer);
  const digest = `sha256:${createHash('sha256').update(readFileSync(layer)).digest('hex')}`;
  const manifest = images.map(({ tag, command, path = '/bin' }, index) => {
    // The label gives each tag an image ID of its own, as two real releases have.
    const config = { Cmd: command, Env: [`PATH=${path}`], Labels: { tag } };
    const image = { os: 'linux', architecture: 'amd64', config, rootfs: { type: 'layers', diff_ids: [digest] } };
    writeFileSync(join(content, `${index}.json`), JSON.stringify(image));
    return { Config: `${index}.json`, RepoTags: [tag], Layers: ['layer.tar'] };
  });
  writeFileSync(join(content, 'manifest.json'), JSON.stringify(manifest));
  const archive = join(scratch, 'images.tar');
  await run('tar', ['-cf', archive, '-C', content, 'manifest.json', 'layer.tar', ...manifest.map((m) => m.Config)]);
  await run('ctr', ['--namespace', 'k8s.io', 'images', 'import', archive]);
  rmSync(scratch, { recursive: true });
}

async function writeLayer(rootfs: string, archive: string): Promise<void> {
  const busybox = join(bundleDir(containerTools), 'root/bin/busybox');
  const folders = { bin: 0o755, etc: 0o755, tmp: 0o1777 };
  for (const [name, mode] of Object.entries(folders)) {
    mkdirSync(join(rootfs, name), { recursive: true });
    chmodSync(join(rootfs, name), mode);
  }
  copyFileSync(busybox, join(rootfs, 'bin/busybox'));
  for (const applet of (await run(busybox, ['--list'])).stdout.trim().split('\n')) {
    if (applet !== 'busybox') symlinkSync('busybox', join(rootfs, 'bin', applet));
  }
  await run('tar', ['-cf', archive, '-C', rootfs, ...Object.keys(folders)]);
}
