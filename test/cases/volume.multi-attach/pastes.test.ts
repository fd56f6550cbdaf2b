import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('a node’s own log', () => {
  testPastes([
    ['the volume is currently attached to different node n2', ['error volume.multi-attach']],
    ['the volume is attached to node n2', []],
  ]);
});
