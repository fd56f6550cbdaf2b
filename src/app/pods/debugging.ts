// The two ways into a container that has no shell or does not stay up. Each is planned first, which changes nothing.
import { randomUUID } from 'node:crypto';
import { PassThrough, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { RequestError } from '../../cluster/http/errors';
import { before } from '../../cluster/pause';
import { failureIn, type ContainerRef } from '../../cluster/pod-streams/pod-streams';
import { HARD_WAIT } from '../../core/analysis/rollouts/blockers';
import { claimsOf, DEBUG_SECONDS, ephemeralContainer, sleepingCopy, statusIn } from '../../core/fixes/debug-pods';
import type { Write } from '../../core/fixes/writes';
import { InputError, messageOf } from '../../core/model/input-error';
import { fullName, type ObjectRef } from '../../core/model/ref';
import { duration, listed } from '../../core/util/format';
import { objectOf, objectsOf, stringOf, type JsonObject } from '../../core/util/json';
import type { Consent } from '../../protocol/pods';
import { refusal } from '../fixes/plan';
import { requirePermissions, toOpen, whereWords, type PodAccess } from './access';

const POLL_MS = 300;
const LIFETIMES = { debug: DEBUG_SECONDS, trace: 120 };

export interface Starting {
  /** Stops the wait. */
  signal: AbortSignal;
  say(this: void, doing: string): void;
}

export interface WayIn {
  place: ContainerRef;
  /** Absent if nothing is added. */
  consent?: Consent;
  /** Resolves when the container runs. */
  start?(starting: Starting): Promise<void>;
  /** Also after a start that failed. */
  remove?(): Promise<void>;
}

interface EphemeralOrder extends ContainerRef {
  image: string;
  purpose: keyof typeof LIFETIMES;
  /** Ends the container. */
  until: AbortSignal;
}

export async function planEphemeral(access: PodAccess, order: EphemeralOrder): Promise<WayIn> {
  const { pod: ref, container, image, purpose, until } = order;
  const pod = await readPod(access, ref);
  // A trace's container is too short-lived for a shell.
  const reusable = objectsOf(objectOf(pod.spec).ephemeralContainers).findLast(
    (each) =>
      [purpose, 'debug'].some((prefix) => stringOf(each.name)?.startsWith(`watchglass-${prefix}-`)) &&
      each.image === image &&
      each.targetContainerName === container &&
      !objectOf(statusIn(pod, String(each.name)).state).terminated,
  );
  const place = { pod: ref, container: stringOf(reusable?.name) ?? `watchglass-${purpose}-${suffix()}` };
  if (reusable) return { place, start: (starting) => untilRunning(access, place, starting) };

  await requirePermissions(access.writer, ref, [['patch', 'ephemeralcontainers'], ...toOpen('attach')]);
  const seconds = LIFETIMES[purpose];
  const added = ephemeralContainer(pod, { name: place.container, container, image, seconds });
  // With its uid, the patch cannot reach a later pod of the same name.
  const patch = { metadata: { uid: objectOf(pod.metadata).uid }, spec: { ephemeralContainers: [added] } };
  const write: Write = { verb: 'patch', ref, subresource: 'ephemeralcontainers', patchType: 'strategic', patch };
  await send(write, pod, access.writer.dryRun(write));
  const lines = [
    whereWords(access.writer, ref),
    `It runs ${image}, and shares the network and the processes of ${container}.`,
    `It ends ${purpose === 'debug' ? 'with this window' : 'with the trace'}, and after ${duration(seconds)} at the latest. Its entry stays in the pod’s spec, since Kubernetes cannot remove one.`,
  ];
  return {
    place,
    consent: { question: `Add a debug container to pod ${ref.name}?`, lines },
    async start(starting) {
      // It can never be removed, so a route that carries no stream must show first.
      const tried = new AbortController();
      await attach(access, { pod: ref, container }, AbortSignal.any([starting.signal, tried.signal])).finally(() =>
        tried.abort(),
      );
      starting.signal.throwIfAborted();
      await send(write, pod, access.writer.commit(write, undefined));
      access.log(`added the debug container ${place.container} (${image}) to ${fullName(ref)}`);
      const input = new PassThrough();
      input.write('\n');
      // Its stdin closes with this stream, even if this process is killed.
      const held = untilRunning(access, place, { ...starting, signal: until }).then(() =>
        attach(access, place, until, input),
      );
      await before(starting.signal, held);
    },
  };
}

/** `image` replaces the container's own. */
export async function planCopy(access: PodAccess, of: ContainerRef, image?: string): Promise<WayIn> {
  const { writer } = access;
  const { container } = of;
  const pod = await readPod(access, of.pod);
  const ref = { ...of.pod, name: `${of.pod.name.slice(0, 50).replace(/[.-]+$/, '')}-debug-${suffix()}` };
  await requirePermissions(writer, ref, [['create'], ['delete'], ...toOpen('exec')]);
  const object = sleepingCopy(pod, { name: ref.name, container, image });
  const write: Write = { verb: 'create', ref, object };
  const { spec } = await send(write, pod, writer.dryRun(write));
  const others = [objectOf(spec).initContainers, objectOf(spec).containers]
    .flatMap(objectsOf)
    .flatMap(({ name }) => (name === container ? [] : String(name)));
  const claims = claimsOf(pod);
  const lines = [
    whereWords(writer, ref),
    `In the copy, ${container} sleeps in place of its command${image ? `, in the image ${image}` : ''}, with the same variables and volumes. It has no probes and none of the pod’s labels, so no Service or policy selects it by them.`,
    ...(others.length > 0 ? [`These run in it as they are: ${listed(others)}.`] : []),
    ...(claims.length > 0 ? [`It mounts the same data as the pod: ${listed(claims)}.`] : []),
    `It is deleted when its terminal closes, and stops after ${duration(DEBUG_SECONDS)} at the latest.`,
  ];
  const place = { pod: ref, container };
  let creation: Promise<JsonObject> | undefined;
  return {
    place,
    consent: { question: `Start a copy of pod ${of.pod.name}, to look into ${container}?`, lines },
    async start(starting) {
      await (creation = send(write, pod, writer.commit(write, undefined)));
      access.log(`created ${fullName(ref)}, a sleeping copy of ${of.pod.name}`);
      await untilRunning(access, place, starting);
    },
    async remove() {
      if (!creation) return;
      try {
        // A request that got no answer may still have made it.
        await writer.commit({ verb: 'delete', ref }, await creation.catch(() => undefined));
        access.log(`deleted ${fullName(ref)}`);
      } catch (error) {
        if (!(error instanceof RequestError && error.status === 404))
          access.log(`could not delete ${fullName(ref)}: ${messageOf(error)}`);
      }
    },
  };
}

/** Resolves when the stream is open. Its output is dropped. */
function attach({ streams }: PodAccess, place: ContainerRef, signal: AbortSignal, input?: Readable): Promise<void> {
  return new Promise((onOpen, reject) => {
    void streams
      .attach(place, { input, output: new PassThrough().resume(), signal, onOpen })
      .then((ending) => reject(new InputError(failureIn(ending) ?? 'The stream was closed.')));
  });
}

async function untilRunning(access: PodAccess, place: ContainerRef, { signal, say }: Starting): Promise<void> {
  for (let said = ''; ; await sleep(POLL_MS, undefined, { signal })) {
    const pod = await readPod(access, place.pod);
    const { running, waiting, terminated } = objectOf(statusIn(pod, place.container).state);
    if (running) return;
    const { phase, conditions, ...status } = objectOf(pod.status);
    const unscheduled = objectsOf(conditions).find((each) => each.type === 'PodScheduled' && each.status === 'False');
    const hasEnded = phase === 'Failed' || phase === 'Succeeded';
    const { reason, message } = objectOf(terminated ?? (hasEnded ? status : (waiting ?? unscheduled)));
    const why = access.redact(
      [reason, message].flatMap((each) => stringOf(each) ?? []).join(': '),
      place.pod.namespace,
    );
    if (terminated || hasEnded || HARD_WAIT.test(stringOf(reason) ?? ''))
      throw new InputError(`Container ${place.container} did not start: ${why || 'an init container failed'}`);
    if (why !== said) say(`Waiting for ${place.container}: ${(said = why)}`);
  }
}

async function readPod({ writer }: PodAccess, ref: ObjectRef): Promise<JsonObject> {
  const pod = await writer.read(ref);
  if (!pod) throw new InputError(`${fullName(ref)} no longer exists.`);
  return pod;
}

/** The server's refusal may quote the pod's secrets. */
function send(write: Write, before: JsonObject, sent: Promise<JsonObject>): Promise<JsonObject> {
  return sent.catch((error: unknown) => {
    throw new InputError(`The server did not take it: ${refusal(error, { write, before })}`);
  });
}

function suffix(): string {
  return randomUUID().slice(0, 5);
}
