import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { issueKubeconfig } from '../credentials';
import { type LabDescription, network, stateFiles } from '../description';
import type { Lab } from '../lab';
import { run } from '../system/run';
import { kubernetesVersion } from '../tools/packages';
import { waitFor } from '../wait';
import { flags, startDaemon } from './daemon';

export async function startControlPlane(lab: Lab, description: LabDescription): Promise<void> {
  const { pki } = stateFiles(lab.stateDir);
  startDaemon(lab, 'etcd', 'etcd', etcdFlags(description));
  await createCertificates(description);
  startDaemon(lab, 'apiserver', 'kube-apiserver', apiServerFlags(description, description.ports.api));
  await waitFor('the API server', () => lab.kubectl(['get', '--raw', '/readyz'], { timeoutMs: 5000 }), {
    timeoutMs: 120_000,
  });

  // Many scenarios start at once, which the default rate limits would queue up.
  const client = {
    kubeconfig: lab.kubeconfig,
    'secure-port': 0,
    'leader-elect': false,
    'kube-api-qps': 200,
    'kube-api-burst': 400,
  };
  startDaemon(lab, 'scheduler', 'kube-scheduler', flags(client));
  startDaemon(
    lab,
    'controllers',
    'kube-controller-manager',
    flags({
      ...client,
      'allocate-node-cidrs': true,
      'cluster-cidr': network.clusterCidr,
      'root-ca-file': join(pki, 'ca.crt'),
      'service-account-private-key-file': join(pki, 'sa.key'),
      'flex-volume-plugin-dir': join(lab.stateDir, 'volume-plugins'),
    }),
  );
}

export const etcdUrl = ({ ports }: LabDescription) => `http://127.0.0.1:${ports.etcd}`;

export function etcdFlags(description: LabDescription): string[] {
  const peerUrl = `http://127.0.0.1:${description.ports.etcdPeer}`;
  return flags({
    'data-dir': join(description.stateDir, 'etcd'),
    'listen-client-urls': etcdUrl(description),
    'advertise-client-urls': etcdUrl(description),
    'listen-peer-urls': peerUrl,
    'initial-advertise-peer-urls': peerUrl,
    'initial-cluster': `default=${peerUrl}`,
    // The data is thrown away with the lab.
    'unsafe-no-fsync': true,
  });
}

async function createCertificates(description: LabDescription): Promise<void> {
  const files = stateFiles(description.stateDir);
  const apiVersion = 'kubeadm.k8s.io/v1beta4';
  const documents = [
    {
      apiVersion,
      kind: 'InitConfiguration',
      localAPIEndpoint: { advertiseAddress: network.nodeIp },
      // Named so that kubeadm does not go looking for the host's container runtime.
      nodeRegistration: { name: network.nodeName, criSocket: `unix://${description.tempDir}/none` },
    },
    {
      apiVersion,
      kind: 'ClusterConfiguration',
      kubernetesVersion,
      certificatesDir: files.pki,
      encryptionAlgorithm: 'ECDSA-P256',
      networking: { serviceSubnet: network.serviceCidr },
      apiServer: { certSANs: ['127.0.0.1', 'localhost'] },
    },
  ];
  writeFileSync(files.kubeadm, documents.map((document) => JSON.stringify(document)).join('\n---\n'));
  await run('kubeadm', ['init', 'phase', 'certs', 'all', `--config=${files.kubeadm}`]);
  const admin = await issueKubeconfig(description, { user: 'lab-admin', groups: ['system:masters'] });
  writeFileSync(files.kubeconfig, admin, { mode: 0o600 });
}

/** With another port, these start a further API server on the same etcd. */
export function apiServerFlags(description: LabDescription, port: number): string[] {
  const pki = (file: string) => join(stateFiles(description.stateDir).pki, file);
  return flags({
    'secure-port': port,
    'bind-address': description.isolation === 'loopback' ? '127.0.0.1' : '0.0.0.0',
    'advertise-address': network.nodeIp,
    'etcd-servers': etcdUrl(description),
    'service-cluster-ip-range': network.serviceCidr,
    'authorization-mode': 'Node,RBAC',
    'client-ca-file': pki('ca.crt'),
    'tls-cert-file': pki('apiserver.crt'),
    'tls-private-key-file': pki('apiserver.key'),
    'service-account-issuer': 'https://kubernetes.default.svc',
    'service-account-key-file': pki('sa.pub'),
    'service-account-signing-key-file': pki('sa.key'),
    'kubelet-preferred-address-types': 'InternalIP',
    'kubelet-client-certificate': pki('apiserver-kubelet-client.crt'),
    'kubelet-client-key': pki('apiserver-kubelet-client.key'),
    'requestheader-client-ca-file': pki('front-proxy-ca.crt'),
    'proxy-client-cert-file': pki('front-proxy-client.crt'),
    'proxy-client-key-file': pki('front-proxy-client.key'),
  });
}
