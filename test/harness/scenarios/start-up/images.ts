import { deployment } from '../../manifests';
import type { Scenario } from '../support/scenario';
import { stalling } from './stalling';

export const registryUnreachable: Scenario = {
  async setUp(stage) {
    await stage.rollOut(deployment('gallery'));
    await stage.kubectl('set', 'image', 'deployment/gallery', 'app=127.0.0.1:1/shop/gallery:2');
  },
  findings: stalling('image.registry-unreachable', 'gallery'),
  says: [/127\.0\.0\.1:1 cannot be reached from the node: it refuses the connection/],
  fixedByCommand: true,
};

/** The kernel refuses a file that is no program for this processor, whatever else it is. */
export const execFormat: Scenario = {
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
};
