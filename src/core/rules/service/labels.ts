import type { PodFacts } from '../../model/facts';

export const PER_POD_LABEL = /hash$|pod-name$|pod-index$|generation$/;
const RELEASE_LABEL = /chart$|version$|managed-by$/;

export function ownLabels({ labels = {} }: PodFacts): [string, string][] {
  return Object.entries(labels).filter(([key]) => !PER_POD_LABEL.test(key));
}

/** A selector of labels that change with each release or revision would empty its Service. */
export function lastingLabels(pod: PodFacts): [string, string][] {
  return ownLabels(pod).filter(([key]) => !RELEASE_LABEL.test(key));
}

export function labelText(labels: [string, string][]): string {
  return labels.map((label) => label.join('=')).join(',');
}
