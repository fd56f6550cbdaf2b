import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('a stream', () => {
  testPastes([
    ['java.io.IOException: GOAWAY received', ['warning stream.goaway']],
    ['rpc error: GOAWAY received', []],
  ]);
});
