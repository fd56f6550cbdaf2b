// Asks the API server what it would do with each object, and with a pod of each workload.
import { resourcePath } from '../../cluster/collection';
import type { ApiClient } from '../../cluster/http/client';
import { RequestError } from '../../cluster/http/errors';
import { Gate } from '../../cluster/http/gate';
import { fetchNamespacePresence } from '../../cluster/namespace-presence';
import { Writer } from '../../cluster/writer';
import type { Manifest } from '../../core/engine/check/manifests';
import { fieldAt, nameOf, type Planned, type Refusal } from '../../core/engine/check/planned';
import { podOf, templateIn } from '../../core/engine/check/pods';
import { defines, NO_ACCOUNT, withoutEchoes } from '../../core/engine/check/refusals';
import { asApplied, contains, holdsSecret, isRecreated, updatePatch } from '../../core/engine/check/updates';
import { definitionOf } from '../../core/kinds/index';
import { PODS } from '../../core/kinds/pod';
import { refOf } from '../../core/kinds/summarize';
import { CLUSTER, refKey } from '../../core/model/ref';
import type { Redactor } from '../../core/redact/redactor';
import { oneLine } from '../../core/util/format';
import { objectOf, objectsOf, stringOf, type JsonObject } from '../../core/util/json';
import type { NamespacePresence } from '../../core/world/namespaces';
import type { Served, ServedKinds } from './served-kinds';

const MAX_AT_ONCE = 8;
/** The server's own validation, which is the same in every namespace. */
const MALFORMED = /" is invalid: |cannot be handled as/;
const CLASS_FIELDS = { priorityClassName: 'PriorityClass', runtimeClassName: 'RuntimeClass' };

interface Target extends Planned {
  kind?: Served;
}

export class DryRuns {
  readonly gaps: string[] = [];
  /** A request that got no verdict. */
  failure?: string;

  private readonly writer: Writer;
  private readonly gate = new Gate(MAX_AT_ONCE);
  private readonly presences = new Map<string, Promise<NamespacePresence>>();
  private readonly byRef = new Map<string, Target>();

  constructor(
    private readonly client: ApiClient,
    private readonly kinds: ServedKinds,
    private readonly redactor: Redactor,
    private readonly options: { namespace: string; isReadOnly?: boolean },
  ) {
    this.writer = new Writer(client);
  }

  /** Of two manifests of one object, the last counts, as it does for kubectl. */
  async identify(manifests: readonly Manifest[]): Promise<Target[]> {
    const definitions = manifests.map(({ value }) => value).filter(({ kind }) => kind === 'CustomResourceDefinition');
    for (const target of await Promise.all(manifests.map((each) => this.targetOf(each, definitions)))) {
      const key = `${refKey(target.ref)}/${target.ref.group ?? ''}`;
      const earlier = this.byRef.get(key)?.manifest.placeOf([]).origin;
      if (earlier)
        this.gaps.push(
          `Did not check ${nameOf(target.ref)} at ${earlier.file}:${earlier.line}: a later manifest replaces it`,
        );
      this.byRef.set(key, target);
    }
    return [...this.byRef.values()];
  }

  async tryAll(targets: readonly Target[]): Promise<readonly Planned[]> {
    // So that a value of a Secret is masked wherever else it turns up.
    this.redactor.objects(targets.map(({ after }) => structuredClone(after)));
    await Promise.all(
      targets.map(async (target) => {
        const leave = await this.gate.enter();
        await this.tryOne(target).finally(leave);
        this.redactor.objects([target.after, ...(target.pod ? [target.pod] : [])]);
      }),
    );
    return targets;
  }

  /** With all that the cluster's objects have told of secrets since. */
  masked(planned: readonly Planned[]): Planned[] {
    const { redactor } = this;
    return planned.map((each) => ({
      ...each,
      after: redactor.objectWithoutCopies(each.after),
      pod: each.pod && redactor.objectWithoutCopies(each.pod),
      refusals: each.refusals.map((refusal) => {
        // As an event's, whose words may be names that are also passwords.
        const { message } = redactor.object({
          kind: 'Event',
          metadata: { namespace: each.ref.namespace },
          message: refusal.text,
        });
        return { ...refusal, text: oneLine(stringOf(message) ?? '') };
      }),
    }));
  }

