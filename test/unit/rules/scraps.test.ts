// Pastes that show one line or one row of a fault, each beside the nearest thing that is none.
import { describe, expect, test } from 'vitest';
import { check, event } from '../../harness/rules/scraps';
import { explain } from '../../harness/rules/text';

const repeated = (times: number, line: string) => Array<string>(times).fill(line).join('\n');

describe('a part of a table or a description', () => {
  const claim = (age: string) =>
    `NAME   STATUS    VOLUME   CAPACITY   ACCESS MODES   STORAGECLASS   AGE\ndata   Pending                                      fast           ${age}`;
  const leaving = 'till-0   0/1   Terminating   0   2d\ntill-1   0/1   Terminating   0   2d';
  const tainted = 'Name:   edge-2\nRoles:  worker\nTaints: node.kubernetes.io/disk-pressure:NoSchedule';
  const lastRun = 'Last State:  Terminated\n  Reason:    OOMKilled\n  Exit Code: 137';
  const endpoints = (name: string) =>
    `till-0   1/1   Running   0   9m\n$ kubectl get endpoints\nNAME             ENDPOINTS   AGE\n${name.padEnd(17)}<none>      9m`;
  const upAgain = (restarts: number) => `Name:  till-0
Start Time:  Sun, 01 Feb 2026 08:00:00 +0000
Status:  Running
Containers:
  till:
    Image:  corp/till:3
    State:  Running
      Started:  Sun, 22 Feb 2026 08:00:00 +0000
    Last State:  Terminated
      Reason:  OOMKilled
      Exit Code:  137
    Ready:  True
    Restart Count:  ${restarts}`;
  const conditions = (status: string, reason: string) =>
    `Conditions:\n  Type  Status  Reason  Message\n  OutOfDisk  Unknown  NodeStatusUnknown  Kubelet stopped posting node status.\n  Ready  ${status}  ${reason}  see its log`;
  const waitsForRuntime = (status: string) =>
    `edge-2   ${status}   worker   4d\n\n${repeated(3, 'I0301 10:00:00.000000 7 kubelet.go:1] skipping pod synchronization - [container runtime is down]')}`;
  const twins = (ip: string) =>
    `till-0   1/1   Running   0   9m   10.88.0.4   edge-1\ntill-1   1/1   Running   0   9m   ${ip}   edge-2`;
  const expiry = (left: string) =>
    `CERTIFICATE   EXPIRES                  RESIDUAL TIME\napiserver     Mar 01, 2026 10:00 UTC   ${left}`;
  const piped = (state: string) => `| till-0 | ${state} | 4 | 9m |`;
  const pipedClaim = (status: string) =>
    `| NAME | STATUS  | VOLUME | CAPACITY | ACCESS MODES | STORAGECLASS | AGE |\n|---|---|---|---|---|---|---|\n| data | ${status.padEnd(7)} |        |          |              | fast         | 2d  |`;

  test('one earlier kill is information', () => {
    expect(explain(upAgain(1)).findings).toMatchObject([{ cause: 'container.oom-killed', severity: 'info' }]);
  });

  check([
    ['container.crash', 'till-0   0/1   CrashLoopBackOff', 'till-0   1/1   Running'],
    ['container.oom-killed', lastRun, `${lastRun}\nReady:  True`],
    ['node.not-ready', 'edge-2   NotReady   worker   4d', 'edge-2   Ready   worker   4d'],
    ['rollout.stalled', 'till-0   0/1   ContainerCreating   0   25m', 'till-0   0/1   ContainerCreating   0   3m'],
    ['rollout.stuck-terminating', leaving, `${leaving}\ntill-2   1/1   Running   0   9s`],
    ['rollout.stuck-terminating', leaving, `$ kubectl delete sts till\n${leaving}`],
    ['probe.readiness-failing', 'till-0   0/1   Running   1   3d', 'till-0   0/1   Running   40   3d'],
    ['node.pressure', tainted, `${tainted}\nConditions:\n  Type   Status\n  DiskPressure   False`],
    ['container.oom-killed', upAgain(12), upAgain(1)],
    ['container.oom-killed', upAgain(12), `till-0   1/1   Running   12 (9d ago)   30d\n${upAgain(12)}`],
    ['node.not-ready', conditions('False', 'KubeletNotReady'), conditions('True', 'KubeletReady')],
    ['node.runtime-down', waitsForRuntime('NotReady'), waitsForRuntime('Ready')],
    ['network.wrong-pod-subnet', twins('10.88.0.4'), twins('10.88.0.5')],
    ['api.cert-expired', expiry('<invalid>'), expiry('211d')],
    ['container.crash', piped('0/1 | CrashLoopBackOff'), piped('1/1 | Running')],
    ['volume.unbound-claim', pipedClaim('Pending'), pipedClaim('Bound')],
    ['volume.unbound-claim', claim('2d'), claim('20s')],
    ['service.no-endpoints', endpoints('till'), endpoints('kube-scheduler')],
  ]);
});

