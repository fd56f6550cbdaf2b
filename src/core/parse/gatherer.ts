import type { Section } from '../model/facts';
import { LOOSE_OUTPUT } from '../model/names';
import type { Coverage } from '../model/observations';
import type { TextOrigin } from '../model/origin';
import type { ObjectRef } from '../model/ref';
import { timeOfLine } from '../patterns/log-line';
import { detached, MessageKeeper, type Speaker } from '../patterns/message-keeper';
import { VariableFinder } from '../redact/variables';
import { objectOf, objectsOf } from '../util/json';
import { Allowance, ROW_WEIGHT } from './allowance';
import type { Gathered } from './assemble/assemble';
import { requestOf, type Request } from './command';
import { originOf, type Line } from './lines/line';
import { LogTails } from './log-tails';
import { Omissions, type Gaps, type Loss } from './omissions';
import type { EventRow, ParsedObject, Sink } from './shapes/parsed-object';
import { isLogLine, strayReasonIn } from './shapes/stray-reasons';

const MAX_SECTIONS = 10_000;
/** What kubectl says before a log, or in place of one. */
const CHOSEN = /^(?:Found \d+ pods, using pod\/(\S+)|Defaulted container "([^"]+)" out of)/;
const REFUSED =
  /^(?:Error from server|error: (?:You must|a container name|the server)|Unable to connect to the server|The connection to the server|unable to retrieve container logs)/;
const READ_FOR_LOGS = /^(?:pods|pods\/log|services|jobs|deployments|\w+sets|replicationcontrollers)$/;

/** Keeps what the readers find, within limits, with the command whose output it is. */
export class Gatherer implements Sink {
  section: Section = { lines: 0 };
  request: Request | undefined;
  file: string | undefined;
  hasLogLines = false;
  private speaker: Speaker = { section: this.section };
  private readonly keeper = new MessageKeeper();
  private readonly logs = new LogTails();
  private readonly outputs = new LogTails();
  private output: ObjectRef = { kind: LOOSE_OUTPUT, name: '0' };
  private readonly parsed: ParsedObject[] = [];
  private readonly events: EventRow[] = [];
  private readonly sections: Section[] = [];
  private readonly coverage: Coverage[] = [];
  private readonly omissions = new Omissions();
  private readonly allowance = new Allowance();
  private readonly finder = new VariableFinder();

  /** What follows is the output of this command, or of an unknown one. */
  startSection(command?: string, line?: Line): void {
    this.closeLogs();
    this.request = command === undefined ? undefined : requestOf(detached(command));
    const isLog = this.request?.verb === 'logs' || /^(?:sudo )?(?:docker|crictl) logs /.test(command ?? '');
    this.section = { command: command && detached(command), origin: line && this.locate(line), isLog, lines: 0 };
    if (command !== undefined) this.hasLogLines = isLog;
    this.speaker = {
      section: this.section,
      ...(isLog && { subject: this.request?.target, container: this.request?.container }),
    };
    if (command && this.sections.length < MAX_SECTIONS) this.sections.push(this.section);
    else if (command) {
      this.section.command = undefined;
      this.omissions.add(
        'unread',
        `It shows more than ${MAX_SECTIONS} commands; of later ones only the output was read`,
      );
    }
  }

  locate(line: Line): TextOrigin {
    return originOf(line, this.file);
  }

  object(part: Omit<ParsedObject, 'section'>): void {
    if (this.allowance.admits(Math.max(ROW_WEIGHT, part.places.size), part.ref, isWell(part)))
      this.parsed.push({ ...copyOf(part), section: this.section });
  }

  event(row: Omit<EventRow, 'section'>): void {
    if (this.allowance.admits(ROW_WEIGHT, row.subject, row.type === 'Normal'))
      this.events.push({ ...copyOf(row), section: this.section });
    else this.keeper.offer(row.text, this.speaker, () => row.origin);
  }

  listed(coverage: Coverage): void {
    // What was dropped would seem not to exist.
    if (this.coverage.length < MAX_SECTIONS && this.allowance.dropped === 0) this.coverage.push(coverage);
  }

