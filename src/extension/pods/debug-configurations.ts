import type { Runtime } from '../../core/model/runtime';

export interface Attaching {
  port: number;
  localRoot: string;
  remoteRoot: string;
}

interface Debugger {
  label: string;
  /** The extension that brings it. */
  extension: string;
  /** What makes a program listen for it. */
  flag: string;
  /** Absent where sources are found by their names. */
  rootPrompt?: string;
  configuration(this: void, attaching: Attaching): { type: string } & Record<string, unknown>;
}

const HOST = '127.0.0.1';
const IN_CONTAINER = 'The folder in the container that holds this workspace’s files';

export const DEBUGGERS: Record<Runtime, Debugger> = {
  node: {
    label: 'Node.js',
    extension: 'ms-vscode.js-debug',
    flag: '--inspect',
    rootPrompt: IN_CONTAINER,
    configuration: ({ port, localRoot, remoteRoot }) => ({ type: 'node', address: HOST, port, localRoot, remoteRoot }),
  },
  python: {
    label: 'Python',
    extension: 'ms-python.debugpy',
    flag: 'python -m debugpy --listen 5678',
    rootPrompt: IN_CONTAINER,
    configuration: ({ port, ...mapping }) => ({
      type: 'debugpy',
      connect: { host: HOST, port },
      pathMappings: [mapping],
    }),
  },
  go: {
    label: 'Go',
    extension: 'golang.go',
    flag: 'dlv exec --headless --listen :2345',
    rootPrompt: 'The folder in which the program was built',
    configuration: ({ port, localRoot, remoteRoot }) => ({
      type: 'go',
      mode: 'remote',
      host: HOST,
      port,
      substitutePath: [{ from: localRoot, to: remoteRoot }],
    }),
  },
  java: {
    label: 'Java',
    extension: 'vscjava.vscode-java-debug',
    flag: '-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=5005',
    configuration: ({ port }) => ({ type: 'java', hostName: HOST, port }),
  },
};
