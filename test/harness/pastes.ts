// Pastes of each shape, with the outline that each must give.
import { stringify } from 'yaml';

const lines = (...each: string[]) => `${each.join('\n')}\n`;

const PULL =
  'Failed to pull image "registry.example/shop/cart:v9": rpc error: code = NotFound desc = failed to pull and unpack image "registry.example/shop/cart:v9": failed to resolve reference "registry.example/shop/cart:v9": registry.example/shop/cart:v9: not found';
const QUOTA =
  'Error creating: pods "mailer-6c8d7f9b54-x2x7q" is forbidden: exceeded quota: team, requested: limits.memory=512Mi, used: limits.memory=2Gi, limited: limits.memory=2Gi';

export const DESCRIBED_OOM = lines(
  '$ kubectl describe pod indexer-5d9c7b6f48-q7v2k -n search',
  'Name:             indexer-5d9c7b6f48-q7v2k',
  'Namespace:        search',
  'Node:             pool-2/192.0.2.12',
  'Start Time:       Mon, 02 Mar 2026 09:00:00 +0100',
  'Labels:           app=indexer',
  '                  pod-template-hash=5d9c7b6f48',
  'Status:           Running',
  'IP:               10.244.2.7',
  'Controlled By:    ReplicaSet/indexer-5d9c7b6f48',
  'Containers:',
  '  indexer:',
  '    Container ID:   containerd://0f3a',
  '    Image:          registry.example/indexer:4',
  '    State:          Waiting',
  '      Reason:       CrashLoopBackOff',
  '    Last State:     Terminated',
  '      Reason:       OOMKilled',
  '      Exit Code:    137',
  '      Started:      Mon, 02 Mar 2026 09:06:10 +0100',
  '      Finished:     Mon, 02 Mar 2026 09:06:14 +0100',
  '    Ready:          False',
  '    Restart Count:  6',
  '    Limits:',
  '      memory:  96Mi',
  '    Environment:',
  '      DB_PASSWORD:  tr0ub4dor-and-3',
  '    Mounts:         <none>',
  'Events:',
  '  Type     Reason     Age                 From               Message',
  '  ----     ------     ----                ----               -------',
  '  Normal   Scheduled  7m                  default-scheduler  Successfully assigned search/indexer-5d9c7b6f48-q7v2k to pool-2',
  '  Warning  BackOff    20s (x31 over 7m)   kubelet            Back-off restarting failed container',
);

export const TABLE_AND_LOG = lines(
  'ops@bastion:~$ kubectl get pods -n pay',
  'NAME                      READY   STATUS             RESTARTS      AGE',
  'ledger-7f6d5c9b8d-4hxzp   0/1     CrashLoopBackOff   5 (40s ago)   4m2s',
  'gateway-0                 1/1     Running            0             2d',
  'ops@bastion:~$ kubectl -n pay logs deploy/ledger',
  'starting ledger',
  'panic: currency table is empty',
  '',
  'goroutine 1 [running]:',
  'main.loadRates(0xc000123456)',
  '\t/src/rates.go:41 +0x1d',
  'main.main()',
  '\t/src/main.go:12 +0x25',
);

export const POD_YAML = lines(
  'apiVersion: v1',
  'kind: Pod',
  'metadata:',
  '  name: sync-0',
  '  namespace: data',
  '  annotations:',
  '    kubectl.kubernetes.io/last-applied-configuration: |',
  '      {"apiVersion":"v1","kind":"Pod","metadata":{"name":"sync-0"}}',
  'spec:',
  '  containers:',
  '  - name: sync',
  '    image: registry.example/sync:2',
  'status:',
  '  containerStatuses:',
  '  - name: sync',
  '    ready: false',
  '    restartCount: 0',
  '    state:',
  '      waiting:',
  '        message: secret "sync-credentials"',
  '          not found',
  '        reason: CreateContainerConfigError',
  '  phase: Pending',
);

