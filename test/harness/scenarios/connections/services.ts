import type { Scenario } from '../support/scenario';
import { client, server, service, unstartable } from './manifests';

export const selectorMismatch: Scenario = {
  async setUp(stage) {
    await stage.apply(service('ledger', { selector: { app: 'legder' } }));
    await stage.rollOut(server('ledger'));
  },
  findings: ['error service.selector-mismatch Deployment/ledger'],
  says: [/asks for app=legder, and the pods of deployment\/ledger have app=ledger/],
  fixedByCommand: true,
  firstFix: /^Select app=ledger/,
};

export const portMismatch: Scenario = {
  async setUp(stage) {
    await stage.apply(service('rates', { ports: [{ port: 80, targetPort: 9090 }] }));
    await stage.rollOut(server('rates'));
    await stage.apply(client('quotes', 'http://rates/'));
  },
  findings: [
    'error service.port-mismatch Deployment/rates',
    '→ error container.dependency-unreachable Deployment/quotes',
    '→ → error container.crash Deployment/quotes',
    '→ → → error rollout.stalled Deployment/quotes',
  ],
  says: [/sends port 80 to 9090\/TCP, but deployment\/rates serves 8080\/TCP/, /Connection refused/],
  fixedByCommand: true,
  firstFix: /targetPort/,
};

export const missingService: Scenario = {
  async setUp(stage) {
    await stage.apply(service('inventory'));
    await stage.rollOut(server('inventory'));
    await stage.apply(client('basket', 'http://inventroy/'));
  },
  findings: [
    'error service.missing Deployment/basket',
    '→ error container.crash Deployment/basket',
    '→ → error rollout.stalled Deployment/basket',
  ],
  says: [/BACKEND_URL names "inventroy".*the nearest name is "inventory"/],
  fixedByCommand: true,
};

export const dependencyDown: Scenario = {
  setUp: (stage) => stage.apply(service('accounts'), unstartable('accounts'), client('portal', 'http://accounts/')),
  findings: [
    'error config.missing-secret Deployment/accounts',
    '→ error rollout.stalled Deployment/accounts',
    '→ error service.no-endpoints Service/accounts',
    '→ → error container.dependency-unreachable Deployment/portal',
    '→ → → error container.crash Deployment/portal',
    '→ → → → error rollout.stalled Deployment/portal',
  ],
};
