import { describe, expect, test } from 'vitest';
import { dying } from '../../harness/rules/containers';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const refused = (reason: string, message: string) => k.diagnose([...k.stuck(), k.pod('a', k.waiting(reason, message))]);
const crash = k.stalling('container.crash');

describe('container.bad-command', () => {
  const found = k.stalling('container.bad-command');

  test.each([
    [
      'runc',
      'OCI runtime create failed: runc create failed: unable to start container process: exec: "srve": executable file not found in $PATH: unknown',
    ],
    [
      'Docker',
      'OCI runtime create failed: container_linux.go:348: starting container process caused "exec: \\"srve\\": stat srve: no such file or directory": unknown',
    ],
    ['crun', 'container create failed: executable file `srve` not found in $PATH: No such file or directory'],
  ])('in the words of %s', (_, message) => {
    const state = k.crashLooping(k.exited(128, { reason: 'StartError', message }));
    const { outline, first } = k.diagnose([...k.stuck(), k.pod('a', state)]);
    expect([outline, first.brief]).toEqual([found, 'no such command: srve']);
    expect(explain(message).outline).toEqual(['error container.bad-command']);
  });

  test('a container that cannot even be created', () => {
    expect(refused('CreateContainerError', 'failed to generate spec: no command specified').outline).toEqual(found);
  });

  test.each([
    '/bin/sh: 1: srve: not found',
    'sh: exec: line 0: srve: not found',
    '/entrypoint.sh: line 9: srve: command not found',
  ])('%s', (line) => {
    const { outline, first } = dying(['starting', line], { code: 127 });
    expect([outline, first.brief]).toEqual([found, 'no such command: srve']);
  });

  test('is not a command that the script went on without', () => {
    expect(dying(['sh: tput: not found', 'bye'], { code: 3 }).outline).toEqual(crash);
  });

  test.each([
    'OCI runtime exec failed: exec failed: unable to start container process: exec: "bash": executable file not found in $PATH: unknown',
    'bash: kubectl: command not found',
  ])('is not %s', (line) => expect(explain(line).outline).toEqual([]));
});
