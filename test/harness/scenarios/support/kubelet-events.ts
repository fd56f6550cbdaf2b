import { randomUUID } from 'node:crypto';
import { waitFor } from '../../lab/wait';
import { pod } from '../../manifests';
import type { Stage } from './stage';

/**
 * Waits for the events that the kubelet has recorded so far. It posts them one at a time and in order, on a busy
 * machine long after a pod's status. So this has it refuse a pod in `marks`, and waits for that event.
 */
export async function awaitKubeletEvents(marks: Stage): Promise<void> {
  const name = `mark-${randomUUID()}`;
  const tooLarge = { resources: { requests: { cpu: '10000' } } };
  await marks.apply(pod(name, { container: tooLarge, pod: { nodeName: marks.lab.nodeName } }));
  const isPosted = async () => (await marks.get('events', `--field-selector=involvedObject.name=${name}`)).items[0];
  await waitFor('the kubelet to post its events', isPosted, { timeoutMs: 120_000, intervalMs: 2500 });
}
