import { TABLE_FALLBACK } from '../../analysis/disconnects/ages';
import { messagePattern } from '../../patterns/message-pattern';
import type { RedHerring } from '../../patterns/red-herring';

export const STREAM_RED_HERRINGS: readonly RedHerring[] = [
  {
    pattern: messagePattern(/watch chan error: etcdserver: mvcc: required revision has been compacted/),
    note: 'routine after etcd compacts',
    detail: 'A quiet watch asked for a revision that etcd has dropped. Its client lists again.',
  },
  {
    pattern: messagePattern(
      /watch stream(?:: |" err=")(?:context canceled|read tcp \S{1,120} use of closed network connection)/,
    ),
    note: 'the client closed it',
    detail: 'The program stopped its own watch, as it does when it is done or shuts down.',
  },
  {
    pattern: TABLE_FALLBACK,
    note: 'only about printing',
    detail: 'kubectl got something other than a table, such as a watch’s error, and prints it in its own columns.',
  },
];
