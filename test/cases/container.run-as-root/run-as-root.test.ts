import { describe, expect, test } from 'vitest';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const refused = (reason: string, message: string) => k.diagnose([...k.stuck(), k.pod('a', k.waiting(reason, message))]);

describe('container.run-as-root', () => {
  test.each([
    ['container has runAsNonRoot and image will run as root (pod: "a_prod(1)", container: main)', 1000],
    ['container has runAsNonRoot and image has non-numeric user (nobody), cannot verify user is non-root', 65_534],
    ["container's runAsUser breaks non-root policy", 1000],
  ])('%s', (message, user) => {
    const { outline, first } = refused('CreateContainerConfigError', message);
    expect(outline).toEqual(k.stalling('container.run-as-root'));
    expect(first.fixes[0].command?.at(-1)).toContain(`"runAsUser":${user}`);
    expect(explain(`Error: ${message}`).outline).toEqual(['error container.run-as-root']);
  });

  test('is history once the container runs', () => {
    const pod = k.pod('a', k.running());
    const event = k.event(pod, 'Failed', 'Error: container has runAsNonRoot and image will run as root', {
      container: 'main',
    });
    expect(k.diagnose([...k.settled(), pod, event]).outline).toEqual([]);
  });
});
