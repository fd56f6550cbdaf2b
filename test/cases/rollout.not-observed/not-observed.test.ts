import { expect, test } from 'vitest';
import { Redactor } from '../../../src/core/redact/redactor';
import * as k from '../../harness/rules/world';

const serving = { readyReplicas: 1, availableReplicas: 1 };

test('rollout.not-observed gives the controller time', () => {
  const changed = (seconds: number) => {
    const managedFields = [{ time: k.ago(seconds) }, { time: k.ago(1), subresource: 'status' }];
    const raw = k.object(
      'Deployment',
      'api',
      { replicas: 1 },
      { replicas: 1, ...serving },
      { generation: 2, managedFields },
    );
    return k.diagnose([new Redactor().object(raw)]).outline;
  };
  expect(changed(45)).toEqual(k.stalling('rollout.not-observed'));
  expect(changed(3)).toEqual([]);
});
