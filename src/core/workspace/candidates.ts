// The ways in which the workspace could have made a live object.
import { kindOf } from '../kinds/summarize';
import type { ObjectRef } from '../model/ref';
import type { LiveObject } from '../model/workspace';
import { objectOf, scalarsOf, stringOf } from '../util/json';
import { chartOfTemplate, valuesOf, type Chart } from './charts';
import { compare, resembles, type Comparison } from './comparison';
import { below, merged, textOf, valueAt, type Declaration, type Field } from './fields';
import { ALIAS, type FileIndex } from './file-index';
import { chainsOf, isPatch, namespaceSetBy, renamed, stepsOf, type Chain } from './kustomizations';
import { kustomized } from './kustomize';
import { objectsOfTemplate } from './template';

export interface Candidate extends Comparison {
  object: Field;
  /** The manifest, the base or the template. */
  declaration: Declaration;
  /** A file puts it in the live object's namespace, or that has none. */
  isPlaced: boolean;
}

const SELECTING_KINDS = new Set(['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet']);
const CHART_LABELS = ['app.kubernetes.io/name', 'app'];

/** One is left out only if another accounts for all that it does, and for more. */
export function candidatesFor(index: FileIndex, live: LiveObject): Candidate[] {
  const files = index.withKind(live.ref.kind.split('.')[0] ?? '');
  const rendered = files.flatMap(([file]) => {
    const chart = chartOfTemplate(index, file);
    return chart ? fromTemplate(index, chart, file, live) : [];
  });
  if (live.release && rendered.length > 0) return bestOf(rendered);
  const named = files.filter(([, { names }]) => names.some((name) => name === ALIAS || live.ref.name.includes(name)));
  const through = (chainsFor: (file: string) => Chain[]): Candidate[] =>
    named.flatMap(([file, { names }]) =>
      chainsFor(file).flatMap((chain) => {
        const steps = stepsOf(index, chain);
        const mayFit = names.some((name) => name === ALIAS || renamed(name, steps) === live.ref.name);
        return mayFit ? fromManifest(index, file, steps, live) : [];
      }),
    );
  const whole = through((file) => chainsOf(index, file));
  // A base may be applied by itself too.
  const plain = whole.length > 0 ? whole : through((file) => chainsOf(index, file).flatMap(innerChains));
  // What no tool manages was not installed from a chart, if a manifest has it.
  return bestOf(plain.length > 0 && !live.isManaged ? plain : [...plain, ...rendered]);
}

/** The whole objects of a file: no template's, and no patch. */
export function manifestsIn(index: FileIndex, file: string, isBase = false): Declaration[] {
  if (chartOfTemplate(index, file) || isPatch(index, file)) return [];
  return index.declarations(file, isBase ? 'base' : 'manifest').filter(({ document: { value } }) => {
    const isPart = !isBase && SELECTING_KINDS.has(stringOf(value.kind) ?? '') && !objectOf(value.spec).selector;
    return stringOf(value.apiVersion) && !isPart;
  });
}

/** Without a namespace, if no file gives one. */
export function refThrough({ document: { value } }: Declaration, steps: readonly Declaration[]): ObjectRef | undefined {
  const { name, namespace } = objectOf(value.metadata);
  const kind = kindOf(value);
  if (!kind || typeof name !== 'string') return undefined;
  return { kind, name: renamed(name, steps), namespace: namespaceSetBy(steps) ?? stringOf(namespace) };
}

export function innerChains(chain: Chain): Chain[] {
  return chain.slice(1).map((_, count) => chain.slice(0, count + 1));
}

function fromManifest(index: FileIndex, file: string, steps: readonly Declaration[], live: LiveObject): Candidate[] {
  return manifestsIn(index, file, steps.length > 0).flatMap((declaration) => {
    const ref = refThrough(declaration, steps);
    if (ref?.kind !== live.ref.kind || ref.name !== live.ref.name) return [];
    if (ref.namespace && live.ref.namespace && ref.namespace !== live.ref.namespace) return [];
    const object = kustomized(index, declaration, steps);
    const isPlaced = !!ref.namespace || !live.ref.namespace;
    return { object, declaration, isPlaced, ...compare(object, live) };
  });
}

