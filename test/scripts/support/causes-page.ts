import { join } from 'node:path';
import { anchorOf, REFERENCE_PAGE } from '../../../src/core/report/reference';
import { RULES } from '../../../src/core/rules/registry';
import type { Rule } from '../../../src/core/rules/rule';
import { compareText } from '../../../src/core/util/collections';
import { checkout } from '../../harness/lab/system/paths';

export const causesFile = join(checkout, REFERENCE_PAGE);

const HEAD = `<!-- Written by \`npm run causes\` from each rule's \`about\`. Edit the rule, not this page. -->

# Causes

Ids are public, and none is ever renamed. Pods of one workload that fail alike are one finding. A symptom comes first
only when nothing deeper is visible, and then says what to look at next.`;

/** In the order in which a pod meets them. */
const AREAS: Record<string, string> = {
  apply: 'Applying manifests',
  helm: 'Helm',
  gitops: 'GitOps',
  rollout: 'Rollouts',
  job: 'Jobs',
  autoscale: 'Autoscaling',
  admission: 'Admission',
  schedule: 'Scheduling',
  volume: 'Volumes',
  image: 'Images',
  config: 'Configuration',
  cert: 'Certificates',
  cloud: 'Cloud identity',
  container: 'Containers',
  probe: 'Probes',
  service: 'Services',
  route: 'Ingresses and routes',
  mesh: 'Service meshes',
  network: 'The network',
  node: 'Nodes',
  api: 'The API server',
  stream: 'Watch streams',
  object: 'Objects of any kind',
  unknown: 'Unrecognised failures',
};

const areaOf = (cause: string) => cause.slice(0, cause.indexOf('.'));
const link = (cause: Rule['cause']) => `[${cause}](#${anchorOf(cause)})`;
const sentence = (text: string) => (text.endsWith('.') ? text : `${text}.`);

/** Several rules may find one cause, each in its own input. */
function entry(cause: Rule['cause']): string[] {
  const abouts = RULES.flatMap((rule) => (rule.cause === cause && rule.about) || []);
  const notFor = abouts.flatMap((about) => about.notFor ?? []);
  return [
    `### ${cause}`,
    ...abouts.map(({ when, isSymptom }) => `${isSymptom ? '*A symptom.* ' : ''}${sentence(when)}`),
    ...notFor.map((text) => `**Not for:** ${sentence(text)}`),
  ];
}

export function causesPage(): string {
  const causes = [...new Set(RULES.map(({ cause }) => cause))].sort(compareText);
  const sections = [...new Set([...Object.keys(AREAS), ...causes.map(areaOf)])]
    .map((area) => ({ title: AREAS[area] ?? area, members: causes.filter((cause) => areaOf(cause) === area) }))
    .filter(({ members }) => members.length > 0);
  const index = sections.map(({ title, members }) => `| ${title} | ${members.map(link).join(', ')} |`);
  const body = sections.flatMap(({ title, members }) => [`## ${title}`, ...members.flatMap(entry)]);
  return `${[HEAD, ['| Area | Causes |', '|---|---|', ...index].join('\n'), ...body].join('\n\n')}\n`;
}
