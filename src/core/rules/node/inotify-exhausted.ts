import { activeMatches, POD_EFFECTS } from '../../analysis/active-matches';
import { attribute } from '../../analysis/attribution';
import { messageEvidence } from '../../analysis/evidence';
import { messagePattern } from '../../patterns/message-pattern';
import type { Rule } from '../rule';

const NO_INSTANCES = messagePattern([
  ['Go', /[Ww]atcher\W{1,12}too many open files/, 'failed to create fsnotify watcher: too many open files'],
  ['Go', /notify\w{0,8}\W{1,12}too many open files/, 'inotify_init: too many open files'],
  ['systemd', /(?:inotify object|directory watch): Too many open/, 'Failed to allocate directory watch: Too many open'],
  ['.NET', /number of inotify instances has been reached/, 'on the number of inotify instances has been reached'],
  ['Java', /limit of inotify instances reached/, 'User limit of inotify instances reached or too many open files'],
  ['Python', /inotify instance limit reached/, 'OSError: [Errno 24] inotify instance limit reached'],
]);
const NO_WATCHES = messagePattern([
  ['kubelet', /inotify_add_watch.{0,400}no space left/, 'inotify_add_watch /sys/fs/cgroup: no space left on device'],
  ['Node.js', /limit for number of file watchers reached/, 'ENOSPC: System limit for number of file watchers reached'],
  ['.NET', /number of inotify watches has been reached/, 'on the number of inotify watches has been reached'],
  ['Java', /limit of inotify watches reached/, 'User limit of inotify watches reached'],
  ['Python', /inotify watch limit reached/, 'OSError: [Errno 28] inotify watch limit reached'],
]);

export const inotifyExhausted: Rule = {
  cause: 'node.inotify-exhausted',
  about: {
    when: 'A program or the kubelet cannot watch files, because the node’s inotify instances or watches are used up.',
    notFor: '“Too many open files” from a socket or a file.',
  },
  explains: POD_EFFECTS,
  detect: (world) =>
    activeMatches(world, NO_INSTANCES, NO_WATCHES).map(({ message }) => {
      const [what, amount] = NO_WATCHES.test(message.text) ? ['watches', 1_048_576] : ['instances', 8192];
      return {
        ...attribute(world, message),
        certainty: 'likely',
        brief: `out of inotify ${what}`,
        summary: `The inotify ${what} of ${world.pod(message.subject)?.node ?? 'the node'} are used up. All pods that run as one user share them.`,
        evidence: [messageEvidence(message)],
        fixes: [
          {
            title: `Raise fs.inotify.max_user_${what} on the node`,
            detail: 'In /etc/sysctl.d/. A pod cannot set it for itself.',
            settings: `fs.inotify.max_user_${what} = ${amount}`,
          },
        ],
      };
    }),
};
