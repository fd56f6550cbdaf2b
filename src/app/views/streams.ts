import { outcomeOf } from '../../core/analysis/streams/describe';
import { isProblem } from '../../core/model/finding';
import { counted, duration } from '../../core/util/format';
import { STREAMS_ID, type Row } from '../../protocol/tree';
import type { WatchState } from '../source';
import type { Assessment } from './assessment';
import { notice } from './notices';

/** The Streams view: what is wrong with the watches, and then each of them. */
export function streamRows({ diagnosis, source, contact }: Assessment): Row[] {
  const faults = diagnosis.findings.filter((finding) => finding.route !== undefined && isProblem(finding));
  const rows = [
    ...faults.map(({ id, brief, summary, severity, route, fixes }): Row => ({
      id: `${STREAMS_ID}|${id}`,
      type: 'stream',
      label: brief,
      description: route === source.label ? '' : (route ?? ''),
      health: severity === 'error' ? 'error' : 'warning',
      children: 'none',
      route,
      hover: { title: summary, lines: fixes.slice(0, 1).map(({ title }) => ({ label: 'Fix', text: title })) },
    })),
    ...source.watchStates().map((watch) => watchRow(watch, source.label, contact.state === 'lost')),
  ];
  return rows.length > 0 ? rows : [notice(STREAMS_ID, 'No watch faults in this recording', 'idle')];
}

function watchRow({ name, reconnects, isBrief, refusal, latest }: WatchState, route: string, isLost: boolean): Row {
  const isOpen = latest?.headersMs !== undefined && !latest.ending;
  const age = latest && duration((Date.now() - latest.startedAt) / 1000);
  const ended = latest?.ending && outcomeOf({ context: route, streams: [] }, latest).text;
  const [health, state]: [Row['health'], string] =
    refusal === 'forbidden'
      ? ['idle', 'forbidden']
      : refusal
        ? ['warning', 'retrying']
        : isBrief
          ? ['warning', 'polling: the route holds watches back']
          : isOpen
            ? ['healthy', `${isLost ? 'unconfirmed' : 'open'} ${age}`]
            : ['progressing', ended ?? 'connecting'];
  return {
    id: `${STREAMS_ID}|${name}`,
    type: 'stream',
    label: name,
    description: reconnects > 0 ? `${state} · ${counted(reconnects, 'reconnect')}` : state,
    health,
    stale: isLost,
    children: 'none',
    route,
    hover: {
      title: `Watch of ${name}`,
      lines: [
        { text: refusal ?? `${counted(latest?.events ?? 0, 'event')} on the current stream.` },
        ...(reconnects > 0
          ? [{ text: 'A reconnect follows a stream that broke. Routine renewals are not counted.' }]
          : []),
      ],
    },
  };
}
