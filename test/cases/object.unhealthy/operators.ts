// Statuses in the shape of each operator's API. They are stand-ins, model-written and model-labelled.
import { ago } from '../../harness/rules/world';
import { all, earlier, no, of, unsure, yes, type Operator } from './statuses';

export const OPERATORS: Operator[] = [
  of(
    'postgresql.cnpg.io/v1 Cluster',
    'no primary volume',
    {
      phase: 'Cluster is unrecoverable and needs manual intervention',
      phaseReason: 'no primary volume is left',
      ...all(no('Ready', 'ClusterIsNotReady', 'Cluster Is Not Ready')),
    },
    {
      phase: 'Setting up primary',
      phaseReason: 'Creating primary instance x-1',
      ...all(no('Ready', 'ClusterIsNotReady', 'Cluster Is Not Ready')),
    },
  ),
  of(
    'acid.zalan.do/v1 postgresql',
    'SyncFailed',
    { PostgresClusterStatus: 'SyncFailed' },
    { PostgresClusterStatus: 'Updating' },
  ),
  of(
    'postgres-operator.crunchydata.com/v1beta1 PostgresCluster',
    'stanza',
    all(
      yes('PGBackRestRepoHostReady', 'RepoHostReady'),
      no(
        'PGBackRestReplicaRepoReady',
        'StanzaNotCreated',
        'pgBackRest replica create repo is not ready for backups: no stanza',
      ),
    ),
    all(
      yes('PGBackRestRepoHostReady', 'RepoHostReady'),
      yes('PGBackRestReplicaCreate', 'RepoBackupComplete'),
      yes('ProxyAvailable', 'MinimumReplicasAvailable'),
    ),
  ),
  of(
    'pxc.percona.com/v1 PerconaXtraDBCluster',
    'secret x-ssl',
    {
      state: 'error',
      message: ['Error: secret x-ssl has no ca.crt'],
      pxc: { status: 'ready' },
      ...all(yes('ready', '', '', earlier), yes('Error', 'ErrorReconcile', 'secret x-ssl has no ca.crt')),
    },
    {
      state: 'ready',
      pxc: { status: 'ready' },
      ...all(yes('Error', 'ErrorReconcile', 'an update conflict', earlier), yes('ready')),
    },
  ),
  of(
    'mongodbcommunity.mongodb.com/v1 MongoDBCommunity',
    'arbiters',
    { phase: 'Failed', message: 'error validating new Spec: too many arbiters' },
    { phase: 'Pending', message: 'ReplicaSet is not yet ready, retrying in 10 seconds' },
  ),
  of(
    'k8s.mariadb.com/v1alpha1 MariaDB',
    'Error creating',
    all(no('Ready', 'Failed', 'Error creating StatefulSet')),
    all(no('Ready', 'RestoreBackup', 'Restoring backup'), no('BackupRestored', 'RestoreBackup', 'Restoring backup')),
  ),
  of(
    'elasticsearch.k8s.elastic.co/v1 Elasticsearch',
    'red',
    {
      health: 'red',
      phase: 'ApplyingChanges',
      ...all(no('ReconciliationComplete', '', 'Nodes upgrade in progress'), yes('ElasticsearchIsReachable')),
    },
    {
      health: 'green',
      phase: 'Ready',
      ...all(yes('ReconciliationComplete'), yes('RunningDesiredVersion'), yes('ResourcesAwareManagement')),
    },
  ),
  of(
    'rabbitmq.com/v1beta1 RabbitmqCluster',
    'no endpoints',
    all(
      no('AllReplicasReady', 'NotAllPodsReady', '0/3 Pods ready'),
      no('ClusterAvailable', 'NoEndpointsAvailable', 'The service has no endpoints available'),
      yes('NoWarnings', 'NoWarnings'),
      yes('ReconcileSuccess', 'Success'),
    ),
    all(
      no('AllReplicasReady', 'NotAllPodsReady', '2/3 Pods ready'),
      yes('ClusterAvailable', 'AtLeastOneEndpointAvailable'),
      no('NoWarnings', 'MemoryRequestNotEqualToLimit'),
      yes('ReconcileSuccess', 'Success'),
    ),
  ),
  of(
    'longhorn.io/v1beta2 Volume',
    'faulted',
    { state: 'detached', robustness: 'faulted', ...all(yes('Scheduled'), no('Restore'), no('TooManySnapshots')) },
    {
      state: 'detached',
      robustness: 'unknown',
      kubernetesStatus: { pvStatus: 'Bound', workloadsStatus: [{ podStatus: 'Failed' }] },
      ...all(yes('Scheduled'), no('Restore')),
    },
  ),
  of(
    'ceph.rook.io/v1 CephCluster',
    'full osd',
    {
      phase: 'Ready',
      state: 'Created',
      message: 'Cluster created successfully',
      ceph: { health: 'HEALTH_ERR', details: { OSD_FULL: { severity: 'HEALTH_ERR', message: '1 full osd(s)' } } },
      ...all(yes('Ready', 'ClusterCreated')),
    },
    {
      phase: 'Ready',
      state: 'Created',
      ceph: { health: 'HEALTH_OK', previousHealth: 'HEALTH_ERR' },
      ...all(yes('Ready', 'ClusterCreated')),
    },
  ),
  of(
    'kafka.strimzi.io/v1beta2 KafkaConnector',
    'topic is gone',
    {
      connectorStatus: {
        connector: { state: 'RUNNING' },
        tasks: [{ id: 0, state: 'FAILED', trace: 'ConnectException: the topic is gone' }],
      },
      ...all(yes('NotReady', 'Throwable', 'The following tasks have failed: 0. The topic is gone')),
    },
    all(yes('ReconciliationPaused')),
  ),
  of(
    'kafka.strimzi.io/v1beta2 Kafka',
    'Exceeded timeout',
    all(
      yes(
        'NotReady',
        'TimeoutException',
        'Exceeded timeout of 300000ms while waiting for Pods resource x-0 to be ready',
      ),
    ),
    all(yes('NotReady', 'Creating', 'Kafka cluster is being deployed')),
  ),
  of(
    'pkg.crossplane.io/v1 Provider',
    'MANIFEST_UNKNOWN',
    all(no('Installed', 'UnpackingPackage', 'cannot unpack package: MANIFEST_UNKNOWN')),
    all(no('Installed', 'UnpackingPackage'), unsure('Healthy', 'UnknownPackageRevisionHealth')),
  ),
  of(
    'rds.aws.upbound.io/v1beta1 Instance',
    'InvalidParameterValue',
    all(
      no('Ready', 'Creating'),
      yes('Synced', 'ReconcileSuccess'),
      no('LastAsyncOperation', 'AsyncCreateFailure', 'async create failed: InvalidParameterValue'),
    ),
    {
      atProvider: { status: 'creating' },
      ...all(no('Ready', 'Creating'), yes('Synced', 'ReconcileSuccess'), no('AsyncOperation', 'Ongoing')),
    },
  ),
  of(
    'cluster.x-k8s.io/v1beta1 Machine',
    'instance was terminated',
    {
      phase: 'Failed',
      failureReason: 'UpdateError',
      failureMessage: 'the instance was terminated',
      ...all(yes('BootstrapReady')),
    },
    {
      phase: 'Provisioning',
      ...all(
        no('Ready', 'WaitingForBootstrapData', '1 of 2 completed', { severity: 'Info' }),
        no('NodeHealthy', 'WaitingForNodeRef', '', { severity: 'Info' }),
      ),
    },
  ),
  of(
    'controlplane.cluster.x-k8s.io/v1beta1 KubeadmControlPlane',
    'etcd member',
    {
      ready: true,
      ...all(
        yes('Ready'),
        yes('Available'),
        no('EtcdClusterHealthy', 'EtcdClusterUnhealthy', 'etcd member x-2 has no machine', { severity: 'Error' }),
      ),
    },
    {
      ready: true,
      ...all(
        no('Ready', 'RollingUpdateInProgress', 'Rolling 3 replicas with outdated spec', { severity: 'Warning' }),
        yes('Available'),
        no('MachinesSpecUpToDate', 'RollingUpdateInProgress', '', { severity: 'Warning' }),
      ),
    },
  ),
  of(
    'serving.knative.dev/v1 Revision',
    'exit code 3',
    all(
      no('Active', 'NoTraffic', 'The target is not receiving traffic.', { severity: 'Info' }),
      no('ContainerHealthy', 'ExitCode3', 'Container failed with: exit code 3'),
      no('Ready', 'ExitCode3', 'Container failed with: exit code 3'),
    ),
    all(
      no('Active', 'NoTraffic', 'The target is not receiving traffic.', { severity: 'Info' }),
      yes('ContainerHealthy'),
      yes('Ready'),
      yes('ResourcesAvailable'),
    ),
  ),
  of(
    'keda.sh/v1alpha1 ScaledObject',
    'falling back',
    {
      health: { 's0-queue': { numberOfFailures: 9, status: 'Failing' } },
      ...all(
        yes('Ready', 'ScaledObjectReady'),
        no('Active', 'ScalerNotActive'),
        yes('Fallback', 'FallbackExists', 'At least one trigger is falling back on this scaled object'),
      ),
    },
    {
      health: { 's0-queue': { numberOfFailures: 0, status: 'Happy' } },
      ...all(
        yes('Ready', 'ScaledObjectReady'),
        no('Active', 'ScalerNotActive'),
        no('Fallback', 'NoFallbackFound'),
        unsure('Paused'),
      ),
    },
  ),
  of(
    'velero.io/v1 Backup',
    'location s3',
    { phase: 'FailedValidation', validationErrors: ['the storage location s3 is read-only'] },
    {
      phase: 'Completed',
      warnings: 2,
      hookStatus: { hooksAttempted: 1 },
      progress: { itemsBackedUp: 9, totalItems: 9 },
    },
  ),
  of(
    'velero.io/v1 BackupStorageLocation',
    'NoSuchBucket',
    { phase: 'Unavailable', message: 'BackupStorageLocation "x" is unavailable: NoSuchBucket' },
    { phase: 'Available', lastValidationTime: ago(20) },
  ),
  of(
    'tekton.dev/v1 PipelineRun',
    'Failed: 1',
    all(no('Succeeded', 'Failed', 'Tasks Completed: 2 (Failed: 1, Cancelled 0), Skipped: 1')),
    all(unsure('Succeeded', 'Running', 'Tasks Completed: 1 (Failed: 0, Cancelled 0), Incomplete: 2, Skipped: 0')),
  ),
  of(
    'kyverno.io/v2 UpdateRequest',
    'source resource',
    { state: 'Failed', message: 'the source resource was not found' },
    { state: 'Skip' },
  ),
  of(
    'monitoring.coreos.com/v1 Prometheus',
    'pod x-0',
    all(
      no('Available', 'NoPodReady', 'shard 0: pod x-0: containers with unready status: [prometheus]'),
      yes('Reconciled'),
    ),
    {
      paused: false,
      shardStatuses: [{ shardID: '0', unavailableReplicas: 0 }],
      ...all(yes('Available'), yes('Reconciled')),
    },
  ),
];
