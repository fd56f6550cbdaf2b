import { deployment, pod, SERVE } from '../../harness/manifests';
import type { Scenario } from '../../harness/scenarios/support/scenario';
import { pastedAs } from '../../harness/scenarios/support/usage';
import { claim, ORDERS } from '../../harness/scenarios/support/volumes';

const mounts = (...names: string[]) => ({ volumeMounts: names.map((name) => ({ name, mountPath: `/${name}` })) });

export default {
  async setUp(stage) {
    // The lab has no disks to give out, so the claim's filesystem is another pod's tmpfs.
    const volumes = [{ name: 'disk', emptyDir: { medium: 'Memory', sizeLimit: '16Mi' } }];
    await stage.apply(pod('disk', { container: mounts('disk'), pod: { volumes } }));
    await stage.kubectl('wait', '--for=condition=Ready', 'pod/disk', '--timeout=90s');
    const { uid } = (await stage.get('pod', 'disk')).metadata;
    await stage.lab.apply({
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name: stage.namespace },
      spec: {
        capacity: { storage: '16Mi' },
        accessModes: ['ReadWriteOnce'],
        claimRef: { namespace: stage.namespace, name: 'orders' },
        local: { path: `/var/lib/kubelet/pods/${uid}/volumes/kubernetes.io~empty-dir/disk` },
        nodeAffinity: {
          required: { nodeSelectorTerms: [{ matchExpressions: [{ key: 'kubernetes.io/os', operator: 'Exists' }] }] },
        },
      },
    });
    await stage.apply(claim({ volumeName: stage.namespace, resources: { requests: { storage: '16Mi' } } }));
    await stage.rollOut(
      deployment('ledger', {
        run: `for each in data scratch; do dd if=/dev/zero of=/$each/journal bs=1M count=15 2>/dev/null; done; ${SERVE}`,
        container: mounts('data', 'scratch'),
        pod: {
          volumes: [
            { name: 'data', ...ORDERS },
            { name: 'scratch', emptyDir: { sizeLimit: '16Mi' } },
          ],
        },
      }),
    );
  },
  async tearDown(stage) {
    await stage.lab.kubectl(['delete', 'pv', stage.namespace, '--wait=false']);
  },
  target: 'ledger',
  findings: ['warning volume.full Deployment/ledger', 'warning volume.full Deployment/ledger'],
  says: [/Volume data at \/data \(claim orders, 16Mi\) is 93% full/],
  pasted: pastedAs([]),
} satisfies Scenario;
