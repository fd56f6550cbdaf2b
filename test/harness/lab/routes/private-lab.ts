import { symlinkSync, writeFileSync } from 'node:fs';
import { issueKubeconfig } from '../credentials';
import { type LabDescription, readDescription, serverUrl, stateFiles } from '../description';
import { saveDescription } from '../host/state';
import { attachLab, type Lab } from '../lab';

/** Makes `stateDir` the state of a control plane that has ports of its own, and the PKI and log folder of `parent`. */
export async function describePrivateLab(
  parent: Lab,
  stateDir: string,
  ports: LabDescription['ports'],
): Promise<LabDescription> {
  const description: LabDescription = { ...readDescription(parent.stateDir), mode: 'control-plane', stateDir, ports };
  const files = stateFiles(stateDir);
  for (const name of ['pki', 'kubeadm', 'logs'] as const) symlinkSync(stateFiles(parent.stateDir)[name], files[name]);
  saveDescription(description);
  const admin = await issueKubeconfig(description, { user: 'lab-admin', groups: ['system:masters'] });
  writeFileSync(files.kubeconfig, admin, { mode: 0o600 });
  return description;
}

/** A handle on such a control plane, where no controller runs. */
export function attachPrivateLab(description: LabDescription): Lab {
  const shared = attachLab();
  const server = serverUrl(description);
  const { kubeconfig } = stateFiles(description.stateDir);
  // The handle's other methods go through its own `kubectl`, so they follow.
  const lab = attachLab();
  return Object.assign(lab, {
    hasNode: false,
    server,
    kubeconfig,
    stateDir: description.stateDir,
    kubectl: (args, options) => shared.kubectl([`--kubeconfig=${kubeconfig}`, ...args], options),
    userKubeconfig: (options) => shared.userKubeconfig({ server, ...options }),
    namespace: (name) =>
      lab.apply(
        { apiVersion: 'v1', kind: 'Namespace', metadata: { name } },
        { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default', namespace: name } },
      ),
  } satisfies Partial<Lab>);
}
