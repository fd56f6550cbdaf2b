import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('a part of a table or a description', () => {
  const piped = (state: string) => `| till-0 | ${state} | 4 | 9m |`;

  testPastes([
    ['till-0   0/1   CrashLoopBackOff', ['error container.crash Pod/till-0']],
    ['till-0   1/1   Running', []],
    [piped('0/1 | CrashLoopBackOff'), ['error container.crash Pod/till-0']],
    [piped('1/1 | Running'), []],
  ]);
});

describe('a program’s end', () => {
  const log = (...lines: string[]) => ['$ kubectl logs till-0', ...lines].join('\n');

  testPastes([
    [log('starting', "KeyError: 'RATE'"), ['error container.crash Pod/till-0']],
    [log("KeyError: 'RATE'", 'GET /ready 200'), []],
    ['F0301 10:00:00.000000 7 main.go:9] error: no rates', ['error container.crash']],
    ['F0301 10:00:00.000000 7 helpers.go:9] error: no rates', []],
    ['ERROR problem running manager: leader election lost', ['error container.crash']],
    ['INFO leader election enabled', []],
    ['Error: failed to create containerd task: mkdir /work: not a directory', ['error container.crash']],
    [
      'Error: failed to create containerd task: OCI runtime create failed: exec: "til": executable file not found',
      ['error container.bad-command'],
    ],
  ]);
});
