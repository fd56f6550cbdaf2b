import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('a part of a table or a description', () => {
  const expiry = (left: string) =>
    `CERTIFICATE   EXPIRES                  RESIDUAL TIME\napiserver     Mar 01, 2026 10:00 UTC   ${left}`;

  testPastes([
    [expiry('<invalid>'), ['error api.cert-expired']],
    [expiry('211d'), []],
  ]);
});
