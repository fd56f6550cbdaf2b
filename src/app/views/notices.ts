import { listGaps } from '../../core/evidence/list';
import { isWorkload, kindInfo } from '../../core/kinds/index';
import { isCustomKind } from '../../core/kinds/served';
import type { Finding } from '../../core/model/finding';
import type { Health } from '../../core/model/health';
import { pluralKind } from '../../core/model/kinds';
import type { Observations } from '../../core/model/observations';
import { oneLine } from '../../core/util/format';
import type { NoticeAction, Row } from '../../protocol/tree';
import type { Assessment } from './assessment';

const NAMED_KINDS = 3;
const LISTED_GAPS = 20;

const WHAT_TO_DO: Record<NoticeAction, string> = {
  reconnect: 'click to retry',
  chooseContext: 'click to choose a context',
  chooseKubeconfig: 'click to choose a file',
  chooseNamespaces: 'click to choose namespaces',
  clearFilter: 'click to clear the filter',
  showAll: 'click to show all',
  openDemo: 'a recording of real incidents',
  _showLogin: 'click to continue',
};

/** A row that says why there is nothing to show, and what to do about it. */
export function notice(
  parentId: string,
  label: string,
  health: Health,
  action?: NoticeAction,
  ...details: string[]
): Row {
  return {
    id: `${parentId}|notice:${label}`,
    type: 'notice',
    label,
    description: action ? WHAT_TO_DO[action] : '',
    health,
    children: 'none',
    action,
    hover: { title: label, lines: details.map((text) => ({ text })) },
  };
}

/** What stands between the user and a true picture of the cluster. */
export function accessNotices(assessment: Assessment, parentId: string): Row[] {
  const { source, contact, accessFaults } = assessment;
  const wait = source.loginWait?.();
  if (wait) {
    const row = notice(
      parentId,
      'Waiting for login',
      'progressing',
      '_showLogin',
      wait.prompt || `${wait.program} is running.`,
    );
    return [{ ...row, description: oneLine(wait.prompt || wait.program) }];
  }
  if (contact.state === 'loading') {
    return [{ ...notice(parentId, 'Loading…', 'progressing'), type: 'loading', description: 'reading the cluster' }];
  }
  const rows = accessFaults.map((fault) => faultNotice(parentId, fault, contact.state !== 'recorded'));
  if (contact.state === 'lost' && rows.length === 0) {
    rows.push(notice(parentId, 'Disconnected: no answer', 'error', 'reconnect', 'Watchglass keeps trying by itself.'));
  }
  return rows.length > 0 ? rows : unreadNotices(assessment, parentId);
}

/** Stands in for the row of a namespace that does not exist, or may not. */
export function namespaceNotice({ source, contact, world }: Assessment, parentId: string, fault: string): Row {
  const action = contact.state === 'recorded' ? undefined : 'chooseNamespaces';
  const [health, detail]: [Health, string] = !world.covers('Namespace')
    ? ['unknown', 'Nothing was found in this namespace, and namespaces could not be listed to check its name.']
    : source.namespaces.length > 0
      ? ['warning', 'The cluster has no such namespace. It is shown as soon as it is created.']
      : ['idle', 'The context names this namespace as its default. All namespaces are being read.'];
  return { ...notice(parentId, oneLine(fault), health, action, detail), stale: contact.state === 'lost' };
}

/** All that could not be read, for the context's row. */
export function unreadHover({ source, world }: Assessment): Row['hover'] {
  const lines = unread(world.observations).map((text) => ({ text }));
  return lines.length > 0 ? { title: oneLine(source.label), lines } : undefined;
}

/** Few users may list nodes, namespaces or every custom kind, so those get no row. What is missing from a namespace does. */
function unreadNotices({ world }: Assessment, parentId: string): Row[] {
  const missing = world.observations.coverage.filter(
    ({ kind, state }) => state !== 'complete' && kindInfo(kind)?.namespaced && !isCustomKind(kind),
  );
  if (missing.length === 0) return [];
  const kinds = [...new Set(missing.map(({ kind }) => kind))];
  const more = kinds.length > NAMED_KINDS ? ` and ${kinds.length - NAMED_KINDS} more` : '';
  const label = `Cannot list ${kinds.slice(0, NAMED_KINDS).map(pluralKind).join(', ')}${more}`;
  const isDenied = missing.some(({ state }) => state === 'denied');
  const advice = [
    isDenied ? 'Ask for get, list and watch on them.' : 'Watchglass keeps trying by itself.',
    kinds.some(isWorkload) ? 'Their pods are shown.' : 'A diagnosis may lack evidence.',
  ];
  const row = notice(parentId, label, 'unknown', undefined, advice.join(' '), ...unread(world.observations));
  return [{ ...row, description: isDenied ? 'ask for access' : 'retrying' }];
}

function unread({ coverage, unanswered, unread: others = [] }: Observations): string[] {
  const lists = listGaps(coverage);
  return [...new Set([...lists, ...others, ...unanswered.map(({ why }) => why)])].slice(0, LISTED_GAPS).map(oneLine);
}

function faultNotice(parentId: string, { cause, brief, summary, evidence, fixes }: Finding, isLive: boolean): Row {
  const isForbidden = cause === 'api.forbidden';
  const action = isForbidden ? 'chooseNamespaces' : 'reconnect';
  const details = [summary, ...evidence.map(({ text }) => text), ...fixes.map(({ title }) => `${title}.`)];
  const row = notice(
    parentId,
    `${isForbidden ? 'Forbidden' : 'Disconnected'}: ${brief}`,
    'error',
    isLive ? action : undefined,
    ...details,
  );
  return { ...row, id: `${row.id}:${summary}` };
}
