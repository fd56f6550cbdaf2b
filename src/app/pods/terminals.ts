import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { finished } from 'node:stream/promises';
import { lacksProgram, type Ending } from '../../cluster/pod-streams/pod-streams';
import { InputError, messageOf } from '../../core/model/input-error';
import { fullName, type ObjectRef } from '../../core/model/ref';
import type { ContainerChoice, ShellPlan, ShellRequest, TerminalCalls, TerminalSize } from '../../protocol/pods';
import { accessTo, requirePermissions, toOpen, type PodAccess, type PodPorts } from './access';
import { containerChoices, containerOf, diesAtOnce, hasRun } from './choice';
import { planCopy, planEphemeral, type WayIn } from './debugging';
import { TerminalStream } from './terminal';

const SHELL = ['sh', '-c', 'export TERM=xterm-256color; command -v bash >/dev/null 2>&1 && exec bash; exec sh'];
const KILLED = 137;

interface Plan extends WayIn {
  /** What to try if the image has no shell. */
  next?: ShellRequest['mode'];
}

/** The shells that are open in one cluster. Nothing that is typed or printed in them is kept or logged. */
export class Terminals implements TerminalCalls {
  private readonly plans = new Map<string, Plan>();
  private readonly running = new Map<string, { stream: TerminalStream; ended: Promise<void> }>();
  /** Debug containers stay for the next shell, until this ends them. */
  private lifetime = new AbortController();

  constructor(private readonly ports: PodPorts) {}

  async containersOf(target: ObjectRef, container?: string): Promise<ContainerChoice[]> {
    return containerChoices(await this.ports.loaded(), target, container);
  }

  async planShell(request: ShellRequest, readOnly: readonly string[]): Promise<ShellPlan> {
    const { signal } = this.lifetime;
    setMaxListeners(0, signal);
    const plan = await this.plan(await accessTo(this.ports, readOnly), request, signal);
    const id = randomUUID();
    if (!signal.aborted) this.plans.set(id, plan);
    const isDebugging = !!plan.start;
    return {
      id,
      name: `${request.pod.name} ${request.container}${isDebugging ? ' (debug)' : ''}`,
      consent: plan.consent,
    };
  }

  openTerminal(id: string, size: TerminalSize, readOnly: readonly string[]): void {
    const stream = new TerminalStream((text, waits) => this.ports.emit({ type: 'terminal-output', id, text, waits }));
    stream.resize(size);
    this.running.set(id, { stream, ended: this.run(id, stream, readOnly).finally(() => this.running.delete(id)) });
  }

  writeToTerminal(id: string, text: string): void {
    this.running.get(id)?.stream.input.write(text);
  }

  resizeTerminal(id: string, size: TerminalSize): void {
    this.running.get(id)?.stream.resize(size);
  }

  resumeTerminal(id: string): void {
    this.running.get(id)?.stream.resume();
  }

  closeTerminal(id: string): void {
    this.plans.delete(id);
    this.running.get(id)?.stream.stopped.abort();
  }

  /** Resolves when the copies of pods are deleted. */
  async closeAll(): Promise<void> {
    this.plans.clear();
    for (const id of this.running.keys()) this.closeTerminal(id);
    this.lifetime.abort();
    this.lifetime = new AbortController();
    await Promise.all([...this.running.values()].map(({ ended }) => ended));
  }

  private async plan(access: PodAccess, request: ShellRequest, until: AbortSignal): Promise<Plan> {
    const { mode, image, ...place } = request;
    const assessment = await this.ports.loaded();
    const { pod, container } = containerOf(assessment.world, place.pod, place.container);
    if (!hasRun(container))
      throw new InputError(`Container ${container.name} has never started: ${assessment.of(pod.ref).words}.`);
    if (mode === 'copy-in-image') return planCopy(access, place, image);
    if (diesAtOnce(assessment.world, container)) return { ...(await planCopy(access, place)), next: 'copy-in-image' };
    await requirePermissions(access.writer, place.pod, toOpen('exec'));
    return mode === 'shell'
      ? { place, next: 'debug' }
      : planEphemeral(access, { ...place, image, purpose: 'debug', until });
  }

  private async run(id: string, stream: TerminalStream, readOnly: readonly string[]): Promise<void> {
    const plan = this.plans.get(id);
    this.plans.delete(id);
    const ending = await this.carryOut(plan, stream, readOnly).catch((error: unknown): Ending =>
      stream.stopped.signal.aborted ? { type: 'closed' } : { type: 'failed', message: messageOf(error) },
    );
    // What the shell printed last may still wait for the terminal.
    await finished(stream.end());
    const code = ending.type === 'exited' && ending.code !== KILLED ? ending.code : undefined;
    const lacksShell = lacksProgram(ending);
    if (code === undefined) for (const line of ['', ...linesOf(ending, lacksShell)]) stream.say(line);
    this.ports.emit({ type: 'terminal-ended', id, code, next: lacksShell ? plan?.next : undefined });
    await plan?.remove?.();
  }

  private async carryOut(plan: Plan | undefined, stream: TerminalStream, readOnly: readonly string[]): Promise<Ending> {
    if (!plan) throw new InputError('The cluster that this was planned for is no longer open.');
    const access = await accessTo(this.ports, readOnly);
    const { place } = plan;
    const { signal } = stream.stopped;
    signal.throwIfAborted();
    await plan.start?.({ signal, say: (doing) => stream.say(doing) });
    const where = `container ${place.container} of ${fullName(place.pod)}`;
    stream.say(`${access.writer.place.context}: ${where}`);
    const onOpen = (): void => access.log(`opened a shell in ${where}`);
    const ending = await access.streams.exec(place, SHELL, { input: stream.input, output: stream, signal, onOpen });
    access.log(`the shell in ${where} ${outcomeOf(ending)}`);
    return ending.type === 'failed'
      ? { ...ending, message: access.redact(ending.message, place.pod.namespace) }
      : ending;
  }
}

function outcomeOf(ending: Ending): string {
  if (ending.type === 'exited') return `exited with code ${ending.code}`;
  return ending.type === 'fault' ? `failed: ${ending.fault.cause}` : ending.type === 'closed' ? 'was closed' : 'failed';
}

function linesOf(ending: Ending, lacksShell: boolean): string[] {
  switch (ending.type) {
    case 'exited':
      return [`The shell was killed (exit code ${ending.code}), as it is when its container stops.`];
    case 'closed':
      return ['The shell was closed.'];
    case 'failed':
      return [...(lacksShell ? ['The image lacks the programs that a shell needs.'] : []), ending.message];
    case 'fault': {
      const { summary, cause, fixes } = ending.fault;
      const remedies = fixes.flatMap(({ title, settings }) => [
        `  ${title}`,
        ...(settings?.split('\n') ?? []).map((line) => `      ${line}`),
      ]);
      return [`${summary} [${cause}]`, ...remedies];
    }
  }
}
