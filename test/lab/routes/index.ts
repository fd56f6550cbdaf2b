export { type ControlPlane, startControlPlane } from './control-plane';
export { type DroppingRoute, startDroppingRoute } from './dropping';
export { type HaproxyOptions, startHaproxy } from './haproxy';
export { startLaggingServer } from './lagging-server';
export { startLifetimeRelay } from './lifetime';
export { type NginxOptions, type NginxRoute, startNginx } from './nginx';
export type { Route } from './route';
export { startSlowLink } from './slow-link';
export { tokenKubeconfig, type TokenOptions } from './token';
