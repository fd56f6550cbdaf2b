import type { Rule } from '../rule';
import { devicePluginFailing } from './device-plugin-failing';
import { drainBlocked } from './drain-blocked';
import { inotifyExhausted } from './inotify-exhausted';
import { notReady } from './not-ready';
import { pressure } from './pressure';
import { runtimeDown } from './runtime-down';
import { runtimeHandlerMissing } from './runtime-handler-missing';

export const NODE_RULES: readonly Rule[] = [
  notReady,
  runtimeDown,
  pressure,
  drainBlocked,
  inotifyExhausted,
  runtimeHandlerMissing,
  devicePluginFailing,
];
