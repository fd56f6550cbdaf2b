import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('a part of a table or a description', () => {
  const claim = (age: string) =>
    `NAME   STATUS    VOLUME   CAPACITY   ACCESS MODES   STORAGECLASS   AGE\ndata   Pending                                      fast           ${age}`;
  const pipedClaim = (status: string) =>
    `| NAME | STATUS  | VOLUME | CAPACITY | ACCESS MODES | STORAGECLASS | AGE |\n|---|---|---|---|---|---|---|\n| data | ${status.padEnd(7)} |        |          |              | fast         | 2d  |`;

  testPastes([
    [pipedClaim('Pending'), ['warning volume.unbound-claim PersistentVolumeClaim/data']],
    [pipedClaim('Bound'), []],
    [claim('2d'), ['warning volume.unbound-claim PersistentVolumeClaim/data']],
    [claim('20s'), []],
  ]);
});
