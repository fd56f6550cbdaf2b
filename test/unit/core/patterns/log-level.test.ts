import { expect, test } from 'vitest';
import { inferredLevel } from '../../../../src/core/patterns/log-level';

test.for([
  ['error', '{"level":"error","msg":"x"}'],
  ['error', '{"level":50,"time":1772366400000,"msg":"x"}'],
  ['fatal', '{"level":60,"msg":"x"}'],
  ['info', '{"level":30,"msg":"ERROR is a word"}'],
  ['info', '{"msg":"ERROR is a word","severity":"INFO"}'],
  ['warning', 'ts=2026-03-01T12:00:00Z level=warn msg="x failed"'],
  ['error', 'E0301 12:00:00.000000       1 sync.go:7] x'],
  ['error', 'fail: Shop.Orders[13]'],
  ['info', '12:00:00 INFO sent an alert severity=critical'],
  ['info', 'info: retrying what failed'],
  ['error', 'TypeError: rate is undefined'],
  ['error', "wget: can't connect to remote host"],
  [undefined, 'checked 12 files, 0 failed'],
  [undefined, 'loaded /srv/error.html'],
  ['error', '10.1.0.4 - - [01/Mar/2026:12:00:00 +0000] "POST /pay?id=200 HTTP/1.1" 502 404'],
  ['info', '10.1.0.4 - - [01/Mar/2026:12:00:00 +0000] "GET /error HTTP/2.0" 200 503'],
  ['error', 'INFO:     10.1.0.4:5120 - "GET /pay HTTP/1.1" 500 Internal Server Error'],
  ['error', '[GIN] 2026/03/01 - 12:00:00 | 500 |  1.2ms |  10.1.0.4 | GET      "/pay"'],
  ['error', 'Completed 500 Internal Server Error in 3ms'],
  ['error', '{"level":30,"req":{"method":"GET","url":"/pay"},"res":{"statusCode":503}}'],
  ['warning', 'level=error method=GET path=/pay status=404'],
  [undefined, 'GET /pay 503 ms'],
  ['info', 'level=info msg=imported code=500'],
])('%s: %s', ([level, line = '']) => {
  expect(inferredLevel(line)).toBe(level);
});
