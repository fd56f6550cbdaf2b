import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

const repeated = (times: number, line: string) => Array<string>(times).fill(line).join('\n');

describe('a part of a table or a description', () => {
  const waitsForRuntime = (status: string) =>
    `edge-2   ${status}   worker   4d\n\n${repeated(3, 'I0301 10:00:00.000000 7 kubelet.go:1] skipping pod synchronization - [container runtime is down]')}`;

  testPastes([
    [waitsForRuntime('NotReady'), ['error node.runtime-down Node/edge-2']],
    [waitsForRuntime('Ready'), []],
  ]);
});

describe('a node’s own log', () => {
  testPastes([
    ['GenericPLEG: Unable to retrieve pods: rpc error', ['error node.runtime-down']],
    ['GenericPLEG: Relisting', []],
  ]);
});
