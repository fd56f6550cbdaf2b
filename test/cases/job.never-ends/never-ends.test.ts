import { expect, test } from 'vitest';
import { testPastes } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

function outlived(name: string, list = 'containers') {
  const other = { name, restartPolicy: list === 'containers' ? undefined : 'Always' };
  const statuses = [
    { name: 'main', state: k.exited(0, { at: 60 }) },
    { name, ...k.running() },
  ];
  const pod = k.pod('a', undefined, {
    meta: k.ownedBy('Job', 'export'),
    spec: { restartPolicy: 'Never', [list]: list === 'containers' ? [{ name: 'main' }, other] : [other] },
    status: { containerStatuses: statuses, initContainerStatuses: statuses },
  });
  return k.diagnose([pod]).outline;
}

test('tells a proxy from a second worker and from a native sidecar', () => {
  expect(outlived('istio-proxy')).toEqual(['error job.never-ends Job/export']);
  expect(outlived('upload')).toEqual(['info job.never-ends Job/export']);
  expect(outlived('istio-proxy', 'initContainers')).toEqual([]);
});

testPastes([['export   1/2   NotReady   0   3h', ['warning job.never-ends Pod/export']]]);
