// A check of manifests against a cluster that is made of objects.
import { stringify } from 'yaml';
import { forecast } from '../../../src/core/engine/check/forecast';
import { readInput } from '../../../src/core/engine/check/manifests';
import type { Planned } from '../../../src/core/engine/check/planned';
import { asApplied } from '../../../src/core/engine/check/updates';
import { definitionOf } from '../../../src/core/kinds/index';
import { refOf } from '../../../src/core/kinds/summarize';
import { outline } from '../cli';

export const namespace = 'shop';
const yamlOf = (objects: object[]) => objects.map((each) => stringify(each)).join('---\n');
const placed = (object: any): any =>
  asApplied(object, definitionOf(object.kind)?.namespaced === false ? undefined : namespace);
export const object = (kind: string, name: string, more: object = {}, apiVersion = 'v1') => ({
  apiVersion,
  kind,
  metadata: { name },
  ...more,
});
export const node = (name: string, spec = {}, labels = {}) => ({
  kind: 'Node',
  metadata: { name, uid: name, labels: { 'kubernetes.io/hostname': name, disk: 'ssd', ...labels } },
  spec,
  status: { allocatable: { cpu: '2', memory: '4Gi', pods: '110' } },
});
export const withPods = (workload: any, ...nodes: string[]) => [
  { ...workload, status: { updatedReplicas: nodes.length } },
  ...nodes.map((nodeName, index) => ({
    kind: 'Pod',
    metadata: {
      name: `${workload.metadata.name}-1-${index}`,
      uid: `${index}`,
      labels: { ...workload.spec.template.metadata.labels, 'pod-template-hash': '1' },
      ownerReferences: [{ kind: workload.kind, name: workload.metadata.name, controller: true }],
    },
    spec: { ...workload.spec.template.spec, nodeName },
    status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
  })),
];

export interface Options {
  live?: any[];
  nodes?: object[];
  denied?: string[];
  autoscaler?: string;
  /** By the name of the object. */
  refusals?: Record<string, Planned['refusals']>;
}

/** As for a context with no dry run, unless refusals are given. */
export function check(
  objects: object[],
  { live = [], nodes = [node('n1')], denied = [], autoscaler, refusals = {} }: Options = {},
) {
  const text = yamlOf(objects);
  const input = readInput([{ file: 'all.yaml', text }]);
  const held = [
    ...live.map((each) => ({
      ...placed(each),
      metadata: { ...each.metadata, ...placed(each).metadata, uid: 'u' },
      status: each.status,
    })),
    ...nodes,
  ];
  const planned = input.manifests.map((manifest): Planned => {
    const after = placed(structuredClone(manifest.value));
    const ref = refOf(after)!;
    const before = live.find(({ kind, metadata }) => kind === ref.kind && metadata.name === ref.name);
    const hasNewPods = JSON.stringify(before?.spec?.template) !== JSON.stringify(after.spec?.template) || !before;
    return {
      manifest,
      ref,
      kind: definitionOf(ref.kind),
      after,
      change: before ? 'update' : 'create',
      hasNewPods,
      refusals: refusals[ref.name] ?? [],
    };
  });
  const kinds =
    'Pod Node Service Secret ConfigMap ServiceAccount PersistentVolumeClaim PersistentVolume StorageClass LimitRange IngressClass';
  const coverage = kinds
    .split(' ')
    .map((kind) => ({ kind, state: denied.includes(kind) ? ('denied' as const) : ('complete' as const) }));
  const state = {
    now: Date.now(),
    objects: held.filter(({ kind }) => !denied.includes(kind)),
    coverage,
    answers: [],
    autoscaler,
  };
  const { findings, gaps } = forecast(state, planned, input);
  const lines = text.split('\n');
  const lineOf = (origin: any) => lines[origin.line - 1].trim();
  return {
    findings,
    gaps,
    /** Each finding, with the line that it is on. */
    said: outline(findings).map((line, index) => `${line} @ ${lineOf(findings[index].evidence[0].origin)}`),
    edits: findings
      .flatMap(({ fixes }) => fixes.flatMap(({ edit, furtherEdits = [] }) => (edit ? [edit, ...furtherEdits] : [])))
      .map(({ origin, find, replace }) => lineOf(origin).replace(find, replace)),
  };
}
