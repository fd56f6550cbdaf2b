import { activeMatches, POD_EFFECTS } from '../../analysis/active-matches';
import { messagePattern } from '../../patterns/message-pattern';
import type { Rule } from '../rule';
import { apiDetection } from './detection';

export const QUOTA_SPENT = messagePattern(
  /mvcc: database space exceeded|etcdserver: no space|alarm:NOSPACE|alarm(?: raised)?\W{1,4}(?:\S{1,80}\W)?NOSPACE|ALARM NOSPACE|"alarm":"NOSPACE"|message exceeded backend quota/,
);

export const etcdFull: Rule = {
  cause: 'api.etcd-full',
  about: {
    when: 'etcd’s database has reached its quota, so it refuses every write.',
    notFor: 'One object that is too large.',
  },
  explains: [...POD_EFFECTS, 'api.etcd-unhealthy'],
  detect: (world) =>
    activeMatches(world, QUOTA_SPENT)
      .filter(({ message }) => !/disarm|deactivate/i.test(message.text + (message.section?.command ?? '')))
      .map(({ message }) =>
        apiDetection(world, message, {
          brief: 'etcd is full',
          summary: 'etcd’s database has reached its quota, and refuses every write until the alarm is cleared.',
          fixes: [
            {
              title: 'Compact etcd, defragment each member, then disarm the alarm',
              detail:
                'Take a snapshot first. Then, in turn: etcdctl compact REVISION; etcdctl defrag; etcdctl alarm disarm',
            },
            { title: 'Delete what filled it, or raise --quota-backend-bytes', detail: 'The default is 2 GiB.' },
          ],
        }),
      ),
};
