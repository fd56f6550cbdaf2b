export const DECODE = 'streamwatcher.go:109] Unable to decode an event from the watch stream:';

export const klog = (text: string, level = 'E') => `${level}0412 08:00:00.000000       1 ${text}`;

export const PYTHON_WATCH = [
  'Traceback (most recent call last):',
  '  File "/venv/lib/python3.11/site-packages/kubernetes/watch/watch.py", line 178, in stream',
  '    for line in iter_resp_lines(resp):',
];

export const FABRIC8 = '2024-04-12 08:00:00,120 WARN [io.fab.kub.cli.dsl.int.WatchConnectionManager] Exec Failure';