describe('events alone', () => {
  const backOff = event('BackOff', 9, 'Back-off pulling image "corp/till:3"', 'Normal');
  const loop = event('BackOff', 9, 'Back-off restarting failed container');
  const verdict = (rest: string) =>
    event('FailedScheduling', 4, `0/4 nodes are available: 1 node(s) were unschedulable, 3 node(s) ${rest}.`);
  const uncached = 'MountVolume.SetUp failed for volume "tls" : failed to sync secret cache: timed out';
  const invalid = 'Error creating: Pod "till-0" is invalid: spec.containers[0].image: Required value';

  check([
    ['rollout.stalled', backOff, `${backOff}\nNormal  Started  2s  kubelet  Started container till`],
    ['schedule.cordoned', verdict('had volume node affinity conflict'), verdict('Insufficient cpu')],
    ['rollout.stalled', event('FailedCreate', 12, invalid), event('FailedCreate', 1, invalid)],
    ['volume.mount-failed', event('FailedMount', 20, uncached), event('FailedMount', 2, uncached)],
    [
      'probe.liveness-kills',
      `${event('Unhealthy', 9, 'Liveness probe failed: HTTP probe failed with statuscode: 500')}\n${loop}`,
      `${event('Unhealthy', 9, 'Liveness probe failed: dial tcp 10.1.0.9:80: connect: connection refused')}\n${loop}`,
    ],
    [
      'node.pressure',
      event('ImageGCFailed', 9, 'failed to garbage collect required amount of images. Wanted to free 900 bytes'),
      event('ImageGCFailed', 1, 'failed to get imageFs info: unable to find data in memory cache'),
    ],
    [
      'image.registry-unreachable',
      event('Failed', 3, 'Failed to pull image "corp/till:3": failed to copy: context canceled'),
      event('Failed', 3, 'Failed to pull image "corp/till:3": context canceled'),
    ],
  ]);
});

describe('a tool that gave up', () => {
  const HELM = 'Error: UPGRADE FAILED: timed out waiting for the condition';

  check([
    ['rollout.stalled', HELM, `${HELM}\ntill-0   1/1   Running   0   9m`],
    [
      'rollout.stalled',
      'Error: INSTALLATION FAILED: context deadline exceeded',
      'Error: INSTALLATION FAILED: Kubernetes cluster unreachable: context deadline exceeded',
    ],
    [
      'rollout.stalled',
      'error: timed out waiting for the condition on deployments/till',
      'error: timed out waiting for the condition on certificates/till',
    ],
    [
      'rollout.stalled',
      'Error: Waiting for rollout to finish: 2 replicas wanted; 0 replicas Ready',
      'Waiting for rollout to finish: 0 of 2 updated replicas are available...',
    ],
    [
      'rollout.stalled',
      'error: timed out waiting for the condition on pods/till',
      `I0301 10:00:00.100000  41 round_trippers.go:553] GET https://k8s.test/api/v1/namespaces/a/pods?watch=true 200 OK in 4 milliseconds
error: timed out waiting for the condition on pods/till`,
    ],
    [
      'rollout.stalled',
      'Waiting for deployment "till" rollout to finish: 1 of 2 updated replicas are available...\nerror: timed out waiting for the condition',
      'error: timed out waiting for the condition',
    ],
    ['rollout.stalled', 'Job has reached the specified backoff limit', 'Job completed'],
  ]);
});

