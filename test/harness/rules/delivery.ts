import { expect, test } from 'vitest';
import { explain } from './text';
import * as k from './world';

export const condition = (type: string, status: string, reason = '', message = '', age = 900) => ({
  type,
  status,
  reason,
  message,
  lastTransitionTime: k.ago(age),
});

export const custom =
  (apiVersion: string, kind: string) =>
  (name: string, spec: object, status: object, meta: object = {}) => ({
    apiVersion,
    ...k.object(kind, name, spec, status, { creationTimestamp: k.ago(900), ...meta }),
  });

export const helmRelease = custom('helm.toolkit.fluxcd.io/v2', 'HelmRelease');
export const kustomization = custom('kustomize.toolkit.fluxcd.io/v1', 'Kustomization');
export const application = custom('argoproj.io/v1alpha1', 'Application');
export const notReady = (reason: string, message: string) => ({
  conditions: [condition('Ready', 'False', reason, message)],
});

/** Deployment `api`, whose pod waits for this Secret. */
export const lacksSecret = (name: string) => [
  ...k.stuck(),
  k.pod('api-1', k.waiting('CreateContainerConfigError', `secret "${name}" not found`)),
];

/** Each text gives that one finding, whose summary or first fix has the fact. */
export function eachGives(finding: string, texts: [name: string, text: string, fact: string][]) {
  test.each(texts)('%s', (_, text, fact) => {
    const { outline, findings } = explain(text);
    expect(outline.map((line) => line.split(' ').slice(0, 2).join(' '))).toEqual([finding]);
    expect(`${findings[0].summary} ${findings[0].fixes[0].title}`).toContain(fact);
  });
}

export function eachIsHarmless(texts: [name: string, text: string][]) {
  test.each(texts)('no problem: %s', (_, text) => {
    expect(explain(text).outline.filter((line) => !line.startsWith('info'))).toEqual([]);
  });
}
