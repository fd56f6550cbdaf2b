// The lab causes these with containerd and busybox. The other wordings are those of each runtime's and program's errors.
import * as k from './world';

export const dying = (lines: string[], { code = 1, ...options }: any = {}) =>
  k.diagnose([...k.stuck(), k.pod('a', k.crashLooping(k.exited(code)), options)], {
    answers: [k.logOf('a', ...lines)],
  });
