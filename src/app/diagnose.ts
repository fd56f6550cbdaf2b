import { LoginHost } from '../cluster/auth/host';
import { NoClusterError, resolveEndpoint, type ClusterChoice, type ResolvedContext } from '../cluster/auth/kubeconfig';
import { ApiClient } from '../cluster/http/client';
import { isSilence } from '../cluster/http/request';
import { fetchNamespacePresence } from '../cluster/namespace-presence';
import { writeRecording } from '../cluster/recording/recording-file';
import type { Recording } from '../cluster/recording/recording-format';
import { Diagnosis } from '../core/engine/diagnose';
import { listGap } from '../core/evidence/list';
import { isAddOn } from '../core/kinds/index';
import type { Report } from '../core/model/finding';
import { InputError } from '../core/model/input-error';
import type { ObjectRef } from '../core/model/ref';
import { objectOf } from '../core/util/json';
import { namespacePresence, type NamespacePresence } from '../core/world/namespaces';
import type { Scope } from '../core/world/scope';
import { World } from '../core/world/world';
import { loadRecording } from './dump/read';
import { observationsOf } from './recorded';
import { emptyRecording, takeSnapshot, type Snapshot } from './snapshot';

export interface DiagnoseRequest extends ClusterChoice {
  target?: Omit<ObjectRef, 'namespace'>;
  namespace?: string;
  allNamespaces?: boolean;
  /** Read this file and no cluster. */
  recording?: string;
  save?: string;
}

export interface DiagnoseResult {
  world: World;
  scope: Scope;
  report: Report;
  /** Names a list that timed out, without which the report is no all-clear. */
  timedOut?: string;
}

export interface DiagnoseListener {
  /** Before the cluster is contacted. */
  onContext?: (context: string) => void;
  onProgress?: (doing: string) => void;
}

/** One diagnosis, of a cluster or of a recording. */
export async function diagnose(
  request: DiagnoseRequest,
  listener: DiagnoseListener = {},
  logins = new LoginHost(),
): Promise<DiagnoseResult> {
  const { diagnosis, recording, scope, presence } = request.recording
    ? await fromRecording(request.recording, request)
    : await fromCluster(request, listener, logins);
  const report = diagnosis.report(scope);
  // A cluster that could not be read is the finding, and cannot be asked what exists.
  if (recording.clientErrors.length === 0) requireScope(diagnosis.world, scope, presence);
  if (request.save) await writeRecording(request.save, { ...recording, scope });
  const timedOut = recording.coverage.find(({ why }) => why && isSilence(why));
  return { world: diagnosis.world, scope, report, timedOut: timedOut && listGap(timedOut) };
}

/** `presence` is of the scope's namespace, where the lists left it in doubt. */
type Scoped = Snapshot & { scope: Scope; presence?: NamespacePresence };

async function fromCluster(
  request: DiagnoseRequest,
  { onContext, onProgress }: DiagnoseListener,
  logins: LoginHost,
): Promise<Scoped> {
  let endpoint: ResolvedContext;
  try {
    endpoint = resolveEndpoint(request, logins);
  } catch (error) {
    if (!(error instanceof NoClusterError)) throw error;
    return replay({ ...emptyRecording({}), clientErrors: [{ url: '', text: error.message }] }, {});
  }
  const isEverywhere = request.allNamespaces || request.target?.kind === 'Node';
  const scope = scopeIn(request.namespace ?? (isEverywhere ? undefined : endpoint.namespace), request);
  onContext?.(endpoint.context);
  const client = new ApiClient(endpoint);
  try {
    const snapshot = await takeSnapshot(client, scope, { isForSaving: request.save !== undefined, onProgress });
    const { namespace } = scope;
    const isInDoubt =
      namespace &&
      snapshot.recording.clientErrors.length === 0 &&
      namespacePresence(snapshot.diagnosis.world, namespace) === 'unconfirmed';
    return { ...snapshot, scope, presence: isInDoubt ? await fetchNamespacePresence(client, namespace) : undefined };
  } finally {
    client.disconnect();
  }
}

async function fromRecording(file: string, request: DiagnoseRequest): Promise<Scoped> {
  const recording = await loadRecording(file);
  const held = recording.scope.namespace;
  if (held && request.namespace && request.namespace !== held) {
    throw new InputError(`Recording ${file} holds only namespace ${held}`);
  }
  const isAsSaved = !request.target && !request.namespace && !request.allNamespaces;
  const namespace = request.namespace ?? held ?? onlyNamespaceOf(request.target, recording);
  return replay(recording, isAsSaved ? recording.scope : scopeIn(namespace, request));
}

function replay(recording: Recording, scope: Scope): Scoped {
  return { diagnosis: new Diagnosis(new World(observationsOf(recording))), recording, scope };
}

function scopeIn(namespace: string | undefined, { target }: DiagnoseRequest): Scope {
  if (target?.kind === 'Node') return { namespace, target };
  return { namespace, target: target && { kind: target.kind, namespace, name: target.name } };
}

function onlyNamespaceOf(target: ObjectRef | undefined, { objects }: Recording): string | undefined {
  if (!target || target.kind === 'Node') return undefined;
  const { kind, name } = target;
  const namespaces = objects
    .filter((object) => object.kind === kind && objectOf(object.metadata).name === name)
    .map(({ metadata }) => String(objectOf(metadata).namespace));
  const [only, another] = namespaces;
  if (only === undefined) throw new InputError(`The recording has no ${kind} "${name}"`);
  if (another !== undefined)
    throw new InputError(`${kind} "${name}" is in ${namespaces.join(' and ')}; choose with -n`);
  return only;
}

/** A slip in a name must not come back as "no problems". */
function requireScope(world: World, { namespace, target }: Scope, fetched?: NamespacePresence): void {
  const presence = namespace && (fetched ?? namespacePresence(world, namespace));
  if (presence === 'absent') throw new InputError(`There is no namespace "${namespace}"`);
  if (presence === 'unconfirmed' && !target && world.covers('Pod', namespace))
    throw new InputError(`Namespace "${namespace}" is empty or does not exist: namespaces could not be read`);
  if (!target || world.object(target) || world.podsOf(target).length > 0) return;
  if (target.kind === 'Node') {
    if (!world.covers('Node') && world.seenPodsOn(target.name).length > 0) return;
    const why = world.covers('Node') ? 'There is no' : 'Nodes could not be listed, and no pod is on';
    throw new InputError(`${why} Node "${target.name}"`);
  }
  if (isAddOn(target.kind) && !world.watches(target.kind, namespace))
    throw new InputError(`The cluster does not serve ${target.kind}s`);
  throw new InputError(
    world.covers(target.kind, namespace)
      ? `There is no ${target.kind} "${target.name}" in namespace ${namespace}`
      : `Found no pods of ${target.kind} "${target.name}" in namespace ${namespace}, and its kind could not be listed`,
  );
}
