type Environment = Record<string, string | undefined>;

/** Windows ignores the case of names and writes `Path`, but a worker's copy of `process.env` is case-sensitive. */
function keyOf(name: string): string {
  return process.platform === 'win32' ? name.toUpperCase() : name;
}

/** Use this in place of `process.env.NAME`, in all code that a worker runs. */
export function variable(name: string, env: Environment = process.env): string | undefined {
  return env[name] ?? Object.entries(env).find(([each]) => keyOf(each) === keyOf(name))?.[1];
}

/** For a child process. Given both `Path` and `PATH`, Node would pass on the first in the alphabet, not the later. */
export function environmentWith(...overrides: Environment[]): Environment {
  const entries = [process.env, ...overrides].flatMap((env) => Object.entries(env));
  return Object.fromEntries(new Map(entries.map((entry) => [keyOf(entry[0]), entry])).values());
}