describe('a program’s end', () => {
  const log = (...lines: string[]) => ['$ kubectl logs till-0', ...lines].join('\n');
  const refused = 'Error: connect ECONNREFUSED 10.2.0.4:5432';
  const beside = (status: string) => `till-0   0/1   ${status}   6   9m\ndb-0   1/1   Running   0   9m\n\n${refused}`;

  check([
    ['container.crash', log('starting', "KeyError: 'RATE'"), log("KeyError: 'RATE'", 'GET /ready 200')],
    [
      'container.crash',
      'F0301 10:00:00.000000 7 main.go:9] error: no rates',
      'F0301 10:00:00.000000 7 helpers.go:9] error: no rates',
    ],
    ['container.crash', 'ERROR problem running manager: leader election lost', 'INFO leader election enabled'],
    [
      'container.crash',
      'Error: failed to create containerd task: mkdir /work: not a directory',
      'Error: failed to create containerd task: OCI runtime create failed: exec: "til": executable file not found',
    ],
    ['container.permission-denied', "Error: '/srv/data' is not writable", 'Error: the field is not writable'],
    ['container.permission-denied', 'Cannot open /srv/gc.log due to Permission denied', 'a permission denied page'],
    ['container.dependency-rejected', 'Error: ER_NOT_SUPPORTED_AUTH_MODE', 'Error: ER_PARSE_ERROR'],
    ['container.dependency-unreachable', beside('CrashLoopBackOff'), beside('OOMKilled')],
    [
      'container.dependency-unreachable',
      'panic: dial tcp 10.2.0.4:5432: connect: connection refused',
      'panic: assignment to entry in nil map',
    ],
    [
      'container.dependency-unreachable',
      'PSQLException: Connection to ledger:5432 refused.',
      'INFO Connection to ledger:5432 refused, retrying',
    ],
    ['container.dependency-unreachable', 'ERROR Could not connect to the database', 'ERROR Could not connect the dots'],
    [
      'container.dependency-rejected',
      'AuthenticationError: invalid username-password pair or user is disabled.',
      'ValueError: invalid username',
    ],
  ]);
});

describe('the API server', () => {
  const UNAVAILABLE = 'Error from server (ServiceUnavailable): the server is currently unable to handle the request';
  const probing = (address: string, path: string) =>
    event('Unhealthy', 9, `Readiness probe failed: Get https://${address}${path}: dial tcp ${address}: i/o timeout`);
  const PODS = 'error: Get "https://k.corp.test/api/v1/namespaces/shop/pods';
  const NOT_FOUND =
    'unable to fetch metrics from resource metrics API: the server could not find the requested resource';

  check([
    ['api.unreachable', `${UNAVAILABLE} (get nodes)`, `${UNAVAILABLE} (get nodes.metrics.k8s.io)`],
    [
      'api.unreachable',
      'Error from server (Timeout): the server was unable to return a response in the time allotted',
      'Error from server (NotFound): pods "till" not found',
    ],
    ['api.unreachable', `${PODS}?limit=500": EOF`, `${PODS}?watch=true": EOF`],
    [
      'api.unreachable',
      'error retrieving resource lock shop/till: Get "https://k.corp.test:6443/x": context deadline exceeded',
      'error: Get "https://rates.corp.test/x": context deadline exceeded',
    ],
    ['api.forbidden', 'Failed to watch *v1.Secret: unknown (get secrets)', 'Failed to watch *v1.Secret: unknown field'],
    ['api.forbidden', 'cannot list resource "jobs" in API group "batch"', 'cannot list resource "jobs" in the cache'],
    ['api.service-ip-unreachable', probing('10.96.0.1:443', '/api/v1/nodes'), probing('10.1.0.1:443', '/ready')],
    [
      'api.etcd-unhealthy',
      'Error from server: client: etcd member https://db:2379 has no leader',
      'etcd member a has a leader',
    ],
    [
      'api.kubelet-unreachable',
      'E0301 10:00:00.000000 7 tunnel.go:9] "currently no tunnels available"',
      'tunnels available: 2',
    ],
    [
      'api.tls-name-mismatch',
      'ERROR Certificate did not match expected hostname: k.corp.test. Certificate: {}\n  File "/app/kubernetes/client/rest.py", line 9, in request',
      'ERROR Certificate did not match expected hostname: db.corp.test. Certificate: {}\n  File "/app/pymongo/pool.py", line 9, in connect',
    ],
    ['api.unauthorized', '* kubernetes_secret.till: Unauthorized', '* vault_secret.till: Unauthorized'],
    [
      'api.no-kubeconfig',
      'error: unable to read client-key /home/u/k.key for dev due to open /home/u/k.key: no such file or directory',
      'error: unable to read /home/u/app.key: no such file or directory',
    ],
    ['api.aggregated-unavailable', `${NOT_FOUND} (get pods.metrics.k8s.io)`, `${NOT_FOUND} (get widgets.corp.test)`],
  ]);
});

