import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('a stream', () => {
  testPastes([
    ['unable to decode an event from the watch stream: got short buffer with n=0', ['warning stream.cut']],
    ['unable to decode the picture: got short buffer with n=0', []],
    ['F0301 10:00:00.000000 7 helpers.go:9] error: unexpected EOF', ['error stream.cut']],
    ['tar: error: unexpected EOF', ['warning unknown.error']],
  ]);
});
