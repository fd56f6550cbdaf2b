import { shellQuote } from '../system/run';

/** Goes before a command. sudo drops the lab's settings, and the PATH on which Node and micromamba are found. */
export function sudoPrefix(env = process.env): string {
  const kept = ['PATH', ...Object.keys(env).filter((name) => name.startsWith('WATCHGLASS_'))];
  return `sudo env ${kept.map((name) => `"${name}=$${name}"`).join(' ')}`;
}

/** What to type to run this process's command again as root. */
export function commandAsRoot(env = process.env, argv = process.argv): string {
  // An npm script gives bootstrap.mjs one argument of its own, and the user's follow.
  const args = argv.slice(3);
  const words = env.npm_lifecycle_event
    ? ['npm', 'run', env.npm_lifecycle_event, ...(args.length > 0 ? ['--', ...args] : [])]
    : argv;
  return [sudoPrefix(env), ...words.map((word) => (/^[\w./:=-]+$/.test(word) ? word : shellQuote(word)))].join(' ');
}
