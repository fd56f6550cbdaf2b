// What the kubelet would say of a pod's spec, and of the Secrets and ConfigMaps that it names.
import type { ConfigObject } from '../../evidence/config';
import { summarizePod } from '../../kinds/pod';
import { templateOf } from '../../kinds/shared/template';
import type { PodFacts, Reference, WorkloadFacts } from '../../model/facts';
import type { FieldPath } from '../../model/origin';
import type { ObjectRef } from '../../model/ref';
import { capitalized } from '../../util/format';
import { objectOf, type JsonObject } from '../../util/json';
import type { Cluster } from './cluster';
import { fieldAt, nameOf, pathsIn, type Planned, type Prediction } from './planned';
import { templatePathOf } from './pods';
import { NO_ACCOUNT } from './refusals';

/** A controller puts these in every namespace. */
const EVERYWHERE = ['kube-root-ca.crt', 'openshift-service-ca.crt'];

export class Kubelet {
  /** By namespace: the Secrets whose keys matter. */
  private readonly keyed = new Map<string | undefined, Set<string>>();

  constructor(private readonly cluster: Cluster) {}

  predictions(pods: ReadonlyMap<Planned, PodFacts>): Prediction[] {
    const { cluster } = this;
    const running = cluster.now.workloads.filter(
      ({ ref, desired, kind }) => !cluster.inInput(ref) && desired > 0 && kind !== 'Job',
    );
    const predictions = [
      ...[...pods].flatMap(([about, pod]) => [
        ...this.ofReferences(about, pod),
        ...this.ofAccount(about, pod),
        ...ofContainers(about, pod),
      ]),
      ...running.flatMap((workload) => this.ofRemovedKeys(workload)),
    ];
    for (const [namespace, names] of this.keyed)
      cluster.needs.push({ ...secretsOf(namespace), names: [...names], lines: [] });
    return predictions;
  }

  private ofReferences(about: Planned, pod: PodFacts): Prediction[] {
    const found = new Map<string, Prediction>();
    const add = (text: string, { path }: Reference, written: string, isGuess?: boolean): void => {
      const root = [...(templatePathOf(about.ref) ?? []), ...path];
      const paths = fieldsWith(about.manifest.value, root, written);
      const earlier = found.get(text)?.paths ?? [];
      found.set(text, { about, speaker: 'kubelet', podOf: about.ref, text, isGuess, paths: [...earlier, ...paths] });
    };
    for (const reference of required(pod)) {
      const { kind, name, keys } = reference;
      const ref = { kind, namespace: about.ref.namespace, name };
      if (this.cluster.lacks(ref)) add(`${kind.toLowerCase()} "${name}" not found`, reference, name);
      const known = keys.length > 0 ? this.keysAfter(ref) : undefined;
      // The keys of a Secret in the cluster are only those that its managedFields list.
      const isGuess = kind === 'Secret' && !this.cluster.inInput(ref);
      for (const key of keys) if (known && !known.includes(key)) add(noKey(ref, key), reference, key, isGuess);
    }
    return [...found.values()];
  }

  /** Its pods run on, and the next one does not start. */
  private ofRemovedKeys(workload: WorkloadFacts): Prediction[] {
    return required(summarizePod(templateOf(workload), workload)).flatMap(({ kind, name, keys }) => {
      const ref = { kind, namespace: workload.ref.namespace, name };
      const about = this.cluster.inInput(ref);
      if (!about || keys.length === 0) return [];
      const [before, after] = [this.keysBefore(ref), this.keysAfter(ref)];
      const paths = [[about.manifest.value.stringData ? 'stringData' : 'data']];
      const evidence = [{ text: `${nameOf(workload.ref)} needs it for its next pod` }];
      return keys
        .filter((key) => before?.includes(key) && after?.includes(key) === false)
        .map((key): Prediction => ({
          about,
          speaker: 'kubelet',
          podOf: workload.ref,
          text: noKey(ref, key),
          paths,
          evidence,
        }));
    });
  }

  /** For a pod that the server was not asked about. */
  private ofAccount(about: Planned, { serviceAccount: name = 'default', ref: { namespace } }: PodFacts): Prediction[] {
    const isAsked = about.pod || about.refusals.some(({ text }) => NO_ACCOUNT.test(text));
    if (isAsked || name === 'default' || !this.cluster.lacks({ kind: 'ServiceAccount', namespace, name })) return [];
    const text = `error looking up service account ${namespace}/${name}: serviceaccount "${name}" not found`;
    return [{ about, speaker: 'controller', text }];
  }

