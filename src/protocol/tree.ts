import type { CauseId } from '../core/model/cause';
import type { Health } from '../core/model/health';
import type { ObjectRef } from '../core/model/ref';

/** The parents of the Cluster view's and the Streams view's top rows. */
export const ROOT_ID = '';
export const STREAMS_ID = '|streams';

/** What a notice row does when it is clicked. */
export type NoticeAction =
  | 'reconnect'
  | 'chooseContext'
  | 'chooseKubeconfig'
  | 'chooseNamespaces'
  | 'clearFilter'
  | 'showAll'
  | 'openDemo'
  | '_showLogin';

/** Plain text; whoever draws it must keep it so. */
export interface Hover {
  title: string;
  lines: { label?: string; text: string; quoted?: boolean }[];
  /** For a link to its entry in the reference. */
  cause?: CauseId;
}

/**
 * What the commands in and on pods can do with an object. `enter` is a shell or a debug container, and `run` is what
 * needs its own program up: a debugger, or a trace from it.
 */
export type Ability = 'enter' | 'run' | 'forward' | 'trace' | 'restart' | 'scale' | 'deletePod';

export interface Row {
  /** Stays the same for as long as the object exists. */
  id: string;
  /** An `object` runs no pods, and has a row only while it has a problem: a Service, a node, a claim. */
  type:
    | 'cluster'
    | 'recording'
    | 'namespace'
    | 'rollout'
    | 'pod'
    | 'container'
    | 'object'
    | 'heading'
    | 'stream'
    | 'notice'
    | 'loading';
  label: string;
  description: string;
  health: Health;
  /** The row shows what was last confirmed, and may be wrong by now. */
  stale?: boolean;
  children: 'none' | 'closed' | 'open';
  /** For a container, its pod. */
  object?: ObjectRef;
  /** For a stream, the context whose timing it opens. */
  route?: string;
  /** Its root cause has a next step. */
  hasFix?: boolean;
  /** Absent unless the cluster is live. */
  abilities?: Ability[];
  hover?: Hover;
  action?: NoticeAction;
}

export interface TreeFilter {
  text: string;
  problemsOnly: boolean;
}

/** For the badge and the status bar. */
export interface Summary {
  label: string;
  state: 'loading' | 'live' | 'lost' | 'recorded';
  /** Rollouts, lone pods and other objects with an error or a warning. */
  failing: number;
  /** Something is unreadable, so that no failure does not mean health. */
  blind: boolean;
  /** A kind of workload could not be listed, so one that has no pods would go unseen. */
  isPartial?: boolean;
  /** A watched namespace does not exist, or may not: in a few words. */
  namespaceFault?: string;
  /** The view shows its welcome, and commands that need a cluster are hidden. */
  lacksKubeconfig?: boolean;
  /** A credential plugin is waiting for the user. */
  awaitsLogin?: boolean;
  /** Watches themselves have a fault. */
  streamFault?: string;
  detail: string;
}

export interface NamespaceList {
  names: readonly string[];
  /** They were listed, so that no other exists. */
  isComplete: boolean;
}

/** An entry of the Diagnose Rollout quick pick. */
export interface RolloutChoice {
  object: ObjectRef;
  /** Absent on what stands for several workloads. */
  health?: Health;
  description: string;
  abilities: Ability[];
}
