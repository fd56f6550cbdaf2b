import type { Section } from '../../model/facts';
import { refKey } from '../../model/ref';
import { append } from '../../util/collections';
import { onceForEachWorld } from '../../world/once';
import type { World } from '../../world/world';
import { loggedEndings } from './access-logs';
import { Ages } from './ages';
import { saidEndings, type Ending } from './endings';
import { Traces, type Request } from './requests';
import { beatIn, burstIn, type Beat } from './rhythm';

/** All that one pod's log, or else the text at large, says of how its streams ended. */
export interface Story {
  endings: Ending[];
  /** Those that no client or proxy gives a reason for. */
  cuts: Ending[];
  beat?: Beat;
  /** Cuts at one instant that do not recur at a steady interval. */
  burst?: Ending[];
}

export interface Tales {
  stories: Story[];
  traces: Traces;
  /** Requests for streams, in all outputs. */
  requests: Request[];
}

export const talesOf = onceForEachWorld(read);

function read(world: World): Tales {
  const traces = new Traces(world);
  const ages = new Ages(world, traces);
  const bySection = new Map<Section | undefined, Ending[]>();
  for (const { source, section } of world.messages) if (source === 'text') bySection.set(section, []);
  const logged = loggedEndings(world);
  const isLogged = new Set(logged.map(({ line }) => line.message));
  for (const ending of saidEndings(world, traces))
    if (!isLogged.has(ending.line.message)) append(bySection, ending.line.message.section, ending);

  const bySpeaker = new Map<string, Ending[]>();
  for (const ending of [...[...bySection].flatMap(([section, said]) => ages.of(section, said)), ...logged]) {
    const { subject, container } = ending.line.message;
    append(bySpeaker, subject && !ending.isOfTool ? `${refKey(subject)}/${container}` : '', ending);
  }
  const requests = [...bySection.keys()].flatMap((section) => traces.streams(section));
  return { stories: [...bySpeaker.values()].map(storyOf), traces, requests };
}

function storyOf(all: Ending[]): Story {
  const placed = all.filter(({ isUnplaced }) => !isUnplaced);
  // Any download can be cut, so only a rhythm makes an unplaced cut matter.
  const endings = placed.length > 0 ? placed : all.filter(({ how }) => how !== 'cut');
  const cuts = endings.filter(({ how }) => how === 'cut');
  const unexplained = endings.filter(({ how }) => how === 'cut' || how === 'early');
  const unplacedBeat = beatIn(all.filter(({ isUnplaced, how }) => isUnplaced && how === 'cut'));
  const beat = beatIn(unexplained) ?? (unplacedBeat?.isSingle ? undefined : unplacedBeat);
  return { endings, cuts, beat, burst: beat ? undefined : burstIn(cuts) };
}
