// The lab's bridge enforces no policy and has addresses to spare. The wordings for spent addresses are from public bug
// reports; those of the other plugins, CoreDNS and kube-proxy were not checked against a source.
import { expect, test } from 'vitest';
import { explain } from './text';
import * as k from './world';

const SANDBOX =
  'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "c4": ';

/** Tests each error of a plugin in a pod that waits, as a bare line, and in a pod that has started since. */
export function testSandboxErrors(cause: string, cases: string[]) {
  test.each(cases)('%s', (words) => {
    const pod = k.pod('a', k.waiting('ContainerCreating'), { ip: '' });
    const event = k.event(pod, 'FailedCreatePodSandBox', SANDBOX + words);
    expect(k.diagnose([...k.stuck(), pod, event]).outline).toEqual(k.stalling(cause));
    expect(explain(SANDBOX + words).outline).toEqual([`error ${cause}`]);
    expect(k.diagnose([...k.settled(), k.pod('a', k.running()), event]).outline).toEqual([]);
  });
}
