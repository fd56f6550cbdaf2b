import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { network } from '../description';
import type { Lab } from '../lab';
import { run } from '../system/run';
import { bundleDir } from '../tools/install';
import { containerTools } from '../tools/packages';
import { waitFor } from '../wait';
import { startDaemon } from './daemon';
import { importImages, pauseImage } from './images';

/** Starts containerd with the pod network and the images, and the registry that has none. */
export async function startRuntime(lab: Lab): Promise<void> {
  writePodNetwork(lab);
  startRegistry(lab);
  const config = join(lab.stateDir, 'containerd.toml');
  const quote = JSON.stringify;
  const lines = [
    'version = 2',
    `root = ${quote(join(lab.stateDir, 'containerd'))}`,
    // That plugin would create /opt/containerd on the host.
    'disabled_plugins = ["io.containerd.internal.v1.opt"]',
    '[plugins."io.containerd.grpc.v1.cri"]',
    `sandbox_image = ${quote(pauseImage)}`,
    'restrict_oom_score_adj = true',
    'disable_hugetlb_controller = true',
    // It would load a profile into the host's kernel.
    'disable_apparmor = true',
    '[plugins."io.containerd.grpc.v1.cri".cni]',
    `bin_dir = ${quote(join(bundleDir(containerTools), 'root/usr/lib/cni'))}`,
    `conf_dir = ${quote(lab.cniDir)}`,
  ];
  writeFileSync(config, lines.join('\n'));
  startDaemon(lab, 'containerd', 'containerd', ['--config', config]);
  await waitFor('containerd', () => run('ctr', ['version']));
  await importImages(join(lab.stateDir, 'images'));
  await waitFor('the registry', async () => (await fetch(`http://${network.registry}/v2/`)).ok);
}

function writePodNetwork(lab: Lab): void {
  const ipam = { type: 'host-local', subnet: network.podCidr, routes: [{ dst: '0.0.0.0/0' }] };
  const plugins = [{ type: 'bridge', bridge: 'cni0', isGateway: true, hairpinMode: true, ipam }];
  mkdirSync(lab.cniDir);
  writeFileSync(join(lab.cniDir, '10-lab.conflist'), JSON.stringify({ cniVersion: '1.0.0', name: 'lab', plugins }));
}

function startRegistry(lab: Lab): void {
  const config = join(lab.stateDir, 'registry.yaml');
  const storage = { filesystem: { rootdirectory: join(lab.stateDir, 'registry') } };
  writeFileSync(config, JSON.stringify({ version: '0.1', storage, http: { addr: network.registry } }));
  startDaemon(lab, 'registry', 'docker-registry', ['serve', config]);
}
