import type { Scenario } from '../support/scenario';
import { badCommand, portInUse, readOnlyRoot, runAsRoot } from './containers';
import { killedWhileStarting, neverReady, wrongPort, wrongProtocol } from './probes';
import { oldRestart, slowStart } from './recovering';

export const runningScenarios: Record<string, Scenario> = {
  'bad-command': badCommand,
  'killed-while-starting': killedWhileStarting,
  'never-ready': neverReady,
  'old-restart': oldRestart,
  'port-in-use': portInUse,
  'probe-port': wrongPort,
  'probe-protocol': wrongProtocol,
  'read-only-root': readOnlyRoot,
  'run-as-root': runAsRoot,
  'slow-start': slowStart,
};
