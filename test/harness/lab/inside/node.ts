import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { network, stateFiles } from '../description';
import type { Lab } from '../lab';
import { waitFor } from '../wait';
import { flags, startDaemon } from './daemon';
import { startRuntime } from './runtime';

export async function startNode(lab: Lab): Promise<void> {
  await startRuntime(lab);
  startKubelet(lab);
  startServiceProxy(lab);
  startDns(lab);
  // Lets the API server fetch logs from the kubelet.
  const binding = { clusterrole: 'system:kubelet-api-admin', user: 'kube-apiserver-kubelet-client' };
  await lab.kubectl(['create', 'clusterrolebinding', 'apiserver-to-kubelet', ...flags(binding)]);
  await waitFor(
    `the node to be ready and untainted, with the pod subnet ${network.podCidr}`,
    async () => {
      const { spec, status } = await lab.get(['node', lab.nodeName]);
      const ready = status?.conditions?.find(({ type }: { type: string }) => type === 'Ready');
      if (ready?.status !== 'True') throw new Error(ready?.message ?? 'it has not reported');
      return !spec?.taints?.length && spec?.podCIDR === network.podCidr;
    },
    { timeoutMs: 120_000 },
  );
}

function startKubelet(lab: Lab): void {
  const config = join(lab.stateDir, 'kubelet.json');
  const settings = {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    containerRuntimeEndpoint: 'unix:///run/containerd/containerd.sock',
    authentication: { x509: { clientCAFile: join(stateFiles(lab.stateDir).pki, 'ca.crt') } },
    clusterDNS: [network.nodeIp],
    clusterDomain: 'cluster.local',
    resolvConf: '',
    volumePluginDir: join(lab.stateDir, 'volume-plugins'),
    maxPods: 200,
    // By default the pause between crashes grows to five minutes.
    featureGates: { KubeletCrashLoopBackOffMax: true },
    crashLoopBackOff: { maxContainerRestartPeriod: '10s' },
    serializeImagePulls: false,
    registryPullQPS: 0,
    // The host's swap and its full disks are not the lab's trouble, and its images cannot be pulled again.
    failSwapOn: false,
    evictionHard: { 'memory.available': '0%' },
    imageGCHighThresholdPercent: 100,
    imageGCLowThresholdPercent: 99,
    oomScoreAdj: 0,
  };
  writeFileSync(config, JSON.stringify(settings));
  startDaemon(lab, 'kubelet', 'kubelet', flags({ config, kubeconfig: lab.kubeconfig, 'node-ip': network.nodeIp }));
}

function startServiceProxy(lab: Lab): void {
  const settings = {
    kubeconfig: lab.kubeconfig,
    'cluster-cidr': network.clusterCidr,
    'oom-score-adj': 0,
    // Zero means "leave it alone": the size of the conntrack table is machine-wide.
    'conntrack-max-per-core': 0,
    'conntrack-tcp-timeout-established': 0,
    'conntrack-tcp-timeout-close-wait': 0,
  };
  startDaemon(lab, 'proxy', 'kube-proxy', flags(settings));
}

function startDns(lab: Lab): void {
  const config = join(lab.stateDir, 'Corefile');
  const lines = ['.:53 {', 'kubernetes cluster.local {', `kubeconfig "${lab.kubeconfig}" lab`, '}', '}'];
  writeFileSync(config, lines.join('\n'));
  startDaemon(lab, 'dns', 'coredns', ['-conf', config]);
}
