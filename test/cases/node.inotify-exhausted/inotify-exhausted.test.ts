import { testPastes } from '../../harness/rules/text';

testPastes([
  ['failed to create fsnotify watcher: too many open files', ['error node.inotify-exhausted']],
  ['inotify_add_watch /sys/fs/cgroup/cpu: no space left on device', ['error node.inotify-exhausted']],
  ['http: Accept error: accept tcp [::]:80: accept4: too many open files; retrying in 5ms', []],
]);
