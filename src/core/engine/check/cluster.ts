// The cluster as a check knows it, and what the input adds to that.
import { definitionOf } from '../../kinds/index';
import { isCustomGroup } from '../../kinds/served';
import { refOf, summarize } from '../../kinds/summarize';
import type { Facts } from '../../model/facts';
import { groupOf } from '../../model/kinds';
import type { EvidenceRequest, Observations } from '../../model/observations';
import { refKey, type ObjectRef } from '../../model/ref';
import { objectOf, objectsOf, stringOf, stringsOf, type JsonObject } from '../../util/json';
import { World } from '../../world/world';
import { annotationOf, fieldAt, pathsIn, type Planned } from './planned';

export interface ClusterState extends Pick<
  Observations,
  'now' | 'context' | 'kubeconfig' | 'flags' | 'coverage' | 'answers'
> {
  /** Masked. */
  objects: readonly JsonObject[];
  /** What adds nodes, or may. */
  autoscaler?: string;
}

/** Custom kinds that are often named after a workload, and create nothing for it. */
const MAKES_NOTHING =
  /^(?:\w+Monitor|PrometheusRule|VirtualService|DestinationRule|\w*Policy|\w+Autoscaler|ScaledObject|\w*Config)$/;

export class Cluster {
  /** Without the failures that it reports, which are not the input's. */
  readonly now: World;
  /** With the input's objects in place of their namesakes, and with the pods of today. */
  readonly applied: World;
  readonly needs: EvidenceRequest[] = [];
  readonly gaps = new Set<string>();
  private readonly byRef: ReadonlyMap<string, Planned>;
  private readonly raws: ReadonlyMap<string, JsonObject>;

  constructor(
    readonly state: ClusterState,
    readonly planned: readonly Planned[],
    private readonly templates: readonly JsonObject[],
  ) {
    this.byRef = new Map(planned.map((each) => [refKey(each.ref), each]));
    this.raws = new Map(state.objects.map((raw) => [refKey(refOf(raw) ?? { kind: '', name: '' }), raw]));
    const live = state.objects
      .flatMap((raw) => summarize(raw) ?? [])
      .map((facts) => ({ ...facts, statusMessages: [] }));
    this.now = this.worldOf(live);
    const own = planned.flatMap((each) => this.factsOf(each));
    const overlaid = new Map([...live, ...own].map((facts) => [refKey(facts.ref), facts]));
    for (const ref of planned.flatMap((each) => impliedBy(each, overlaid.get(refKey(each.ref)))))
      if (!overlaid.has(refKey(ref))) overlaid.set(refKey(ref), { type: 'other', ref, statusMessages: [], fields: {} });
    this.applied = this.worldOf([...overlaid.values()]);
  }

  worldOf(facts: readonly Facts[], messages: Observations['messages'] = []): World {
    const { objects: _objects, autoscaler: _autoscaler, ...observed } = this.state;
    return new World({ ...observed, facts, messages, unanswered: [], streams: [], probes: [] });
  }

  inInput(ref: ObjectRef | null | undefined): Planned | undefined {
    return ref ? this.byRef.get(refKey(ref)) : undefined;
  }

  raw(ref: ObjectRef): JsonObject | undefined {
    return this.raws.get(refKey(ref));
  }

  /** Has the kind listed. True once all its objects are known. */
  knows(kind: string, namespace?: string): boolean {
    if (!this.now.watches(kind, namespace)) this.needs.push({ type: 'list', kind, namespace });
    return this.now.covers(kind, namespace);
  }

  /** Known not to be there afterwards. */
  lacks(ref: ObjectRef): boolean {
    const isKnown = (): boolean => this.knows(ref.kind, ref.namespace);
    return !this.inInput(ref) && isKnown() && !this.applied.object(ref) && !this.mayBeMade(ref);
  }

