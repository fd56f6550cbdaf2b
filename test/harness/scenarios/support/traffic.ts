import { HTTP_PROBE } from '../../manifests';

/**
 * A Ready pod that keeps calling its own /cgi-bin/order, and logs each answer. `handler` is a shell command, and the
 * answer is 500 if it fails.
 */
export const serving = (handler: string, env: Record<string, string> = {}) => ({
  env: { ...env, HANDLER: handler },
  container: { readinessProbe: HTTP_PROBE },
  run: `mkdir /tmp/cgi-bin; echo ok > /tmp/index.html
printf '#!/bin/sh\\nif sh -c "$HANDLER" >&2; then echo HTTP/1.0 200 OK; else echo HTTP/1.0 500 Failed; fi; echo' > /tmp/cgi-bin/order
chmod +x /tmp/cgi-bin/order; httpd -f -p 8080 -h /tmp &
while sleep 0.5; do
  status=$(wget -S -O /dev/null http://127.0.0.1:8080/cgi-bin/order 2>&1 | awk '/^ +HTTP/ { print $2 }')
  echo "127.0.0.1 - - [$(date '+%d/%b/%Y:%T %z')] \\"GET /cgi-bin/order HTTP/1.1\\" $status 0"
done`,
});
