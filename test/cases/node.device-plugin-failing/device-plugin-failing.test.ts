import { testPastes } from '../../harness/rules/text';

testPastes([
  [
    'Pod was rejected: Allocate failed due to no healthy devices present; cannot allocate unhealthy devices example.com/fpga',
    ['error node.device-plugin-failing'],
  ],
  ['Failed to initialize NVML: Driver/library version mismatch', ['error node.device-plugin-failing']],
  ['Registered device plugin for example.com/fpga with Kubelet', []],
]);
