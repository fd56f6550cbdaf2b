import { changesIn } from '../../analysis/evidence';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import type { Detection } from '../../model/detection';
import { messagePattern } from '../../patterns/message-pattern';
import { clipped } from '../../util/format';
import type { World } from '../../world/world';
import type { Rule } from '../rule';
import {
  CONTAINER_EFFECTS,
  containerErrors,
  describeContainerError,
  failingContainerWords,
  type ContainerError,
} from '../container-errors';

const BY_RUNTIME = messagePattern([
  [
    'runc',
    /(?:container process|container init|OCI runtime \w{1,10} failed).{0,200}?exec: "([^"]{0,300})": (?:executable file not found|stat .{1,300}: no such file|is a directory)/,
    'unable to start container process: exec: "till": executable file not found in $PATH',
  ],
  [
    'crun',
    /executable file [`']?([^`'\s]{0,300})[`']? ?not found in \$PATH: No such file/,
    'executable file `till` not found in $PATH: No such file or directory',
  ],
  ['crun', /executable file [`']([^`']{1,300})[`'] not found/, 'executable file `/app/till` not found'],
  ['containerd', /[Nn]o command specified/, 'failed to generate spec: no command specified'],
  [
    'Docker',
    /Container command (?:'[^']{1,300}' )?not found or does not exist/,
    "Container command 'till' not found or does not exist.",
  ],
  ['runc', /exec user process caused:? "?no such file/, 'exec user process caused: no such file or directory'],
  ['runc', /^(?:\S{1,40} )?exec (\S{1,300}): no such file or directory/, 'exec /app/till: no such file or directory'],
  [
    'tini',
    /tini \(\d{1,7}\)\] exec (\S{1,300}) failed: No such file/,
    '[FATAL tini (7)] exec till failed: No such file or directory',
  ],
  ['dumb-init', /\[dumb-init\] (\S{1,300}): No such file/, '[dumb-init] till: No such file or directory'],
]);
const BY_SHELL = messagePattern(
  /(?:^|[\s/])(?:(?:ba|da|a)?sh|[\w.-]{1,80}\.sh|[\w-]{0,40}entrypoint): (?:(?:line )?\d{1,5}: |exec: ){0,3}([^\s:]{1,300})(?:: not found|: command not found|: No such file or directory)$/,
);
/** A probe's, a hook's or a user's command, in a container that did start. */
const OF_AN_EXEC = /exec failed|exec in container|probe (?:failed|errored)|getting credentials|sandbox/i;
const NOT_FOUND_CODE = 127;

export const badCommand: Rule = {
  cause: 'container.bad-command',
  about: {
    when: 'The runtime, or the shell that is its entry point, does not find the executable. Names it',
    notFor: 'A command of a probe or of `kubectl exec`, a missing command that a script outlived',
  },
  explains: CONTAINER_EFFECTS,
  replaces: ['container.crash'],
  detect: (world) =>
    [
      ...containerErrors(world, BY_RUNTIME, OF_AN_EXEC),
      ...containerErrors(world, BY_SHELL, OF_AN_EXEC).filter(endedTheScript),
    ].map((error) => describe(world, error)),
};

function endedTheScript({ run, pod, subject, text }: ContainerError): boolean {
  if (run) return (run.exitCode ?? NOT_FOUND_CODE) === NOT_FOUND_CODE;
  // Otherwise it may be the user's own shell.
  return !pod?.containers.some(({ state }) => state) && (!!subject || /entrypoint|\/bin\/sh: |exec: /.test(text));
}

function describe(world: World, error: ContainerError): Detection {
  const { match, text, pod, name } = error;
  const command = match.slice(1).find(Boolean);
  const named = command && clipped(command, 80);
  const isUnset = /no command specified/i.test(text);
  return describeContainerError(world, error, {
    severity: 'error',
    brief: isUnset ? 'has no command' : named ? `no such command: ${named}` : 'its command is not found',
    summary: `${failingContainerWords(error)} cannot start: ${isUnset ? 'neither it nor its image names a command' : `its image has no executable ${named ? `"${named}"` : 'for its command'}`}.`,
    facts: (['command', 'image'] as const).flatMap((area) => changesIn(stepThatBrought(world, pod), area, name)),
    fix: { title: 'Correct the command, or use an image that has it', detail: adviceOn(command, text) },
  });
}

function adviceOn(command: string | undefined, text: string): string | undefined {
  if (command?.startsWith('-'))
    return 'That is a flag. A container’s "command" replaces the image’s entry point: put flags in "args".';
  if (command?.includes(' '))
    return 'The whole string is taken as one file name. Give each word as an item of its own.';
  return /user process caused|exec \S+: no such file/.test(text)
    ? 'If the file is there, its interpreter is not: look for CRLF line ends, a missing shell, or a glibc binary on Alpine.'
    : undefined;
}
