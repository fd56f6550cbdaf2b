import { klog } from '../../harness/rules/stream-text';
import { testWordings } from '../../harness/rules/text';

testWordings('warning stream.version-skew', {
  kubelet: [
    klog('reflector.go:178] Failed to list *v1.Node: Timeout: Too large resource version: 9100, current: 9040'),
  ],
});