  loose(line: Line): void {
    const { text, stamp, writer } = line;
    if (!text || (this.section.isLog && this.section.lines <= 2 && this.isKubectlSpeaking(text))) return;
    this.finder.push(text);
    this.hasLogLines ||= isLogLine(text);
    if (!this.section.isLog && !writer) this.noteStrayReason(line);
    const speaker = writer ? { ...this.speaker, ...writer, subject: this.placed(writer.subject) } : this.speaker;
    if (speaker.subject) this.logs.add(speaker.subject, speaker.container, line);
    else if (!speaker.program) this.outputs.add(this.output, undefined, line);
    this.keeper.offer(text, speaker, () => this.locate(line), stamp ? () => timeOfLine(stamp) : undefined);
  }

  omit(loss: Loss, why: string): void {
    this.omissions.add(loss, this.file ? `${this.file}: ${why}` : why);
  }

  notJudged({ kind, name }: ObjectRef): void {
    this.omissions.notJudged({ kind: detached(kind), name: detached(name) });
  }

  finish(): Gathered & Gaps {
    this.closeLogs();
    const { parsed, events, sections, coverage, keeper, allowance, omissions, logs } = this;
    if (allowance.dropped > 0) omissions.add('unread', `${allowance.dropped} more objects and events were not kept`);
    if (keeper.dropped > 0) omissions.add('unread', `${keeper.dropped} more lines of kinds already seen were not kept`);
    if (logs.hasDropped)
      omissions.add('unread', 'It shows more logs than are kept; later ones were searched only for known errors');
    return {
      parsed,
      events,
      sections,
      coverage,
      variables: this.finder.variables,
      messages: keeper.messages,
      tails: [...logs.tails, ...this.outputs.tails],
      ...omissions.finish(),
    };
  }

  private closeLogs(): void {
    this.logs.close(this.file, this.section);
    this.outputs.close(this.file, this.section);
    this.output = { kind: LOOSE_OUTPUT, name: `${this.outputs.tails.length}` };
  }

  private noteStrayReason({ text, line }: Line): void {
    const { request } = this;
    const reason = strayReasonIn(text, request?.kind === 'Pod' && !!request.customPaths);
    if (reason) this.omit('unread', `Line ${line} shows ${reason} in a format that is not understood`);
  }

  private placed(subject: ObjectRef | undefined): ObjectRef | undefined {
    return subject ? { ...subject, namespace: this.request?.namespace } : this.speaker.subject;
  }

  /** True for a line that says no more than whose log follows. */
  private isKubectlSpeaking(text: string): boolean {
    const { section, subject, container: asked } = this.speaker;
    if (section.lines === 1 && REFUSED.test(text) && !isOfAnotherRequest(text)) {
      section.isLog = false;
      this.speaker = { section };
    }
    const [notice, name, container = asked] = CHOSEN.exec(text) ?? [];
    if (notice)
      this.speaker = {
        section,
        container,
        subject: name ? { kind: 'Pod', namespace: subject?.namespace, name } : subject,
      };
    return !!notice;
  }
}

function isWell({ ref, raw }: Omit<ParsedObject, 'section'>): boolean {
  const { phase, conditions, availableReplicas } = objectOf(raw.status);
  if (ref.kind !== 'Pod') return availableReplicas !== undefined && availableReplicas === objectOf(raw.spec).replicas;
  const ready = objectsOf(conditions).find(({ type }) => type === 'Ready');
  return phase === 'Succeeded' || ready?.status === 'True';
}

/** A pod may run kubectl itself, and be denied what reading a log never asks for. */
function isOfAnotherRequest(refusal: string): boolean {
  const [, verb, resource = ''] = /cannot (\w+) resource "([^"]+)"/.exec(refusal) ?? [];
  const isOfLogs = verb === 'get' ? READ_FOR_LOGS.test(resource) : verb === 'list' && resource === 'pods';
  return verb !== undefined && !isOfLogs && !resource.startsWith('nodes/');
}

/** Its strings are slices, and would keep every chunk of the text alive. */
function copyOf<T>(value: T): T {
  return structuredClone(value);
}
