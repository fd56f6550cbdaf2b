// A refusal is history once the same text shows a later try that went through.
import type { Message } from '../../model/facts';
import { hasWord } from '../../util/words';
import type { World } from '../../world/world';
import { linesOf } from '../active-matches';
import { lineOf } from '../attribution';
import { looseOutputs, type LooseOutput } from '../loose-outputs';

const APPLIED = /^([a-z\d]+)[a-z\d.]*\/(\S+) (?:created|configured|unchanged|serverside-applied|replaced|patched)$/;
const UPGRADED = /^Release "([^"]+)" has been upgraded/;
const FAILED = /^(?:error|The \w+ ".* is invalid)/i;
const PLACES = [/\s(?:-n|--namespace)[ =]?(\S+)/, /\s--(?:kube-)?context[ =](\S+)/];

export function wasRetried(world: World, message: Message): boolean {
  const { source, subject, section, text } = message;
  if (source !== 'text' || subject) return false;
  const outputs = looseOutputs(world);
  const own = outputs.findIndex((each) => each.section === section);
  const command = section?.command ?? '';
  const end = linesOf(message).at(-1) ?? 0;
  const isAccepted = (line: string): boolean => {
    const [, kind, name] = APPLIED.exec(line) ?? [];
    if (kind) return text.includes(`"${name}"`) && hasWord(text.toLowerCase(), kind);
    const release = UPGRADED.exec(line)?.[1];
    return !!release && /\bhelm /.test(command) && command.split(' ').includes(release);
  };
  const wentThrough = ({ pod, lines, section: later }: LooseOutput): boolean => {
    // One run may apply objects of one name to several namespaces.
    if (later === section)
      return !command && lines.some((line, at) => isAccepted(line) && lineOf(world.logOrigin(pod, '', at)) > end);
    if (!isSamePlace(command, later.command ?? '') || lines.some((line) => line === text)) return false;
    const isRerun = !!command && later.command === command && !lines.some((line) => FAILED.test(line));
    return lines.some((line) => isAccepted(line) || (isRerun && APPLIED.test(line)));
  };
  return own >= 0 && outputs.slice(own).some(wentThrough);
}

function isSamePlace(command: string, later: string): boolean {
  return !later.includes('--dry-run') && PLACES.every((flag) => flag.exec(command)?.[1] === flag.exec(later)?.[1]);
}
