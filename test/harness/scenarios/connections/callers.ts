import { deployment } from '../../manifests';
import type { Scenario } from '../support/scenario';
import { client, server, service } from './manifests';

const crashOf = (name: string, depth: number) => [
  `${'→ '.repeat(depth)}error container.crash Deployment/${name}`,
  `${'→ '.repeat(depth + 1)}error rollout.stalled Deployment/${name}`,
];

export const deadResolver: Scenario = {
  async setUp(stage) {
    await stage.apply(service('catalog'));
    await stage.rollOut(server('catalog'));
    const caller = client('browse', 'http://catalog/');
    Object.assign((caller.spec as any).template.spec, { dnsPolicy: 'None', dnsConfig: { nameservers: ['127.0.0.1'] } });
    await stage.apply(caller);
  },
  findings: ['error network.dns Deployment/browse', ...crashOf('browse', 1)],
  says: [/lookup of catalog fails, although that Service exists/],
};

export const scaledToZero: Scenario = {
  setUp: (stage) =>
    stage.apply(service('prices'), deployment('prices', { replicas: 0 }), client('till', 'http://prices/')),
  findings: [
    'error rollout.scaled-to-zero Deployment/prices',
    '→ error service.no-endpoints Service/prices',
    '→ → error container.dependency-unreachable Deployment/till',
    ...crashOf('till', 3),
  ],
  fixedByCommand: true,
};

/** The lab has no database, so the program prints PostgreSQL's answer itself. */
export const refusedLogin: Scenario = {
  setUp: (stage) =>
    stage.apply(
      deployment('billing', { run: `echo 'FATAL:  password authentication failed for user "billing"'; exit 1` }),
    ),
  findings: ['error container.dependency-rejected Deployment/billing', ...crashOf('billing', 1)],
};
