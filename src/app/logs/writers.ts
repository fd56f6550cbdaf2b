import { POD_COLOURS, type LogColour } from '../../core/model/log-style';
import { checksumOf } from '../../core/util/checksum';
import { oneLine } from '../../core/util/format';
import type { Writer } from './entries';

/** The end of a generated name: a ReplicaSet's five characters, or an ordinal with the word before it. */
const NAME_END = /(?:[^-]{1,8}-\d{1,4}|[^-]{1,12})$/;

/** Gives each pod a colour that stays with it, and that the pods before it do not have. */
export class Writers {
  private readonly colours = new Map<string, LogColour>();

  create(pod: string, container: string, revision?: string): Writer {
    return {
      pod: oneLine(pod),
      container: oneLine(container),
      revision,
      colour: this.colourOf(pod),
      runs: 0,
      recent: [],
    };
  }

  private colourOf(pod: string): LogColour {
    const { colours } = this;
    const taken = [...colours.values()].slice(1 - POD_COLOURS.length);
    const free = POD_COLOURS.filter((colour) => !taken.includes(colour));
    const colour = colours.get(pod) ?? free[checksumOf(pod) % free.length] ?? POD_COLOURS[0];
    colours.set(pod, colour);
    return colour;
  }
}

/** The least that tells each writer from the others: nothing, its container, the end of its pod's name, or both. */
export function tagsOf(writers: readonly Writer[]): Map<Writer, string> {
  const pods = [...new Set(writers.map(({ pod }) => pod))];
  const endOf = (pod: string): string => NAME_END.exec(pod)?.[0] ?? pod;
  const areEndsDistinct = new Set(pods.map(endOf)).size === pods.length;
  const hasContainers = writers.some(({ container }) => container !== writers[0]?.container);
  return new Map(
    writers.map((writer) => {
      const pod = pods.length < 2 ? '' : areEndsDistinct ? endOf(writer.pod) : writer.pod;
      return [writer, [pod, hasContainers ? writer.container : ''].filter(Boolean).join('/')];
    }),
  );
}
