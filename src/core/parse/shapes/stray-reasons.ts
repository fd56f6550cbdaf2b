// What jsonpath, a template or jq prints of a pod has no fixed shape, but the kubelet's reason stands in it as a value.
import { levelOfLine } from '../../patterns/log-level';
import { LOG_RECORD } from '../lines/record-starts';
import { FAILURE_WORD } from './custom-rows';

const REASON = `(?:Init:)?(?:${FAILURE_WORD.source})`;
const IN_STRUCTURE = new RegExp(String.raw`^\s*[[{"].*(?<=")${REASON}"|"reason": ?"${REASON}"|[[ ]reason:${REASON}\]`);
const VALUE = new RegExp(`^(?:${REASON}|[a-z\\d][a-z\\d.-]*|<none>|Pending|Running|Failed|Error|True|False|Reason)$`);
const OF_SENTENCE =
  /^(?:an?|the|is|are|was|were|ha[sd]|have|in|into|to|of|for|on|from|with|and|or|not?|after|when|why)$/;
const LOGGER_FIELD = /"(?:msg|ts|time|@?timestamp)":/;
const MAX_LENGTH = 100_000;

/** The reason, unless a sentence or a log's record only mentions it. `isOfPods`: the line is the output of `get pods`. */
export function strayReasonIn(whole: string, isOfPods: boolean): string | undefined {
  // A record is told by its start, which costs less than a search of the whole line.
  if (startsAsRecord(whole)) return undefined;
  const reason = FAILURE_WORD.exec(whole)?.[0];
  if (!reason || isLogLine(whole)) return undefined;
  const text = whole.slice(0, MAX_LENGTH);
  return isOfPods || IN_STRUCTURE.test(text) || isOnlyValues(text) ? reason : undefined;
}

export function isLogLine(text: string): boolean {
  return startsAsRecord(text) || levelOfLine(text) !== undefined;
}

function startsAsRecord(text: string): boolean {
  return (text[0] === '{' ? LOGGER_FIELD : LOG_RECORD).test(text);
}

function isOnlyValues(text: string): boolean {
  const words = text.split(/[\s,;:|/="'[\]()]+|->/).filter(Boolean);
  const plain = new Set(words.filter((word) => /^[a-z]+$/.test(word)));
  // Beside a pod's generated name may stand those of its namespace and containers.
  const hasPodName = words.some((word) => /[a-z]-[a-z\d]/.test(word));
  return words.every((word) => VALUE.test(word) && !OF_SENTENCE.test(word)) && (hasPodName || plain.size < 2);
}
