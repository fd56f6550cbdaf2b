import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

/** The kernel refuses a file that is no program for this processor, whatever else it is. */
export default {
  async setUp(stage) {
    const volumes = [{ name: 'bin', configMap: { name: 'program', defaultMode: 0o755 } }];
    const container = { command: ['/opt/server'], volumeMounts: [{ name: 'bin', mountPath: '/opt' }] };
    const binaryData = { server: btoa('\x7fELF\x02\x02\x01'.padEnd(64, '\0')) };
    await stage.apply(
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'program' }, binaryData },
      deployment('encoder', { container, pod: { volumes } }),
    );
  },
  findings: stalling('image.wrong-architecture', 'encoder'),
  says: [/exec format error/],
} satisfies Scenario;
