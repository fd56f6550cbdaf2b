// Helm charts, and the files that may hold their values.
import type { FieldPath } from '../model/origin';
import { isObject, objectOf, scalarOf, stringOf } from '../util/json';
import { below, fieldOf, valueAt, type Field } from './fields';
import { isKustomization, type FileIndex } from './file-index';
import { baseName, folderOf } from './paths';

export interface Chart {
  folder: string;
  name: string;
  /** What a template knows as `.Chart`. */
  metadata: Field;
}

const MAX_OVERRIDES = 40;
/** Where Flux and Argo CD name a chart, and where they keep its values. */
const EMBEDDED: readonly [kind: string, charts: FieldPath[], values: FieldPath][] = [
  [
    'HelmRelease',
    [
      ['spec', 'chart', 'spec', 'chart'],
      ['spec', 'chartRef', 'name'],
    ],
    ['spec', 'values'],
  ],
  [
    'Application',
    [
      ['spec', 'source', 'chart'],
      ['spec', 'source', 'path'],
    ],
    ['spec', 'source', 'helm', 'valuesObject'],
  ],
];

/** The innermost that the file is in. */
function chartAround(index: FileIndex, file: string): Chart | undefined {
  const charts = index.cached(chartsOf);
  for (let folder = folderOf(file); folder; folder = folderOf(folder))
    if (charts.has(folder)) return charts.get(folder);
  return undefined;
}

export function chartOfTemplate(index: FileIndex, file: string): Chart | undefined {
  const chart = chartAround(index, file);
  return chart && file.startsWith(`${chart.folder}/templates/`) ? chart : undefined;
}

/** `defaults` always apply, the last on top. Any of the `overrides` may have been given to Helm. */
export function valuesOf(index: FileIndex, chart: Chart, release?: string): { defaults: Field[]; overrides: Field[] } {
  const own = `${chart.folder}/values.yaml`;
  const read = (file: string): Field[] =>
    index
      .declarations(file, 'values')
      .filter(({ document: { value } }) => !(value.apiVersion && value.kind))
      .map((each) => fieldOf(each));
  const names = [chart.name, baseName(chart.folder), release ?? chart.name];
  const isOverride = (file: string): boolean => {
    if (file === own || baseName(file) === 'Chart.yaml' || isKustomization(file)) return false;
    const around = chartAround(index, file);
    // What is in ci/ and tests/ tests the chart.
    if (around) return around === chart && !/^\/(?:templates|crds|ci|tests)\//.test(file.slice(chart.folder.length));
    const words = `-${apartFrom(chart.folder, file).replace(/[/._]/g, '-')}-`;
    return names.some((name) => words.includes(`-${name}-`));
  };
  const files = index
    .files()
    .filter((file) => names.some((name) => file.includes(name)) && isOverride(file))
    .sort()
    .slice(0, MAX_OVERRIDES);
  const parent = baseName(folderOf(chart.folder)) === 'charts' ? chartAround(index, chart.folder) : undefined;
  const outer = parent && valuesOf(index, parent, release);
  const sections = (layers: readonly Field[] = []): Field[] =>
    layers.flatMap((layer) => {
      const global = below(layer, 'global');
      const section = below(layer, chart.name) ?? layer;
      const keys = new Map([
        ...((section !== layer && section.keys) || []),
        ...(global ? [['global', global] as const] : []),
      ]);
      return keys.size > 0 ? { site: section.site, keys } : [];
    });
  return {
    defaults: [...read(own), ...sections(outer?.defaults)],
    overrides: [...files.flatMap(read), ...embeddedValues(index, chart), ...sections(outer?.overrides)],
  };
}

/** Without the folders that both are in, one of which may be named like the chart. */
function apartFrom(folder: string, file: string): string {
  let shared = folder;
  while (shared && !file.startsWith(`${shared}/`)) shared = folderOf(shared);
  return file.slice(shared.length);
}

function embeddedValues(index: FileIndex, { name, folder }: Chart): Field[] {
  const names = [name, baseName(folder)];
  return EMBEDDED.flatMap(([kind, charts, values]) =>
    index
      .withKind(kind)
      .filter(([file]) => names.some((each) => index.text(file).includes(each)))
      .flatMap(([file]) => index.declarations(file, 'values'))
      .filter(({ document: { value } }) => value.kind === kind && isObject(valueAt(value, values)))
      .filter(({ document: { value } }) =>
        charts.some((path) => names.includes(baseName(stringOf(valueAt(value, path)) ?? ''))),
      )
      .map((declaration) => fieldOf(declaration, values)),
  );
}

function chartsOf(index: FileIndex): Map<string, Chart> {
  const charts = new Map<string, Chart>();
  for (const file of index.files().filter((each) => baseName(each) === 'Chart.yaml')) {
    const folder = folderOf(file);
    const [declaration] = index.declarations(file, 'values');
    const name = scalarOf(objectOf(declaration?.document.value).name) ?? baseName(folder);
    const written = (key: string): Field => below(declaration && fieldOf(declaration), key) ?? { value: '' };
    const keys = new Map([
      ['Name', { value: name }],
      ['Version', written('version')],
      ['AppVersion', written('appVersion')],
    ]);
    charts.set(folder, { folder, name, metadata: { keys } });
  }
  return charts;
}
