import { eventRow, testPastes } from '../../harness/rules/text';

const REFUSED = 'probe failed: dial tcp 10.1.2.3:80: connect: connection refused';

testPastes([
  [`Liveness ${REFUSED}`, ['warning probe.liveness-kills']],
  [`Readiness ${REFUSED}`, ['warning probe.readiness-failing']],
  [eventRow('Unhealthy', 9, `Liveness ${REFUSED}`), ['error probe.liveness-kills']],
  [eventRow('Unhealthy', 2, `Startup ${REFUSED}`), []],
]);
