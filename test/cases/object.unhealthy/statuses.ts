import { ago } from '../../harness/rules/world';

export interface Operator {
  apiVersion: string;
  kind: string;
  degraded: object;
  /** What the finding must quote. */
  fact: string;
  /** Healthy, progressing or suspended. */
  harmless: object;
  harmlessSpec?: object;
}

const condition =
  (status: string) =>
  (type: string, reason?: string, message?: string, more: object = {}) => ({
    type,
    status,
    reason,
    message,
    lastTransitionTime: ago(600),
    ...more,
  });
export const [yes, no, unsure] = [condition('True'), condition('False'), condition('Unknown')];
export const all = (...conditions: object[]) => ({ conditions });
export const earlier = { lastTransitionTime: ago(9000) };
export const of = (type: string, fact: string, degraded: object, harmless: object, harmlessSpec?: object): Operator => {
  const [apiVersion, kind] = type.split(' ');
  return { apiVersion, kind, fact, degraded, harmless, harmlessSpec };
};