  private async targetOf(manifest: Manifest, definitions: readonly JsonObject[]): Promise<Target> {
    const { value } = manifest;
    const [apiVersion = '', kindName = ''] = [stringOf(value.apiVersion), stringOf(value.kind)];
    const answer = await this.kinds.find(apiVersion, kindName);
    const kind = answer instanceof RequestError ? undefined : answer;
    const definition = definitions.find(
      (each) =>
        defines(each, value) &&
        objectsOf(fieldAt(each, ['spec', 'versions'])).some(({ name }) => apiVersion.endsWith(`/${String(name)}`)),
    );
    const isNamespaced =
      kind?.namespaced ??
      (definition
        ? fieldAt(definition, ['spec', 'scope']) !== 'Cluster'
        : (definitionOf(kindName)?.namespaced ?? true));
    const { name, generateName, namespace: own } = objectOf(value.metadata);
    const namespace = isNamespaced ? (stringOf(own) ?? this.options.namespace) : undefined;
    const after = structuredClone(asApplied(value, namespace));
    const ref =
      refOf({ ...value, metadata: { namespace, name: stringOf(name) ?? `${stringOf(generateName)}*` } }) ?? CLUSTER;
    const target: Target = { manifest, ref, kind, after, change: 'unknown', hasNewPods: true, refusals: [] };
    if (answer instanceof RequestError)
      target.untried = this.failure = `${apiVersion} could not be looked up: ${answer.message}`;
    else if (!kind && definition) target.untried = 'the same input defines that kind';
    else if (!kind)
      target.refusals.push({ status: 404, text: `no matches for kind "${kindName}" in version "${apiVersion}"` });
    return target;
  }

  private async tryOne(target: Target): Promise<void> {
    const { ref, kind, after: object } = target;
    if (!kind) return;
    const { namespace } = ref;
    const isHomeless = !!namespace && (await this.presenceOf(namespace)) === 'absent';
    // The answer to a GET or a PATCH of a Secret has its values too.
    const isSecret = ref.kind === 'Secret' || holdsSecret(object);
    const isNamed = !!objectOf(object.metadata).name;
    const live = isHomeless || isSecret || !isNamed ? undefined : await this.read(target, kind);
    if (live === false) return;
    const isUpdate = !!live && !isRecreated(object);
    if (isHomeless || !isSecret) target.change = !live ? 'create' : contains(live, object) ? 'none' : 'update';
    const template = (of: JsonObject): unknown => (ref.kind === 'Pod' ? undefined : templateIn(of, ref));
    target.hasNewPods = !isUpdate || !contains(template(live), template(object));
    const replicas = fieldAt(live, ['spec', 'replicas']);
    // An autoscaler keeps them.
    if (replicas !== undefined && templateIn(object, ref))
      target.after = { ...object, spec: { replicas, ...objectOf(object.spec) } };

    if (isHomeless && !this.creates('Namespace', namespace))
      target.refusals.push({ status: 404, text: `namespaces "${namespace}" not found` });
    else if (isSecret) target.untried = 'the values of a Secret are never sent';
    else if (this.options.isReadOnly)
      target.untried = 'the context is read-only, by the setting watchglass.readOnlyContexts';
    else if (!kind.honoursDryRun) target.untried = 'its server is not known to honour a dry run';
    else if (isHomeless) await this.tryElsewhere(target, kind, object);
    else if (ref.kind === 'Pod' && !isUpdate) await this.tryPod(target, live ? renamed(object) : object, false);
    else {
      // A pod's lists have items that admission added, which only a strategic patch keeps.
      const patch = isUpdate && ref.kind !== 'Pod' ? updatePatch(object, live) : object;
      const answer = await this.send(target, () =>
        isUpdate
          ? this.writer.tryPatch(kind, ref, patch, ref.kind === 'Pod' ? 'strategic' : 'merge')
          : this.writer.tryCreate(kind, namespace, live ? renamed(object) : object),
      );
      if (answer && isUpdate) {
        const isSame = (a: unknown, b: unknown): boolean => contains(a, b) && contains(b, a);
        target.hasNewPods = !isSame(template(live), template(answer));
        const essence = ({ metadata, status: _status, ...rest }: JsonObject): unknown => [
          rest,
          objectOf(metadata).labels ?? {},
        ];
        target.change = isSame(essence(live), essence(answer)) ? 'none' : 'update';
      }
      if (answer) target.after = answer;
      // A user who may not apply the workload may still be allowed a pod, but a refused template would only be refused again.
      const pod =
        ref.kind !== 'Pod' && !target.refusals.some(({ status }) => status !== 403) && podOf(target.after, ref);
      if (pod && (target.hasNewPods || ref.kind !== 'Job')) await this.tryPod(target, pod, true);
    }
  }

