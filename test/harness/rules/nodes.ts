// The lab has one node, which every test shares. These wordings are the kubelet's and the node controller's.
import { worker } from './placement';
import * as k from './world';

export const down = (status: string, reason: string, message: string, spec: object = {}) =>
  worker('n1', spec, {}, [{ type: 'Ready', status, reason, message }]);

const NOT_READY = { key: 'node.kubernetes.io/not-ready', effect: 'NoSchedule' };

export function newNode(age: number, message = 'NetworkReady=false cni plugin not initialized') {
  const ready = { type: 'Ready', status: 'False', reason: 'KubeletNotReady', message };
  const node = worker('w9', { taints: [NOT_READY] }, {}, [ready]);
  return { ...node, metadata: { ...node.metadata, creationTimestamp: k.ago(age) } };
}
