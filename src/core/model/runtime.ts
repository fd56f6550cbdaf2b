/** The runtimes whose debuggers can be attached, and the port that each usually listens on. */
export const DEBUG_PORTS = { node: 9229, python: 5678, go: 2345, java: 5005 };

export type Runtime = keyof typeof DEBUG_PORTS;

/** For debug containers, unless the user names another. package.json has it too, as the setting's default. */
export const DEBUG_IMAGE = 'busybox:1.37';
