// Works out what a fix would do, and changes nothing.
import { isDenied, RequestError } from '../../cluster/http/errors';
import type { Writer } from '../../cluster/writer';
import { authored, failedTest } from '../../core/fixes/difference';
import { writeOf, type Write } from '../../core/fixes/writes';
import { targetsOf, type Action } from '../../core/model/action';
import { InputError, messageOf } from '../../core/model/input-error';
import { fullName, refKey, type ObjectRef } from '../../core/model/ref';
import { Redactor } from '../../core/redact/redactor';
import { clipped, listed } from '../../core/util/format';
import { objectOf, type JsonObject } from '../../core/util/json';

/** More than anyone checks in a preview. */
const MAX_OBJECTS = 200;
const MAX_TRIES = 3;

/** Its objects are not masked. */
export interface Step {
  write: Write;
  /** Absent on what is to be created. */
  before?: JsonObject;
  /** Absent on what is to be deleted. */
  after?: JsonObject;
  /** The server could not try it, because it needs an earlier step. */
  isUntried?: boolean;
}

/** Rejects with the reason, in words for the user, if the fix cannot be made. */
export async function plan(writer: Writer, actions: readonly Action[]): Promise<Step[]> {
  const count = actions.flatMap(targetsOf).length;
  if (count > MAX_OBJECTS)
    throw new InputError(`This would change ${count} objects, and the limit is ${MAX_OBJECTS}. Use the command.`);
  for (let tries = 1; ; tries++) {
    const steps = await stepsOf(writer, actions);
    if (tries === MAX_TRIES || !steps.some(wasOvertaken)) return steps;
  }
}

async function stepsOf(writer: Writer, actions: readonly Action[]): Promise<Step[]> {
  const reader = new Reader(writer);
  const writes: Write[] = [];
  for (const action of actions) {
    for (const ref of targetsOf(action)) {
      if (action.type !== 'delete' || (await reader.isStillThere(ref, action.uid)))
        writes.push(await writeOf(action, ref, (each) => reader.require(each)));
    }
  }
  await requirePermissions(writer, writes);
  const steps: Step[] = [];
  for (const write of writes) steps.push(await tried(writer, write, reader, steps));
  const changing = steps.filter(({ before, after }) => !before || !after || !isSame(before, after));
  if (changing.length === 0) throw new InputError('There is nothing left to change: the cluster is already so.');
  return changing;
}

/** Copies that are fit to show. Both are masked alike, so that a changed secret shows as a change. */
export function masked<T extends (JsonObject | undefined)[]>(...objects: T): T {
  const copies = objects.map((object) => structuredClone(object)) as T;
  new Redactor().objects(copies.filter((copy) => copy !== undefined));
  return copies;
}

/** The server's refusal may quote the object. */
export function refusal(error: unknown, { write, before }: Step): string {
  const redactor = new Redactor();
  if (before) redactor.object(structuredClone(before));
  if (write.verb === 'patch') redactor.object({ metadata: write.ref, spec: structuredClone(write.patch) });
  return clipped(redactor.text(messageOf(error), write.ref.namespace), 1000);
}

async function tried(writer: Writer, write: Write, reader: Reader, earlier: readonly Step[]): Promise<Step> {
  const before = write.verb === 'create' ? undefined : await reader.require(write.ref);
  const moved = before && write.verb === 'patch' && failedTest(before, write.patch);
  if (moved) {
    const how = moved === '/metadata/uid' ? 'has been replaced' : `has changed at ${moved}`;
    throw new InputError(`${fullName(write.ref)} ${how}, so this no longer fits.`);
  }
  try {
    const after = await writer.dryRun(write);
    return { write, before, after: write.verb === 'delete' ? undefined : after };
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    if (write.verb === 'create' && error.status === 404 && earlier.some((step) => !step.before))
      return { write, after: write.object, isUntried: true };
    const what = error.status ? 'The server turned down the dry run' : 'The dry run got no answer';
    throw new InputError(`${what}: ${refusal(error, { write, before })}`);
  }
}

async function requirePermissions(writer: Writer, writes: readonly Write[]): Promise<void> {
  const distinct = new Map(writes.map((write) => [`${write.verb} ${refKey({ ...write.ref, name: '' })}`, write]));
  const answers = await Promise.all([...distinct.values()].map(({ verb, ref }) => writer.lacks(verb, ref)));
  const lacking = answers.filter((each) => each !== undefined);
  if (lacking.length > 0) throw new InputError(notAllowed(lacking));
}

function notAllowed(permissions: readonly string[]): string {
  return `You may not ${listed(permissions)}. Someone who may can run the command.`;
}

/** Someone wrote between the read and the dry run, so the diff may show their change as ours. */
function wasOvertaken({ before, after }: Step): boolean {
  return !!before && !!after && objectOf(before.metadata).resourceVersion !== objectOf(after.metadata).resourceVersion;
}

function isSame(a: JsonObject, b: JsonObject): boolean {
  return JSON.stringify(authored(a)) === JSON.stringify(authored(b));
}

/** Reads each object once, so that a write and its preview rest on the same version. */
class Reader {
  private readonly known = new Map<string, JsonObject | undefined>();

  constructor(private readonly writer: Writer) {}

  async require(ref: ObjectRef): Promise<JsonObject> {
    const object = await this.find(ref);
    if (!object) throw new InputError(`${fullName(ref)} no longer exists.`);
    return object;
  }

  async isStillThere(ref: ObjectRef, uid: string | undefined): Promise<boolean> {
    const object = await this.find(ref);
    if (object && uid && objectOf(object.metadata).uid !== uid)
      throw new InputError(`${fullName(ref)} has been replaced, so this no longer fits.`);
    return object !== undefined;
  }

  private async find(ref: ObjectRef): Promise<JsonObject | undefined> {
    try {
      if (!this.known.has(refKey(ref))) this.known.set(refKey(ref), await this.writer.read(ref));
      return this.known.get(refKey(ref));
    } catch (error) {
      const lacking = isDenied(error) && (await this.writer.lacks('get', ref));
      throw new InputError(lacking ? notAllowed([lacking]) : `Cannot read ${fullName(ref)}: ${messageOf(error)}`);
    }
  }
}
