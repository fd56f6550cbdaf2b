import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export type LabMode = 'full' | 'control-plane';

/** `root` and `user` labs have namespaces of their own. A `loopback` lab shares the host's network. */
export type Isolation = 'root' | 'user' | 'loopback';

export interface LabCgroups {
  /** The cluster's, one in each hierarchy. The node sees nothing above them. */
  cgroups: string[];
  /** A CPU cgroup beside the cluster's, for the commands that are run in the lab. */
  commandsCgroup?: string;
  /** Under cgroup v2, the parent of those two, which gives them their controllers. */
  outerCgroup?: string;
  /** Under cgroup v2, where the cluster's own processes are: its cgroup may hold none, as the pods are below it. */
  serversCgroup?: string;
}

/** All that other processes need to use a lab or to clear it away. It is kept in the lab's state folder. */
export interface LabDescription extends LabCgroups {
  name: string;
  mode: LabMode;
  isolation: Isolation;
  stateDir: string;
  /** TMPDIR inside the lab. It is apart from the state because sockets need short paths. */
  tempDir: string;
  ports: { api: number; etcd: number; etcdPeer: number };
  /** A process in the lab's namespaces. */
  pid?: number;
}

/** Names the state folder to processes inside the lab. */
export const stateVariable = 'WATCHGLASS_LAB_STATE';

export const network = {
  nodeName: 'lab',
  nodeIp: '10.200.0.1',
  clusterCidr: '10.42.0.0/16',
  /** The first block of the cluster's range, which the controller manager gives to the first node. */
  podCidr: '10.42.0.0/24',
  serviceCidr: '10.43.0.0/16',
  serviceIp: '10.43.0.1',
  registry: '127.0.0.1:5000',
};

export function stateFiles(stateDir: string) {
  return {
    description: join(stateDir, 'lab.json'),
    ready: join(stateDir, 'ready'),
    stop: join(stateDir, 'stop'),
    kubeconfig: join(stateDir, 'admin.kubeconfig'),
    kubeadm: join(stateDir, 'kubeadm.yaml'),
    pki: join(stateDir, 'pki'),
    cni: join(stateDir, 'cni'),
    home: join(stateDir, 'home'),
    logs: join(stateDir, 'logs'),
  };
}

export function readDescription(stateDir: string): LabDescription {
  return JSON.parse(readFileSync(stateFiles(stateDir).description, 'utf8')) as LabDescription;
}

export function serverUrl(lab: LabDescription): string {
  return `https://127.0.0.1:${lab.ports.api}`;
}
