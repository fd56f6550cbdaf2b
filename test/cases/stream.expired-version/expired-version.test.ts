import { klog, PYTHON_WATCH } from '../../harness/rules/stream-text';
import { testWordings } from '../../harness/rules/text';

testWordings('info stream.expired-version', {
  'client-go': [klog('reflector.go:270] watch of *v1.Pod ended with: too old resource version: 5012 (7340)', 'W')],
  fluentd: ['2024-04-12 08:00:00 +0000 [info]: 410 Gone encountered. Restarting pod watch to reset resource versions.'],
  curl: ['{"type":"ERROR","object":{"kind":"Status","message":"too old resource version: 1 (675)","code":410}}'],
});

testWordings('warning stream.expired-version', {
  'a loop': [1, 2, 3, 4, 5, 6].map(
    (second) => `2024-04-12T08:00:0${second}Z WARN watch failed: too old resource version: 5012 (7340)`,
  ),
});

testWordings('error stream.expired-version', {
  Python: [
    ...PYTHON_WATCH,
    'kubernetes.client.exceptions.ApiException: (410)',
    'Reason: Expired: too old resource version: 5012 (7340)',
  ],
  fabric8: ['io.fabric8.kubernetes.client.WatcherException: too old resource version: 5012 (7340)'],
});