  private keysBefore(ref: ObjectRef): readonly string[] | undefined {
    if (ref.kind === 'Secret') return this.secret(ref)?.keys;
    const live = this.cluster.knows(ref.kind, ref.namespace) ? this.cluster.raw(ref) : undefined;
    return live && keysIn(live);
  }

  /** Undefined where they are not known, or a controller has yet to write them. */
  private keysAfter(ref: ObjectRef): readonly string[] | undefined {
    const { cluster } = this;
    const planned = cluster.inInput(ref);
    if (!planned) {
      const isRewritten = cluster.applied.others.some(
        (each) =>
          cluster.inInput(each.ref) && each.provides?.some(({ name }) => ref.kind === 'Secret' && name === ref.name),
      );
      const keys = isRewritten ? undefined : this.keysBefore(ref);
      if (ref.kind !== 'Secret' || keys?.length !== 0) return keys;
      cluster.gaps.add(`Could not tell which keys Secret ${ref.name} has, since its values are not read`);
      return undefined;
    }
    const { value } = planned.manifest;
    const own = keysIn(ref.kind === 'Secret' ? value : planned.after);
    if (keysIn(value).length === 0 || value.type === 'kubernetes.io/service-account-token') return undefined;
    if (ref.kind !== 'Secret') return own;
    // Keys that someone else has added stay.
    const writes = this.secret(ref)?.writes ?? [];
    const others = writes.filter(({ keys }) => writes.length > 1 && !keys.some((key) => own.includes(key)));
    return [...own, ...others.flatMap(({ keys }) => keys)];
  }

  private secret({ namespace, name }: ObjectRef): ConfigObject | undefined {
    const { cluster } = this;
    this.keyed.set(namespace, (this.keyed.get(namespace) ?? new Set<string>()).add(name));
    return cluster.now
      .answer({ ...secretsOf(namespace), names: [], lines: [] })
      ?.objects.find((each) => each.name === name);
  }
}

function secretsOf(namespace: string | undefined): { type: 'config'; kind: 'Secret'; workload: ObjectRef } {
  return { type: 'config', kind: 'Secret', workload: { kind: 'Namespace', namespace, name: namespace ?? '' } };
}

/** The kubelet sets up only the volumes that a container mounts. */
function required({ references, containers }: PodFacts): Reference[] {
  const mounted = new Set(containers.flatMap(({ mounts }) => mounts.map(({ volume }) => `volume ${volume}`)));
  return references.filter(
    ({ kind, name, optional, via }) =>
      kind !== 'PersistentVolumeClaim' &&
      !optional &&
      !EVERYWHERE.includes(name) &&
      (!via.startsWith('volume ') || mounted.has(via)),
  );
}

function ofContainers(about: Planned, pod: PodFacts): Prediction[] {
  return pod.containers.flatMap(({ name: container, specPath, security, probes, ports }) => {
    const root = [...(templatePathOf(about.ref) ?? []), ...specPath];
    const said = { about, speaker: 'kubelet', podOf: about.ref, container } as const;
    const isRoot = security.runAsNonRoot === true && security.runAsUser === 0;
    const unnamed = Object.entries(probes).flatMap(([kind, probe]) => {
      const port = probe?.port ?? '0';
      if (/^\d+$/.test(port) || ports.some(({ name }) => name === port)) return [];
      const text = `${capitalized(kind)} probe errored: strconv.Atoi: parsing "${port}": invalid syntax`;
      return { ...said, text, paths: fieldsWith(about.manifest.value, [...root, `${kind}Probe`], port) };
    });
    return [
      ...unnamed,
      ...(isRoot
        ? [{ ...said, text: "CreateContainerConfigError: container's runAsUser breaks non-root policy" }]
        : []),
    ];
  });
}

/** The fields below `root` that have this value, but for the name of `root` itself. */
export function fieldsWith(object: JsonObject, root: FieldPath, value: string): FieldPath[] {
  const paths = pathsIn(fieldAt(object, root), root).filter(
    (path) => fieldAt(object, path) === value && path.at(-1) !== 'path' && path.length > root.length + 1,
  );
  return paths.length > 0 ? paths : [root];
}

function keysIn({ data, binaryData, stringData }: JsonObject): string[] {
  return Object.keys({ ...objectOf(data), ...objectOf(binaryData), ...objectOf(stringData) });
}

function noKey({ kind, namespace, name }: ObjectRef, key: string): string {
  return `couldn't find key ${key} in ${kind} ${namespace}/${name}`;
}
