// What Debug Container adds to a cluster, made from the pod that it is for.
import { numberOf, objectOf, objectsOf, type JsonObject } from '../util/json';

/** Ends a debug container or a copy that nothing else has ended. */
export const DEBUG_SECONDS = 7200;
const ATTACH_SECONDS = 60;
/** Distroless images' `nonroot`. */
const SOME_USER = 65_532;

interface Debugging {
  /** Of what is added. */
  name: string;
  container: string;
}

/** It waits on its stdin, and so ends when whoever attached to it goes away, or if no one sends it a line. */
export function ephemeralContainer(
  pod: JsonObject,
  { name, container, image, seconds }: Debugging & { image: string; seconds: number },
): JsonObject {
  return {
    name,
    image,
    command: ['sh', '-c', `timeout ${ATTACH_SECONDS} sh -c 'read held' && exec timeout ${seconds} cat`],
    stdin: true,
    stdinOnce: true,
    targetContainerName: container,
    securityContext: securityLike(pod, container),
  };
}

/** Only that container, after the init containers that come before it. The others might do real work a second time. */
export function sleepingCopy(pod: JsonObject, { name, container, image }: Debugging & { image?: string }): JsonObject {
  const spec = objectOf(pod.spec);
  const inits = objectsOf(spec.initContainers);
  const at = inits.findIndex((each) => each.name === container);
  const own = containerIn(pod, container);
  const sleeper = {
    ...unprobed(own),
    ...(image && { image, imagePullPolicy: undefined, securityContext: securityLike(pod, container) }),
    command: ['sleep', `${DEBUG_SECONDS}`],
    args: undefined,
    restartPolicy: undefined,
    restartPolicyRules: undefined,
    resizePolicy: undefined,
  };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace: objectOf(pod.metadata).namespace, labels: { 'watchglass/debug-copy': 'true' } },
    spec: {
      ...spec,
      initContainers: (at < 0 ? inits : inits.slice(0, at)).map(unprobed),
      containers: [sleeper],
      ephemeralContainers: undefined,
      restartPolicy: 'Never',
      // After the sleep, so that a forgotten copy counts as completed.
      activeDeadlineSeconds: DEBUG_SECONDS + 600,
      terminationGracePeriodSeconds: 1,
      // A claim may be attachable to one node only.
      nodeName: claimsOf(pod).length > 0 ? spec.nodeName : undefined,
      affinity: { ...objectOf(spec.affinity), podAntiAffinity: undefined },
      topologySpreadConstraints: undefined,
      readinessGates: undefined,
      // It takes no pod's DNS name, and preempts none.
      hostname: undefined,
      subdomain: undefined,
      priorityClassName: undefined,
      priority: undefined,
      preemptionPolicy: undefined,
    },
  };
}

export function claimsOf(pod: JsonObject): string[] {
  return objectsOf(objectOf(pod.spec).volumes).flatMap(({ persistentVolumeClaim }) => {
    const { claimName } = objectOf(persistentVolumeClaim);
    return typeof claimName === 'string' ? [claimName] : [];
  });
}

export function containerIn({ spec }: JsonObject, name: string): JsonObject {
  const { containers, initContainers } = objectOf(spec);
  return objectOf([containers, initContainers].flatMap(objectsOf).find((each) => each.name === name));
}

export function statusIn({ status }: JsonObject, name: string): JsonObject {
  const { containerStatuses, initContainerStatuses, ephemeralContainerStatuses } = objectOf(status);
  const all = [containerStatuses, initContainerStatuses, ephemeralContainerStatuses].flatMap(objectsOf);
  return objectOf(all.find((each) => each.name === name));
}

function unprobed(container: JsonObject): JsonObject {
  const probes = { livenessProbe: undefined, readinessProbe: undefined, startupProbe: undefined };
  return { ...container, ...probes, lifecycle: undefined, ports: undefined };
}

/** As the container's, which admission has let in, and whose user may read its processes. Never privileged. */
function securityLike(pod: JsonObject, container: string): JsonObject {
  const own = objectOf(containerIn(pod, container).securityContext);
  const { runAsNonRoot, runAsUser } = { ...objectOf(objectOf(pod.spec).securityContext), ...own };
  const seen = numberOf(objectOf(objectOf(statusIn(pod, container).user).linux).uid);
  return {
    ...own,
    privileged: undefined,
    readOnlyRootFilesystem: undefined,
    runAsUser: runAsUser ?? (seen || (runAsNonRoot ? SOME_USER : undefined)),
  };
}