  /** False if it could not be read. */
  private async read(target: Target, kind: Served): Promise<JsonObject | undefined | false> {
    try {
      return await this.client.json(resourcePath(kind, target.ref.namespace, target.ref.name));
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (error.status === 404) return undefined;
      target.untried = error.status === 403 ? `you may not get ${kind.plural}` : (this.failure = error.message);
      return false;
    }
  }

  /** Its namespace does not exist yet, so only its form can be tried. */
  private async tryElsewhere(target: Target, kind: Served, object: JsonObject): Promise<void> {
    await this.send(target, () => this.writer.tryCreate(kind, 'default', asApplied(object, 'default')));
    target.refusals = target.refusals.filter(({ text }) => MALFORMED.test(text) && target.ref.kind !== 'Pod');
    target.untried = `admission cannot be tried in namespace ${target.ref.namespace}, which the same input creates`;
  }

  private async tryPod(target: Target, pod: JsonObject, isOfPod: boolean): Promise<void> {
    const spec = { ...objectOf(pod.spec) };
    for (const [field, kind] of Object.entries(CLASS_FIELDS))
      if (this.creates(kind, stringOf(spec[field]))) delete spec[field];
    const attempt = (): Promise<JsonObject | undefined> =>
      this.send(target, () => this.writer.tryCreate(PODS, target.ref.namespace, { ...pod, spec }), isOfPod);
    target.pod = await attempt();
    // Admission stops at a missing account, before it comes to Pod Security and the policies.
    if (target.pod || !NO_ACCOUNT.test(target.refusals.at(-1)?.text ?? '')) return;
    spec.serviceAccountName = spec.serviceAccount = 'default';
    target.pod = await attempt();
  }

  private async send(
    target: Target,
    request: () => Promise<JsonObject>,
    isOfPod = false,
  ): Promise<JsonObject | undefined> {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      const { status, message } = error;
      const refusal: Refusal = {
        status,
        isOfPod,
        text: withoutEchoes(message.replace(/^HTTP \d+: /, ''), target.ref.kind),
      };
      if (!status || status === 401 || status === 429 || status >= 500)
        this.failure ??= `The dry run of ${nameOf(target.ref)} got no verdict`;
      target.refusals.push(refusal);
      return undefined;
    }
  }

  private creates(kind: string, name: string | undefined): boolean {
    return !!name && [...this.byRef.values()].some(({ ref }) => ref.kind === kind && ref.name === name);
  }

  private presenceOf(namespace: string): Promise<NamespacePresence> {
    const presence = this.presences.get(namespace) ?? fetchNamespacePresence(this.client, namespace);
    this.presences.set(namespace, presence);
    return presence;
  }
}

/** For an object that would be deleted first. */
function renamed(object: JsonObject): JsonObject {
  const { name, ...metadata } = objectOf(object.metadata);
  return { ...object, metadata: { ...metadata, generateName: `${stringOf(name)}-` } };
}
