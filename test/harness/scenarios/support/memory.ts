import { HTTP_PROBE, SERVE } from '../../manifests';

/** dd holds one block of 40 MB. Under the limit, the kernel kills it and the shell passes that on. */
export const overLimit = {
  run: `sleep 1; dd if=/dev/zero of=/dev/null bs=40M count=1 2>/dev/null || exit $?; ${SERVE}`,
  container: { readinessProbe: HTTP_PROBE, resources: { limits: { memory: '32Mi' } } },
};
