import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '../../harness/lab/wait';
import { daemonSet, deployment } from '../../harness/manifests';
import { RELOAD_MS } from '../../harness/scenarios/support/pod-network';
import type { Scenario } from '../../harness/scenarios/support/scenario';

// CRI-O's default range, on a bridge that leads nowhere.
const strayNetwork = {
  cniVersion: '1.0.0',
  name: 'stray',
  plugins: [
    {
      type: 'bridge',
      bridge: 'stray0',
      ipam: { type: 'host-local', subnet: '10.85.0.0/16', routes: [{ dst: '0.0.0.0/0' }] },
    },
  ],
};

export default {
  async setUp(stage) {
    const file = join(stage.lab.cniDir, '00-stray.conflist');
    const callApi = `echo "reading the cluster's CA bundle"; nc -w 8 ${stage.lab.serviceIp} 443 -e true || exit 255; exec sleep 86400`;
    await writeFile(file, JSON.stringify(strayNetwork));
    try {
      await sleep(RELOAD_MS);
      await stage.apply(
        deployment('cert-issuer', { run: callApi }),
        deployment('volume-provisioner'),
        daemonSet('node-agent', { run: 'exec sleep 86400', pod: { hostNetwork: true } }),
      );
      await waitFor('three pods with addresses', async () => {
        const { items } = await stage.get('pods');
        return items.filter(({ status }: any) => status.podIP).length === 3;
      });
    } finally {
      await rm(file);
      await sleep(RELOAD_MS);
    }
  },
  findings: [
    'error network.wrong-pod-subnet Deployment/cert-issuer',
    '→ error container.crash Deployment/cert-issuer',
    '→ → error rollout.stalled Deployment/cert-issuer',
    'warning network.wrong-pod-subnet Deployment/volume-provisioner',
  ],
  says: [/10\.85\.0\.\d+ is outside node \S+ pod range/, /No route to host/],
  fixedByCommand: true,
  firstFix: /^Recreate/,
  exclusive: true,
  demoNamespace: 'platform',
  inE2e: true,
} satisfies Scenario;
