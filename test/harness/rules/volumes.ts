// The lab has no CSI driver: the attach and provisioning messages are those of kube-controller-manager and its sidecars.
import * as k from './world';

export const uses = (claimName: string) => ({ volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] });

const ASKS = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '5Gi' } } };

export const claim = (spec: object = {}, phase = 'Pending') =>
  k.object('PersistentVolumeClaim', 'orders', { ...ASKS, ...spec }, { phase });

export const coverage = ['Pod', 'PersistentVolumeClaim', 'PersistentVolume', 'StorageClass'].map((kind) => ({
  kind,
  state: 'complete' as const,
}));

export const diagnose = (...objects: object[]) => k.diagnose([...k.stuck(), ...objects], { coverage });

export const creating = k.pod('a', k.waiting('ContainerCreating'), {
  ip: '',
  spec: { nodeName: 'n2', ...uses('orders') },
});

export const timedOut = k.event(
  creating,
  'FailedMount',
  'Unable to attach or mount volumes: unmounted volumes=[data], unattached volumes=[data]: timed out waiting for the condition',
);

export const held = k.event(
  creating,
  'FailedAttachVolume',
  'Multi-Attach error for volume "pvc-1" Volume is already used by pod(s) old',
  { at: 110 },
);
