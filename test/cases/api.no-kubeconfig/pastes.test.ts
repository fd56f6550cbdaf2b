import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

describe('the API server', () => {
  testPastes([
    [
      'error: unable to read client-key /home/u/k.key for dev due to open /home/u/k.key: no such file or directory',
      ['error api.no-kubeconfig'],
    ],
    ['error: unable to read /home/u/app.key: no such file or directory', ['warning unknown.error']],
  ]);
});
