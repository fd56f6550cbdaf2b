import { deployment } from '../../harness/manifests';
import { stalling } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

export default {
  async setUp(stage) {
    const serving = (program: string) =>
      deployment('mailer', {
        container: {
          command: [program, '-f', '-p', '8080'],
          readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 },
        },
      });
    await stage.rollOut(serving('httpd'));
    await stage.apply(serving('htppd'));
  },
  findings: stalling('container.bad-command', 'mailer'),
  says: [/no executable "htppd"/, /"httpd -f -p 8080" → "htppd/],
  fixedByCommand: true,
} satisfies Scenario;
