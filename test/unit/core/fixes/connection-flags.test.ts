import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { flagsOf } from '../../../../src/cluster/auth/overrides';
import { helmLine, kubectlLine, withCommands } from '../../../../src/core/fixes/command';
import { withoutKubeconfig, withoutKubeconfigFlag } from '../../../../src/core/report/markdown-paths';

const flags = flagsOf('prod', {
  cluster: { server: 'https://ann:sesame@other:6443', 'certificate-authority': 'pki/ca.crt' },
  user: { token: 'sesame', as: 'bo', 'as-groups': ['a', 'b'] },
});
const place = { context: 'prod (as bo)', flags };
const target = { kind: 'Deployment', namespace: 'shop', name: 'web' };

test('a command is for the cluster and the user that were diagnosed, and holds no secret', () => {
  const { command = [] } = withCommands({ title: '', actions: [{ type: 'resume', target }] }, place);
  expect(command).toContain(`--certificate-authority=${resolve('pki/ca.crt')}`);
  expect(withoutKubeconfig(command).join(' ')).toBe(
    'kubectl --context=prod --server=https://USER:PASSWORD@other:6443 --certificate-authority=ca.crt --token=YOUR_TOKEN --as=bo --as-group=a --as-group=b -n shop rollout resume deployment/web',
  );
  expect(kubectlLine(place, 'shop', 'describe pod/a')).toMatch(/--server=.* --as=bo .*-n shop describe pod\/a$/);
  expect(withoutKubeconfigFlag(helmLine(['history', 'web'], 'shop', place)!)).toBe(
    'helm history web -n shop --kube-context=prod --kube-apiserver=https://USER:PASSWORD@other:6443 --kube-ca-file=ca.crt --kube-token=YOUR_TOKEN --kube-as-user=bo --kube-as-group=a --kube-as-group=b',
  );
});

test('flags that are empty change no command', () => {
  expect(
    flagsOf('prod', { cluster: { 'insecure-skip-tls-verify': false }, user: { 'as-groups': [] } }),
  ).toBeUndefined();
});
