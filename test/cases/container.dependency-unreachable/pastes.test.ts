import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('a program’s end', () => {
  const refused = 'Error: connect ECONNREFUSED 10.2.0.4:5432';
  const beside = (status: string) => `till-0   0/1   ${status}   6   9m\ndb-0   1/1   Running   0   9m\n\n${refused}`;

  testPastes([
    [
      beside('CrashLoopBackOff'),
      ['error container.dependency-unreachable Pod/till-0', '→ error container.crash Pod/till-0'],
    ],
    [beside('OOMKilled'), ['error container.oom-killed Pod/till-0']],
    [
      'panic: dial tcp 10.2.0.4:5432: connect: connection refused',
      ['error container.dependency-unreachable', '→ error container.crash'],
    ],
    ['panic: assignment to entry in nil map', ['error container.crash']],
    ['PSQLException: Connection to ledger:5432 refused.', ['warning container.dependency-unreachable']],
    ['INFO Connection to ledger:5432 refused, retrying', []],
    ['ERROR Could not connect to the database', ['warning container.dependency-unreachable']],
    ['ERROR Could not connect the dots', []],
  ]);
});