function fromTemplate(index: FileIndex, chart: Chart, file: string, live: LiveObject): Candidate[] {
  if (!mayRender(index.text(file), chart, live)) return [];
  const known = (value: string | undefined): Field => ({ value });
  const release = new Map([
    ['Name', known(live.release)],
    ['Namespace', known(live.ref.namespace)],
    ['Service', known('Helm')],
  ]);
  const { defaults, overrides } = valuesOf(index, chart, live.release);
  const render = (layers: readonly Field[]): Candidate[] => {
    const [lowest = { value: null }, ...upper] = [...defaults, ...layers];
    const values = upper.reduce((base, over) => merged(base, over, 'values'), lowest);
    const root = {
      keys: new Map([
        ['Values', values],
        ['Chart', chart.metadata],
        ['Release', { keys: release }],
      ]),
    };
    return objectsOfTemplate(file, index.text(file), root).flatMap((object) => {
      const declaration = object.site?.declaration;
      if (!declaration || !isRenderedAs(object, chart, live)) return [];
      const comparison = compare(object, live);
      // Any chart may name an object after its release, so the name alone proves little.
      const isAlike = isOfChart(chart, live) || resembles(comparison);
      return isAlike ? { object, declaration, isPlaced: false, ...comparison } : [];
    });
  };
  const singles = overrides.map((layer) => ({ layer, candidates: render([layer]) }));
  const first = bestOf([...render([]), ...singles.flatMap(({ candidates }) => candidates)]);
  // Helm is often given two: one for all environments, and one for this.
  const useful = singles.filter(({ candidates }) => candidates.some((each) => first.includes(each))).slice(0, 5);
  const pairs = useful.flatMap(({ layer: under }) =>
    useful.flatMap(({ layer: over }) => (under === over ? [] : render([under, over]))),
  );
  return [...first, ...pairs.filter((pair) => first.some((single) => isBetter(pair, single)))];
}

/** Spares the work on the other charts of a large workspace. */
function mayRender(template: string, chart: Chart, live: LiveObject): boolean {
  if (isOfChart(chart, live)) return true;
  return [...template.matchAll(/^metadata:[^]*?^ +name: *["']?(.*?)["']? *(?: #.*)?$/gm)].some(([, name = '']) => {
    const pieces = name.split(/(\{\{.*?\}\})/).map((piece) => {
      if (!piece.startsWith('{{')) return piece;
      return /^\W*Release\.Name\W*$/.test(piece) ? live.release : undefined;
    });
    return !/\{\{\W*(?:include|template)\b/.test(name) && spells(pieces, live.ref.name);
  });
}

/** A piece that is not known stands for any text. */
function spells(pieces: readonly (string | undefined)[], name: string): boolean {
  const pattern = pieces.map((piece) => piece?.replace(/\W/g, '\\$&') ?? '.*').join('');
  return new RegExp(`^${pattern.replace(/(?:\.\*)+/g, '.*')}$`).test(name);
}

function isRenderedAs(object: Field, chart: Chart, live: LiveObject): boolean {
  const { kind, name, namespace } = live.ref;
  const apiVersion = textOf(below(object, 'apiVersion'));
  const declaredKind = textOf(below(object, 'kind'));
  const declaredNamespace = textOf(below(object, 'metadata', 'namespace'));
  if ((apiVersion ? kindOf({ kind: declaredKind, apiVersion }) : declaredKind) !== kind) return false;
  if (declaredNamespace && namespace && declaredNamespace !== namespace) return false;
  const declared = below(object, 'metadata', 'name');
  if (!spells((declared?.parts ?? [declared]).map(textOf), name)) return false;
  // Most charts name their objects in a helper, which is not followed.
  return textOf(declared) === name || isOfChart(chart, live);
}

function isOfChart({ name }: Chart, { ref, release, fields, templatePath }: LiveObject): boolean {
  const labels = scalarsOf(
    valueAt(fields, templatePath ? [...templatePath, 'metadata', 'labels'] : ['spec', 'selector']),
  );
  const chartLabel = (labels['helm.sh/chart'] ?? labels.chart)?.replace(/-v?\d+\.\d.*/, '');
  if (chartLabel) return chartLabel === name;
  return release === name || `-${ref.name}-`.includes(`-${name}-`) || CHART_LABELS.some((key) => labels[key] === name);
}

function bestOf(candidates: readonly Candidate[]): Candidate[] {
  return candidates.filter((each) => !candidates.some((other) => isBetter(other, each)));
}

/** What a template leaves to a helper is neither right nor wrong, so both what fits and what does not are weighed. */
function isBetter(one: Candidate, other: Candidate): boolean {
  const missesOf = ({ conflicts, unset }: Candidate): Set<string> => new Set([...conflicts, ...unset]);
  const [ours, theirs] = [missesOf(one), missesOf(other)];
  // The source's image is often ahead of the cluster's, as just after its edit.
  const extra = [...theirs].filter((key) => !ours.has(key));
  if (extra.length > 0 && extra.every((key) => key.endsWith('/image') && other.conflicts.includes(key))) return false;
  if (ours.size > theirs.size || one.same.length < other.same.length) return false;
  return (ours.size < theirs.size || one.same.length > other.same.length) && [...ours].every((key) => theirs.has(key));
}
