import { testPastes } from '../../harness/rules/text';

testPastes([
  ['0/3 nodes are available: 1 Insufficient cpu, 3 Insufficient nvidia.com/gpu.', ['error schedule.no-device']],
  [
    '0/3 nodes are available: 1 Insufficient cpu, 2 Insufficient nvidia.com/gpu.',
    ['error schedule.insufficient-resources'],
  ],
  ['0/3 nodes are available: 3 cannot allocate all claims.', ['error schedule.no-device']],
]);
