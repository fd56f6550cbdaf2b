import { delimiter, dirname } from 'node:path';
import { type LabDescription, stateFiles, stateVariable } from '../description';
import { cacheDir } from '../system/paths';
import { bundleDir } from '../tools/install';
import { labBundles } from '../tools/packages';

/** Variables that would lead a process to the user's clusters, files, proxies, services or open editor. */
const leadsOutside = /^((https?|all|no|ftp)_proxy$|KUBE|XDG_|VSCODE_|DBUS_|CONTAINERD_|ETCD_|NOTIFY_SOCKET$)/i;

export function labEnvironment(lab: LabDescription): NodeJS.ProcessEnv {
  const files = stateFiles(lab.stateDir);
  const tools = labBundles[lab.mode].map((bundle) => `${bundleDir(bundle)}/bin`);
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !leadsOutside.test(name))),
    // Version managers' shims look for Node under HOME, so the real one goes ahead of them.
    PATH: [...tools, dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: files.home,
    TMPDIR: lab.tempDir,
    KUBECONFIG: files.kubeconfig,
    WATCHGLASS_LAB_CACHE: cacheDir,
    [stateVariable]: lab.stateDir,
    npm_config_update_notifier: 'false',
  };
}
