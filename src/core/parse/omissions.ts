import type { ObjectRef } from '../model/ref';
import { listed } from '../util/format';

/**
 * `refused`: it is no text that can be read. `unread`: a fault may stand in what was left out. `remark`: the text
 * itself says little.
 */
export type Loss = 'refused' | 'unread' | 'remark';

export interface Gaps {
  gaps: string[];
  /** The first gap of a text that was refused. */
  unreadable?: string;
  /** The first gap that may hide a fault. */
  unread?: string;
}

/** Kubernetes' own kinds that no rule judges in a list, and that `kubectl get all` and its like print all the same. */
const WITHOUT_VERDICT =
  /^(?:hpa|horizontalpodautoscaler|pdb|poddisruptionbudget|crd|customresourcedefinition|cronjob|namespace|ingress(?:class)?|endpointslice|networkpolicy|limitrange|(?:cluster)?role(?:binding)?|controllerrevision|lease|priorityclass|\w+webhookconfiguration)(?:e?s)?(?:\.(?:\w+|[\w.]+\.k8s\.io))?$/i;
const MAX_GAPS = 20;
const MAX_NAMED = 3;

/** Collects what was not read of a text, or not judged. */
export class Omissions {
  private readonly losses = new Map<string, { loss: Loss; text: string; more: number }>();
  private readonly unjudged = new Map<string, { names: Set<string>; hasMore: boolean }>();

  /** Gaps that differ only in their numbers are counted as one. */
  add(loss: Loss, text: string): void {
    const key = text.replace(/\bline \d+/i, '');
    const known = this.losses.get(key);
    if (known) known.more += Number(known.text !== text);
    else if (this.losses.size < MAX_GAPS || !this.first(loss)) this.losses.set(key, { loss, text, more: 0 });
  }

  notJudged({ kind, name }: ObjectRef): void {
    const objects = this.unjudged.get(kind) ?? { names: new Set<string>(), hasMore: false };
    if (objects.names.size < MAX_NAMED) objects.names.add(name);
    else objects.hasMore ||= !objects.names.has(name);
    if (this.unjudged.size < MAX_GAPS) this.unjudged.set(kind, objects);
  }

  finish(): Gaps {
    for (const [kind, { names, hasMore }] of this.unjudged) {
      const which = listed([...names, ...(hasMore ? ['others'] : [])]);
      this.add(WITHOUT_VERDICT.test(kind) ? 'remark' : 'unread', `No rule judges ${kind} ${which} from this text`);
    }
    const gaps = [...this.losses.values()].map(({ text, more }) => (more ? `${text} (and ${more} more alike)` : text));
    return { gaps, unreadable: this.first('refused'), unread: this.first('unread') };
  }

  private first(loss: Loss): string | undefined {
    return [...this.losses.values()].find((each) => each.loss === loss)?.text;
  }
}
