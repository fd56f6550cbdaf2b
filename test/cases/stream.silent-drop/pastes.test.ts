import { describe, expect, test } from 'vitest';
import { explain, testPastes } from '../../harness/rules/text';

describe('a stream', () => {
  const PONG = "java.net.SocketTimeoutException: sent ping but didn't receive pong within 20000ms";

  test('whose peer is not named is only a possible fault', () => {
    expect(explain(PONG).findings).toMatchObject([{ severity: 'warning', certainty: 'possible' }]);
  });

  testPastes([
    [PONG, ['warning stream.silent-drop']],
    [`$ kubectl logs chat-0\n${PONG}`, []],
  ]);
});

describe('a client’s own words', () => {
  const watcher = (why: string) => `WARN kube_runtime::watcher: error reading a body from connection: ${why}`;

  testPastes([
    [watcher('Connection timed out (os error 110)'), ['warning stream.silent-drop']],
    [watcher('Connection reset (os error 104)'), ['warning stream.cut']],
  ]);
});
