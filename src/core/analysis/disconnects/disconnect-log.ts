import type { Section } from '../../model/facts';
import { refKey } from '../../model/ref';
import { append } from '../../util/collections';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { proxyDisconnects } from './access-logs';
import { Ages } from './ages';
import { clientDisconnects, type Disconnect } from './client-errors';
import { burstIn, periodicityIn, type Periodicity } from './periodicity';
import { Traces, type Request } from './requests';

/** All that one pod's log, or else the text at large, says of how its streams ended. */
export interface ClientDisconnects {
  endings: Disconnect[];
  /** Those that no client or proxy gives a reason for. */
  cuts: Disconnect[];
  period?: Periodicity;
  /** Cuts at one instant that do not recur at a steady interval. */
  burst?: Disconnect[];
}

export interface DisconnectLog {
  clients: ClientDisconnects[];
  traces: Traces;
  /** Requests for streams, in all outputs. */
  requests: Request[];
}

export const disconnectLogOf = onceForEachWorld(read);

function read(world: World): DisconnectLog {
  const traces = new Traces(world);
  const ages = new Ages(world, traces);
  const bySection = new Map<Section | undefined, Disconnect[]>();
  for (const { source, section } of world.messages) if (source === 'text') bySection.set(section, []);
  const logged = proxyDisconnects(world);
  const isLogged = new Set(logged.map(({ line }) => line.message));
  for (const ending of clientDisconnects(world, traces))
    if (!isLogged.has(ending.line.message)) append(bySection, ending.line.message.section, ending);

  const bySpeaker = new Map<string, Disconnect[]>();
  for (const ending of [...[...bySection].flatMap(([section, said]) => ages.of(section, said)), ...logged]) {
    const { subject, container } = ending.line.message;
    append(bySpeaker, subject && !ending.isOfTool ? `${refKey(subject)}/${container}` : '', ending);
  }
  const requests = [...bySection.keys()].flatMap((section) => traces.streams(section));
  return { clients: [...bySpeaker.values()].map(disconnectsOf), traces, requests };
}

function disconnectsOf(all: Disconnect[]): ClientDisconnects {
  const placed = all.filter(({ isUnattributed }) => !isUnattributed);
  // Any download can be cut, so a cut with no known peer matters only if it is periodic.
  const endings = placed.length > 0 ? placed : all.filter(({ how }) => how !== 'cut');
  const cuts = endings.filter(({ how }) => how === 'cut');
  const unexplained = endings.filter(({ how }) => how === 'cut' || how === 'early');
  const unattributedPeriod = periodicityIn(all.filter(({ isUnattributed, how }) => isUnattributed && how === 'cut'));
  const period = periodicityIn(unexplained) ?? (unattributedPeriod?.isSingle ? undefined : unattributedPeriod);
  return { endings, cuts, period, burst: period ? undefined : burstIn(cuts) };
}
