import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('a program’s end', () => {
  testPastes([
    ['Error: ER_NOT_SUPPORTED_AUTH_MODE', ['error container.dependency-rejected']],
    ['Error: ER_PARSE_ERROR', ['warning unknown.error']],
    [
      'AuthenticationError: invalid username-password pair or user is disabled.',
      ['error container.dependency-rejected'],
    ],
    ['ValueError: invalid username', []],
  ]);
});

describe('a client’s own words', () => {
  testPastes([
    [
      "redis.exceptions.ReadOnlyError: You can't write against a read only replica.",
      ['error container.dependency-rejected'],
    ],
    ['sqlite3.ReadOnlyError: attempt to write a readonly database', []],
  ]);
});
