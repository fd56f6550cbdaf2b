import { startNginx } from './lab/routes';
import type { Lab } from './lab/lab';

export const UNBUFFERED = 'proxy_http_version 1.1; proxy_buffering off;';
export const UPGRADE = 'proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection;';

/** nginx with nothing wrong, but for what is added. */
export function soundNginx(lab: Lab, { location = '', http2 = true, main = '', upstream = lab.server } = {}) {
  return startNginx(lab, {
    http2,
    main,
    upstream,
    server: 'ssl_buffer_size 1;',
    location: `${UNBUFFERED} ${UPGRADE} ${location}`,
  });
}

/** Incident: `kubectl rollout status` hangs although the rollout is done. */
export const stallingNginx = (lab: Lab, server = '') =>
  startNginx(lab, { http2: true, server, location: `${UNBUFFERED} ${UPGRADE}` });