const POD = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'cart-0', namespace: 'shop' },
  spec: { containers: [{ name: 'cart', image: 'registry.example/shop/cart:v9' }] },
  status: {
    phase: 'Pending',
    containerStatuses: [{ name: 'cart', ready: false, state: { waiting: { reason: 'ErrImagePull', message: PULL } } }],
  },
};
const NO_IMAGE = ['error image.not-found Pod/cart-0', '→ error rollout.stalled Pod/cart-0'];

export const PASTES: [name: string, text: string, outline: string[]][] = [
  ['a description', DESCRIBED_OOM, ['error container.oom-killed Deployment/indexer']],
  ['a table and a log', TABLE_AND_LOG, ['error container.crash Deployment/ledger']],
  [
    'events without their header',
    lines(
      `2m10s   Warning   Failed    pod/cart-59f7c8d6b4-kd2wz   ${PULL}`,
      '2m10s   Warning   Failed    pod/cart-59f7c8d6b4-kd2wz   Error: ErrImagePull',
      '15s     Normal    BackOff   pod/cart-59f7c8d6b4-kd2wz   Back-off pulling image "registry.example/shop/cart:v9"',
    ),
    ['error image.not-found Deployment/cart'],
  ],
  [
    'events in the old columns',
    lines(
      'LAST SEEN   FIRST SEEN   COUNT   NAME                                  KIND         SUBOBJECT   TYPE      REASON         SOURCE                  MESSAGE',
      `1m          20m          17      mailer-6c8d7f9b54.15a0c1d2e3f40516    ReplicaSet               Warning   FailedCreate   replicaset-controller   ${QUOTA}`,
    ),
    ['error admission.quota Deployment/mailer'],
  ],
  [
    'the kubelet in a journal',
    lines(
      `Mar 02 09:14:07 pool-1 kubelet[912]: E0302 09:14:07.120344     912 pod_workers.go:1301] "Error syncing pod, skipping" err=${JSON.stringify(`failed to "StartContainer" for "cart" with ErrImagePull: ${JSON.stringify(PULL)}`)} pod="shop/cart-59f7c8d6b4-kd2wz" podUID="0b1c"`,
    ),
    ['error image.not-found Deployment/cart'],
  ],
  [
    'a warning that was overcome',
    lines(
      'Events:',
      '  Type     Reason            Age   From               Message',
      '  Warning  FailedScheduling  3m    default-scheduler  0/3 nodes are available: 3 Insufficient memory.',
      '  Normal   Scheduled         2m    default-scheduler  Successfully assigned web/site-0 to pool-3',
      '  Warning  FailedMount       2m    kubelet            MountVolume.SetUp failed for volume "tls" : secret "site-tls" not found',
      '  Normal   Started           1m    kubelet            Started container site',
    ),
    [],
  ],
  [
    'healthy pods on Docker’s own network',
    lines(
      'NAME               READY   STATUS      RESTARTS      AGE   IP             NODE',
      'coredns-abcde      1/1     Running     3 (2d ago)    9d    172.17.0.2     box',
      'etcd-box           1/1     Running     3 (2d ago)    9d    192.168.49.2   box',
      'kube-proxy-x7k2p   1/1     Running     3 (2d ago)    9d    192.168.49.2   box',
      'migrate-9zq4w      0/1     Completed   0             9d    172.17.0.3     box',
    ),
    [],
  ],
];

/** Their indentation is their structure, so they are not tried wrapped or collapsed. */
export const DOCUMENTS: [name: string, text: string, outline: string[]][] = [
  ['YAML', POD_YAML, ['error config.missing-secret Pod/sync-0', '→ error rollout.stalled Pod/sync-0']],
  ['indented JSON', lines(JSON.stringify(POD, null, 4)), NO_IMAGE],
  ['a list in JSON', lines(JSON.stringify({ apiVersion: 'v1', items: [POD], kind: 'List' }, null, 2)), NO_IMAGE],
  ['a list in YAML', stringify({ apiVersion: 'v1', items: [POD], kind: 'List' }, { indentSeq: false }), NO_IMAGE],
  ['JSON on one line', lines(JSON.stringify({ type: 'MODIFIED', object: POD })), NO_IMAGE],
];
