// Statuses in the shape of each operator's API. They are stand-ins, model-written and model-labelled.
import { all, no, of, unsure, yes, type Operator } from './statuses';

export const MORE_OPERATORS: Operator[] = [
  of(
    'kubevirt.io/v1 VirtualMachine',
    'devices.kubevirt.io/kvm',
    {
      printableStatus: 'ErrorUnschedulable',
      created: true,
      ...all(
        no('Ready', 'GuestNotRunning', 'Guest VM is not reported as running'),
        no('PodScheduled', 'Unschedulable', '0/3 nodes are available: 3 Insufficient devices.kubevirt.io/kvm.'),
      ),
    },
    {
      printableStatus: 'Running',
      ready: true,
      volumeSnapshotStatuses: [
        { name: 'root', enabled: false, reason: 'Snapshot is not supported for this volumeSource type' },
      ],
      ...all(
        yes('Ready'),
        no('LiveMigratable', 'DisksNotLiveMigratable', 'cannot migrate VMI: PVC root is not shared'),
      ),
    },
  ),
  of(
    'cdi.kubevirt.io/v1beta1 DataVolume',
    'got 404',
    {
      phase: 'ImportInProgress',
      restartCount: 7,
      ...all(
        yes('Bound', 'Bound'),
        no('Ready'),
        no('Running', 'Error', 'Unable to connect to http data source: expected status code 200, got 404'),
      ),
    },
    { phase: 'WaitForFirstConsumer', ...all(no('Bound', 'Pending', 'PVC x Pending'), no('Ready'), no('Running')) },
  ),
  of(
    's3.services.k8s.aws/v1alpha1 Bucket',
    'AccessDenied',
    all(
      yes('ACK.Recoverable', undefined, 'AccessDenied: no s3:CreateBucket'),
      unsure('ACK.ResourceSynced', 'Unable to determine if desired resource state matches latest observed state'),
    ),
    all(no('ACK.ResourceSynced', undefined, 'Resource not synced')),
  ),
  of(
    'sql.cnrm.cloud.google.com/v1beta1 SQLInstance',
    'is not found',
    all(no('Ready', 'DependencyNotFound', 'reference ComputeNetwork prod/net is not found')),
    all(no('Ready', 'Updating', 'Update in progress')),
  ),
  of(
    'resources.azure.com/v1api20200601 ResourceGroup',
    'moonbase',
    all(
      no('Ready', 'LocationNotAvailableForResourceGroup', 'The provided location moonbase is not available', {
        severity: 'Error',
      }),
    ),
    all(
      no('Ready', 'Reconciling', 'The resource is in the process of being reconciled by the operator', {
        severity: 'Info',
      }),
    ),
  ),
  of(
    'karpenter.sh/v1 NodePool',
    'RegistrationFailed',
    all(
      yes('Ready', 'Ready'),
      yes('NodeClassReady'),
      no('NodeRegistrationHealthy', 'RegistrationFailed', 'Failed to register node'),
    ),
    all(
      yes('Ready', 'Ready'),
      yes('ValidationSucceeded'),
      unsure('NodeRegistrationHealthy', 'AwaitingReconciliation', 'object is awaiting reconciliation'),
    ),
  ),
  of(
    'karpenter.sh/v1 NodeClaim',
    'no capacity',
    all(
      unsure('Launched', 'LaunchFailed', 'creating instance, no capacity in zone b'),
      unsure('Ready', 'ReconcilingDependents', 'Initialized=Unknown, Launched=Unknown'),
    ),
    all(yes('Launched'), yes('Ready'), yes('Drifted', 'AMIDrift'), yes('Consolidatable')),
  ),
  of(
    'operators.coreos.com/v1alpha1 Subscription',
    'constraints not satisfiable',
    all(
      no('CatalogSourcesUnhealthy', 'AllCatalogSourcesHealthy'),
      yes('ResolutionFailed', 'ConstraintsNotSatisfiable', 'constraints not satisfiable: no operators found'),
    ),
    {
      state: 'AtLatestKnown',
      catalogHealth: [{ healthy: true }],
      ...all(no('CatalogSourcesUnhealthy', 'AllCatalogSourcesHealthy')),
    },
  ),
  of(
    'operators.coreos.com/v1alpha1 ClusterServiceVersion',
    'own namespace',
    {
      phase: 'Failed',
      reason: 'UnsupportedOperatorGroup',
      message: 'it cannot watch its own namespace',
      conditions: [
        { phase: 'Pending', reason: 'RequirementsUnknown' },
        { phase: 'Failed', reason: 'UnsupportedOperatorGroup' },
      ],
    },
    {
      phase: 'Succeeded',
      reason: 'InstallSucceeded',
      message: 'install strategy completed with no errors',
      conditions: [
        { phase: 'Failed', reason: 'ComponentUnhealthy' },
        { phase: 'Succeeded', reason: 'InstallSucceeded' },
      ],
    },
  ),
  of(
    'flink.apache.org/v1beta1 FlinkDeployment',
    'job.jar',
    {
      lifecycleState: 'FAILED',
      jobManagerDeploymentStatus: 'ERROR',
      error: '{"type":"DeploymentFailedException","message":"no file job.jar"}',
      jobStatus: { state: 'RECONCILING' },
      reconciliationStatus: { state: 'DEPLOYED' },
    },
    { lifecycleState: 'SUSPENDED', jobManagerDeploymentStatus: 'MISSING', jobStatus: { state: 'FINISHED' } },
    { job: { state: 'suspended' } },
  ),
  of(
    'sparkoperator.k8s.io/v1beta2 SparkApplication',
    'ExitCode: 1',
    { applicationState: { state: 'FAILED', errorMessage: 'driver container failed with ExitCode: 1' } },
    { applicationState: { state: 'RUNNING' }, executorState: { 'x-exec-1': 'FAILED', 'x-exec-2': 'RUNNING' } },
  ),
  of(
    'serving.kserve.io/v1beta1 InferenceService',
    'no model at',
    {
      modelStatus: {
        transitionStatus: 'BlockedByFailedLoad',
        states: { targetModelState: 'FailedToLoad' },
        lastFailureInfo: { reason: 'ModelLoadFailed', message: 'no model at s3://m/1' },
      },
      ...all(no('PredictorReady'), no('Ready')),
    },
    {
      modelStatus: { transitionStatus: 'InProgress', states: { targetModelState: 'Loading' } },
      ...all(unsure('PredictorReady'), unsure('Ready')),
    },
  ),
  of(
    'argoproj.io/v1alpha1 Workflow',
    'exit code 2',
    {
      phase: 'Failed',
      message: "child 'x-1' failed",
      nodes: { 'x-1': { phase: 'Failed', message: 'Error (exit code 2)' } },
      ...all(no('PodRunning'), yes('Completed')),
    },
    {
      phase: 'Running',
      nodes: { 'x-1': { phase: 'Failed', message: 'Error (exit code 2)' }, 'x-2': { phase: 'Running' } },
      ...all(yes('PodRunning')),
    },
  ),
  of(
    'kappctrl.k14s.io/v1alpha1 App',
    'undefined: port',
    {
      friendlyDescription: 'Reconcile failed: Templating dir: exit status 1',
      usefulErrorMessage: 'ytt: undefined: port',
      ...all(yes('ReconcileFailed', undefined, 'Templating dir: Error (see .status.usefulErrorMessage for details)')),
    },
    {
      friendlyDescription: 'Reconcile succeeded',
      deploy: { exitCode: 0, finished: true },
      ...all(yes('ReconcileSucceeded')),
    },
  ),
  of(
    'projectcontour.io/v1 HTTPProxy',
    'service "web" not found',
    {
      currentStatus: 'invalid',
      description: 'At least one error present, see Errors for details',
      ...all(
        no('Valid', 'ErrorPresent', 'At least one error present, see Errors for details', {
          errors: [{ type: 'ServiceError', status: 'True', message: 'service "web" not found' }],
        }),
      ),
    },
    { currentStatus: 'valid', description: 'Valid HTTPProxy', ...all(yes('Valid', 'Valid', 'Valid HTTPProxy')) },
  ),
  of(
    'flagger.app/v1beta1 Canary',
    'analysis failed',
    {
      phase: 'Failed',
      failedChecks: 0,
      ...all(no('Promoted', 'Failed', 'Canary analysis failed, Deployment scaled to zero.')),
    },
    {
      phase: 'Progressing',
      failedChecks: 1,
      ...all(unsure('Promoted', 'Progressing', 'New revision detected, progressing canary analysis.')),
    },
  ),
  of(
    'k8s.keycloak.org/v2alpha1 Keycloak',
    'CrashLoopBackOff',
    all(
      no('Ready', undefined, 'Waiting for more replicas'),
      yes('HasErrors', undefined, 'Waiting for prod/x-0 due to CrashLoopBackOff'),
      no('RollingUpdate'),
    ),
    all(no('Ready', undefined, 'Waiting for more replicas'), no('HasErrors'), yes('RollingUpdate')),
  ),
  of(
    'grafana.integreatly.org/v1beta1 GrafanaDashboard',
    'title cannot be empty',
    all(no('DashboardSynchronized', 'ApplyFailed', 'the title cannot be empty')),
    all(yes('DashboardSynchronized', 'ApplySuccessful', 'Dashboard was successfully applied to 1 instances')),
  ),
  of(
    'machineconfiguration.openshift.io/v1 MachineConfigPool',
    'on-disk state',
    all(
      no('Updated'),
      yes('Updating'),
      yes(
        'NodeDegraded',
        '1 nodes are reporting degraded status on sync',
        'Node n1 is reporting: unexpected on-disk state',
      ),
      yes('Degraded'),
    ),
    all(no('Updated'), yes('Updating', '', 'All nodes are updating'), no('NodeDegraded'), no('Degraded')),
  ),
  of(
    'metal3.io/v1alpha1 BareMetalHost',
    'BMC',
    {
      operationalStatus: 'error',
      errorType: 'registration error',
      errorMessage: 'the BMC gave no answer',
      errorCount: 4,
      provisioning: { state: 'registering' },
    },
    {
      operationalStatus: 'OK',
      errorMessage: '',
      errorCount: 0,
      poweredOn: false,
      provisioning: { state: 'available' },
    },
  ),
  of(
    'autoscaling.k8s.io/v1 VerticalPodAutoscaler',
    'targetRef',
    all(yes('ConfigUnsupported', undefined, 'Cannot read targetRef'), no('RecommendationProvided', 'NoPodsMatched')),
    all(yes('RecommendationProvided'), yes('LowConfidence')),
  ),
  of(
    'fleet.cattle.io/v1alpha1 Bundle',
    'chart requires',
    {
      display: { readyClusters: '0/1', state: 'ErrApplied' },
      ...all(no('Ready', undefined, 'ErrApplied(1) [Cluster local: chart requires kubeVersion 1.40]')),
    },
    {
      display: { readyClusters: '0/1', state: 'WaitApplied' },
      ...all(no('Ready', undefined, 'WaitApplied(1) [Cluster local]')),
    },
  ),
  of(
    'install.istio.io/v1alpha1 IstioOperator',
    'webhook',
    {
      status: 'ERROR',
      componentStatus: {
        Base: { status: 'HEALTHY' },
        Pilot: { status: 'ERROR', error: 'the webhook was not applied' },
      },
    },
    { status: 'RECONCILING', componentStatus: { Pilot: { status: 'RECONCILING' } } },
  ),
  of(
    'nvidia.com/v1 ClusterPolicy',
    'state-driver',
    {
      state: 'notReady',
      ...all(
        no('Ready', 'Error'),
        yes('Error', 'OperandNotReady', 'ClusterPolicy is not ready, states not ready: [state-driver]'),
      ),
    },
    { state: 'ready', ...all(yes('Ready', 'Reconciled'), no('Error', 'Ready')) },
  ),
];
