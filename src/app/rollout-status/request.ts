import type { ClusterChoice } from '../../cluster/auth/kubeconfig';

export const AWAITED_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet'];

/** One of `named`, `files` and `kustomization` is given. */
export interface Selection {
  /** A kind with no name stands for all of that kind. */
  named?: readonly { kind: string; name?: string }[];
  /** Files and folders, or `-`. */
  files?: readonly string[];
  isRecursive?: boolean;
  kustomization?: string;
  selector?: string;
}

export interface StatusRequest extends ClusterChoice, Selection {
  namespace?: string;
  watch: boolean;
  /** For each rollout, as with kubectl. 0 waits for ever. */
  timeoutMs: number;
  /** Fail if a Deployment is at another revision. */
  revision?: number;
  /** End on a cause that will not pass by itself. */
  failFast?: boolean;
  /** Also end on a confirmed cause that might pass, once it has been seen for this long. */
  failAfterMs?: number;
}
