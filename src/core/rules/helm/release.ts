import { captured } from '../../analysis/active-matches';
import type { Message } from '../../model/facts';

const IN_COMMAND =
  /\bhelm (?:upgrade|install|rollback|history|status)(?: (?:--install|-i|--wait|--atomic))* ([a-z\d][\w.-]*)/;
const IN_MESSAGE = /\brelease (?:[\w-]+\/)?([\w.-]+) (?:failed|with chart)|(?:Release|Upgrade) "([\w.-]+)"/;

/** The release and its namespace as Helm's commands take them, as far as the input names them. */
export function releaseArguments({ text, section }: Message): [release: string, namespaceFlag: string] {
  const command = section?.command ?? '';
  const namespace = captured(/ (?:-n|--namespace)[ =]([a-z\d-]+)/, command) ?? captured(/\brelease ([\w-]+)\//, text);
  return [
    captured(IN_COMMAND, command) ?? captured(IN_MESSAGE, text) ?? 'RELEASE',
    namespace ? ` -n ${namespace}` : '',
  ];
}
