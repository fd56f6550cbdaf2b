import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('a program’s end', () => {
  testPastes([
    ["Error: '/srv/data' is not writable", ['error container.permission-denied']],
    ['Error: the field is not writable', ['warning unknown.error']],
    ['Cannot open /srv/gc.log due to Permission denied', ['error container.permission-denied']],
    ['a permission denied page', []],
  ]);
});
