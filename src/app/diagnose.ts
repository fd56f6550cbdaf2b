import { LoginHost } from '../cluster/auth/host';
import { NoClusterError, resolveEndpoint, type ClusterChoice, type ResolvedContext } from '../cluster/auth/kubeconfig';
import { Discovery } from '../cluster/discovery';
import { ApiClient } from '../cluster/http/client';
import { RequestError } from '../cluster/http/errors';
import { isSilence } from '../cluster/http/request';
import { fetchNamespacePresence } from '../cluster/namespace-presence';
import { writeRecording } from '../cluster/recording/recording-file';
import type { Recording } from '../cluster/recording/recording-format';
import { Diagnosis } from '../core/engine/diagnose';
import { withHistory } from '../core/engine/history';
import { listGap } from '../core/evidence/list';
import { runsPods } from '../core/kinds/index';
import { isCustomKind } from '../core/kinds/served';
import { refOf } from '../core/kinds/summarize';
import type { Report } from '../core/model/finding';
import { InputError } from '../core/model/input-error';
import type { KindInfo } from '../core/model/kinds';
import type { ObjectRef } from '../core/model/ref';
import type { Redactor } from '../core/redact/redactor';
import { namespacePresence, type NamespacePresence } from '../core/world/namespaces';
import type { Scope } from '../core/world/scope';
import { World } from '../core/world/world';
import { firstDumpGap } from './dump/gaps';
import { loadRecording } from './dump/read';
import { observationsOf } from './recorded';
import { emptyRecording, takeSnapshot, type Snapshot } from './snapshot';
import { isNoNamesake, kindInCluster, kindInRecording, refTo } from './target';

export interface DiagnoseRequest extends ClusterChoice {
  /** Its kind is in any of kubectl's spellings. */
  target?: Pick<ObjectRef, 'kind' | 'name'>;
  namespace?: string;
  allNamespaces?: boolean;
  /** Read this file and no cluster. */
  recording?: string;
  save?: string;
  /** Also report the faults that ended within this time. */
  sinceMs?: number;
  /** For a caller that goes on to mask text of the same cluster. */
  redactor?: Redactor;
}

export interface DiagnoseResult {
  world: World;
  scope: Scope;
  report: Report;
  /** Names a list that timed out or a part of a dump that was not read, without which the report is no all-clear. */
  unread?: string;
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
  const report = withHistory(diagnosis.world, scope, diagnosis.report(scope));
  // A cluster that could not be read is the finding, and cannot be asked what exists.
  if (recording.clientErrors.length === 0) requireScope(diagnosis.world, scope, presence);
  if (request.save) await writeRecording(request.save, { ...recording, scope });
  const timedOut = recording.coverage.find(
    ({ kind, why }) => why && isSilence(why) && (!isCustomKind(kind) || kind === scope.target?.kind),
  );
  return { world: diagnosis.world, scope, report, unread: timedOut ? listGap(timedOut) : firstDumpGap(recording) };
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
  onContext?.(endpoint.context);
  const client = new ApiClient(endpoint);
  try {
    const discovery = request.target && new Discovery(client);
    const kind = request.target && discovery && (await kindInCluster(request.target.kind, client, discovery));
    if (kind instanceof RequestError)
      return replay({ ...emptyRecording({}), clientErrors: [{ url: kind.url, text: kind.asMessage().text }] }, {});
    const isEverywhere = request.allNamespaces || kind?.namespaced === false;
    const scope = scopeIn(request.namespace ?? (isEverywhere ? undefined : endpoint.namespace), request, kind);
    const snapshot = await takeSnapshot(client, scope, {
      isForSaving: request.save !== undefined,
      redactor: request.redactor,
      targetKind: kind,
      discovery: kind && isCustomKind(kind.kind) ? discovery : undefined,
      onProgress,
    });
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
  if (isAsSaved) return replay(recording, { ...recording.scope, ...(request.sinceMs && { sinceMs: request.sinceMs }) });
  const { target } = request;
  const kind = target && kindInRecording(target.kind, recording);
  const ref = target && kind && refTo(kind, target.name, undefined);
  const objects = recording.objects.filter((object) => isNoNamesake(ref, refOf(object)));
  const namespace = request.namespace ?? held ?? (ref && kind.namespaced ? onlyNamespaceOf(ref, objects) : undefined);
  return replay({ ...recording, objects }, scopeIn(namespace, request, kind));
}

function replay(recording: Recording, scope: Scope): Scoped {
  return { diagnosis: new Diagnosis(new World(observationsOf(recording))), recording, scope };
}

function scopeIn(
  namespace: string | undefined,
  { target, sinceMs }: DiagnoseRequest,
  kind: KindInfo | undefined,
): Scope {
  if (kind?.namespaced && !namespace) throw new InputError('A name needs its namespace: give -n in place of -A');
  return { namespace, target: target && kind && refTo(kind, target.name, namespace), ...(sinceMs && { sinceMs }) };
}

function onlyNamespaceOf({ kind, name }: ObjectRef, objects: Recording['objects']): string {
  const namespaces = objects
    .map(refOf)
    .flatMap((ref) => (ref?.kind === kind && ref.name === name ? (ref.namespace ?? []) : []));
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
  const named = `${target.kind} "${target.name}"${target.namespace ? ` in namespace ${namespace}` : ''}`;
  if (world.covers(target.kind, target.namespace)) throw new InputError(`There is no ${named}`);
  throw new InputError(
    runsPods(target.kind)
      ? `Found no pods of ${named}, and its kind could not be listed`
      : `Could not read ${named}: its kind could not be listed`,
  );
}
