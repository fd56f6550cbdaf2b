import type { V1PodTemplateSpec } from '@kubernetes/client-node';
import type { Labels } from '../../model/facts';
import { fieldsOf, type Wire } from '../../model/wire';
import { scalarsOf } from '../../util/json';

type TemplateHolder = { template: string };

const knownLabels = new WeakMap<TemplateHolder, Labels>();

/** The pod template of a workload or a revision, which keep it as compact JSON. */
export function templateOf({ template }: TemplateHolder): Wire<V1PodTemplateSpec> {
  return JSON.parse(template) as Wire<V1PodTemplateSpec>;
}

export function templateLabelsOf(holder: TemplateHolder): Labels {
  const labels = knownLabels.get(holder) ?? scalarsOf(fieldsOf(templateOf(holder).metadata).labels);
  knownLabels.set(holder, labels);
  return labels;
}