describe('a stream', () => {
  const SENDING = 'error: error upgrading connection: error sending request: Post "https://k.corp.test/api/v1/pods/a';
  const PONG = "java.net.SocketTimeoutException: sent ping but didn't receive pong within 20000ms";

  test('whose peer is not named is only a possible fault', () => {
    expect(explain(PONG).findings).toMatchObject([{ severity: 'warning', certainty: 'possible' }]);
  });

  check([
    [
      'stream.cut',
      'unable to decode an event from the watch stream: got short buffer with n=0',
      'unable to decode the picture: got short buffer with n=0',
    ],
    [
      'stream.cut',
      'E0301 10:00:00.000000 7 portforward.go:1] error creating error stream for port 80 -> 80: Timeout occurred',
      'Handling connection for 80',
    ],
    ['stream.cut', 'F0301 10:00:00.000000 7 helpers.go:9] error: unexpected EOF', 'tar: error: unexpected EOF'],
    ['stream.upgrade-refused', `${SENDING}/portforward": EOF`, `${SENDING}/portforward": dial tcp: i/o timeout`],
    ['stream.silent-drop', PONG, `$ kubectl logs chat-0\n${PONG}`],
    ['stream.goaway', 'java.io.IOException: GOAWAY received', 'rpc error: GOAWAY received'],
    ['stream.upgrade-refused', 'Reason: Handshake status 200 OK', 'Reason: Handshake status 403 Forbidden'],
  ]);
});

describe('the network', () => {
  const SELF_TEST = '[ERROR] plugin/errors: 2 41.77. HINFO: read udp 10.1.0.2:40000->192.0.2.53:53: i/o timeout';
  const CURL = 'curl rates.test\ncurl: (6) Could not resolve host: rates.test';
  const backend = (name: string) => `  /   ${name}:80 (<error: endpoints "${name}" not found>)`;

  check([
    ['network.dns', 'nslookup: read: Connection refused', 'nc: read: Connection refused'],
    ['network.policy-blocks', 'edge-2: drop: Policy denied (L3) 10.1.0.4 => 10.1.0.9', 'edge-2: drop: Stale address'],
    [
      'service.port-mismatch',
      'Failed build model due to unable to find port 81 on service shop/till',
      'found port 80 on service shop/till',
    ],
    ['network.dns', repeated(6, SELF_TEST), repeated(2, SELF_TEST)],
    ['network.dns', `$ kubectl exec till-0 -- ${CURL}`, `$ ${CURL}`],
    ['network.dns', ';; communications error to 10.96.0.10#53: timed out', 'Address: 10.96.0.10#53'],
    [
      'network.cni-not-ready',
      'Error registering network: failed to acquire lease: node "edge-2" pod cidr not assigned',
      'Runtime conditions: RuntimeReady=true, NetworkReady=true',
    ],
    [
      'network.policy-blocks',
      'shop/till-0:4000 <> shop/db-0:5432 Policy denied DROPPED (TCP Flags: SYN)',
      'shop/till-0:4000 -> shop/db-0:5432 to-endpoint FORWARDED (TCP Flags: SYN)',
    ],
    [
      'network.service-proxy-down',
      'E0301 10:00:00.000000 1 proxier.go:9] "Failed to add IPVS service" err="no such file"',
      'I0301 10:00:00.000000 1 proxier.go:9] "Adding new service"',
    ],
    ['service.missing', backend('till'), backend('default-http-backend')],
  ]);
});

describe('a verdict that is not the scheduler’s', () => {
  const pool = (name: string, why: string) => `incompatible with nodepool "${name}", ${why}`;
  const tainted = pool('gpu', 'did not tolerate gpu=true:NoSchedule');

  check([
    ['schedule.affinity', `${tainted}; ${pool('main', 'incompatible requirements, key zone')}`, tainted],
    ['schedule.insufficient-resources', `${tainted}; ${pool('main', 'no instance type satisfied resources')}`, tainted],
    ['schedule.taint', tainted, 'the plugin did not tolerate the delay'],
    ['schedule.insufficient-resources', 'till   0/1   OutOfcpu   0   2m', 'till   0/1   Shutdown   0   2m'],
  ]);
});

describe('a node’s own log', () => {
  check([
    ['node.runtime-down', 'GenericPLEG: Unable to retrieve pods: rpc error', 'GenericPLEG: Relisting'],
    [
      'volume.mount-failed',
      'attacher.MountDevice failed: exit status 32',
      'attacher.MountDevice successfully requested',
    ],
    [
      'volume.multi-attach',
      'the volume is currently attached to different node n2',
      'the volume is attached to node n2',
    ],
  ]);
});
