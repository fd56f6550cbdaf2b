import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('a part of a table or a description', () => {
  const conditions = (status: string, reason: string) =>
    `Conditions:\n  Type  Status  Reason  Message\n  OutOfDisk  Unknown  NodeStatusUnknown  Kubelet stopped posting node status.\n  Ready  ${status}  ${reason}  see its log`;

  testPastes([
    ['edge-2   NotReady   worker   4d', ['error node.not-ready Node/edge-2']],
    ['edge-2   Ready   worker   4d', []],
    [conditions('False', 'KubeletNotReady'), ['error node.not-ready']],
    [conditions('True', 'KubeletReady'), []],
  ]);
});
