/** One call of a tool for coding agents. */
export interface ToolCall {
  /** Without the `watchglass_` that it has in the editor. */
  tool: string;
  /** As the model wrote it. */
  input: unknown;
}

/** What a call may reach. The user decides this, and never the call. */
export interface ToolReach {
  kubeconfig?: string;
  /** The first is the default, and `undefined` is the kubeconfig's current one. Without them, any may be named. */
  contexts?: readonly { name?: string; namespace?: string }[];
  /** Diagnosed in place of a cluster, by a call that names no context. */
  recording?: string;
  /** The working folders. */
  folders: readonly string[];
  /** What the editor has of their files and has not saved, by path. */
  unsaved?: Readonly<Record<string, string>>;
  /** Helm and kubectl may be run on their files. */
  isTrusted: boolean;
  /** Patterns of the contexts that are sent no dry run. */
  readOnly?: readonly string[];
}

export interface ToolAnswer {
  text: string;
  /** The call could not be carried out. A fault that it finds is no error. */
  isError: boolean;
}

export interface AgentCalls {
  callTool(call: ToolCall, reach: ToolReach): Promise<ToolAnswer>;
}