  /** An operator, a Job or the holder of a role of the input may create it, which is a gap and no fault. */
  mayBeMade({ kind, namespace, name }: ObjectRef): boolean {
    const isNamed = (value: unknown): boolean => typeof value === 'string' && value.split(/[^\w.-]+/).includes(name);
    const maker = this.planned.find(({ ref, manifest: { value } }) => {
      if (ref.namespace && ref.namespace !== namespace) return false;
      const grants = ({ verbs, resources }: JsonObject): boolean =>
        stringsOf(verbs).includes('create') && stringsOf(resources).includes(`${kind.toLowerCase()}s`);
      if (/^(?:Cluster)?Role$/.test(ref.kind)) return objectsOf(value.rules).some(grants);
      const isOperators =
        isCustomGroup(groupOf(stringOf(value.apiVersion) ?? '')) &&
        (ref.kind === 'HelmRelease' || !definitionOf(ref.kind)) &&
        !MAKES_NOTHING.test(ref.kind);
      if (!isOperators && ref.kind !== 'Job') return false;
      const telling = pathsIn(value).filter(
        (path) => isOperators || path.some((step) => /^(?:command|args|value)$/.test(`${step}`)),
      );
      return (isOperators && name.includes(ref.name)) || telling.some((path) => isNamed(fieldAt(value, path)));
    });
    const template = this.templates.some((each) => {
      const written = objectOf(each.metadata).name;
      return each.kind === kind && (written === name || !/^[\w.-]+$/.test(stringOf(written) ?? ''));
    });
    const who = maker ? `${maker.ref.kind} ${maker.ref.name}` : template && 'a template of the input';
    if (who) this.gaps.add(`${kind} ${name} does not exist yet; ${who} may create it`);
    return !!who;
  }

  private factsOf({ ref, after, change }: Planned): Facts[] {
    // A pod of the input is placed with the others that the input creates.
    if (ref.kind === 'Pod') return [];
    const live = this.raw(ref);
    const className = (object: unknown): unknown => fieldAt(object, ['spec', 'ingressClassName']);
    // Any other status is about the spec that is being replaced.
    const statuses: Partial<Record<string, unknown>> = {
      PersistentVolumeClaim: live?.status ?? { phase: change === 'create' ? 'Pending' : undefined },
      Ingress: (className(live) === className(after) && live?.status) || {},
    };
    const { labels = {}, annotations } = objectOf(after.metadata);
    const metadata = { name: ref.name, namespace: ref.namespace, labels, annotations };
    const facts = summarize({ ...withDefaults(after, ref), metadata, status: statuses[ref.kind] });
    return facts ? [facts] : [];
  }
}

/** What the server gives a Service, for one that had no dry run. */
function withDefaults(object: JsonObject, { kind }: ObjectRef): JsonObject {
  const spec = objectOf(object.spec);
  if (kind !== 'Service' || spec.type === 'ExternalName') return object;
  const ports = objectsOf(spec.ports).map((port) => ({ targetPort: port.port, ...port }));
  return { ...object, spec: { ...spec, clusterIP: stringOf(spec.clusterIP) ?? '0.0.0.0', ports } };
}

/** The Secrets that a controller writes for it. */
function impliedBy({ ref, manifest: { value } }: Planned, facts: Facts | undefined): ObjectRef[] {
  const annotations = Object.keys(objectOf(objectOf(value.metadata).annotations));
  const isIssued = annotations.some((name) => /^cert-manager\.io\/(?:cluster-)?issuer$|tls-acme$/.test(name));
  const certified = pathsIn(isIssued ? value.spec : undefined)
    .filter((path) => path.at(-1) === 'secretName' || path.at(-3) === 'certificateRefs')
    .map((path) => fieldAt(value.spec, path));
  const served = annotationOf(value, annotations.find((name) => name.endsWith('/serving-cert-secret-name')) ?? '');
  return [
    ...((facts?.type === 'other' && facts.provides) || []),
    ...stringsOf([...certified, served || undefined]).map((name) => ({
      kind: 'Secret',
      namespace: ref.namespace,
      name,
    })),
  ];
}
