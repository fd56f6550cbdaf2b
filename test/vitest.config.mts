import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const root = fileURLToPath(new URL('..', import.meta.url));
const minutes = 60_000;

// Lets the test files of one run share what is slow to make, such as the .vsix.
process.env.WATCHGLASS_TEST_RUN = randomUUID();

/** Files that share a cluster run one after another. scripts/support/rounds.ts runs several clusters at once. */
function clusterTier(
  name: string,
  include: string,
  testTimeout: number,
  more: { setupFiles?: string; isolate?: boolean; maxConcurrency?: number } = {},
) {
  return {
    test: {
      name,
      root,
      include: [include],
      fileParallelism: false,
      maxConcurrency: 20,
      testTimeout,
      hookTimeout: 5 * minutes,
      tags: [
        {
          name: 'slow',
          description: 'A costly case of a feature that other tests cover. Only `npm run test:soak` runs it.',
        },
      ],
      ...more,
    },
  };
}

/** With more, the node and its API server answer too late. */
const FEW_AT_ONCE = { maxConcurrency: 7 };

const unit = { root, testTimeout: minutes };

/** Unit files that use `vi` may replace a module, the clock or the environment, so each gets a process of its own. */
const mocking = readdirSync(join(root, 'test'), { recursive: true, encoding: 'utf8' })
  .map((file) => `test/${file.replaceAll(sep, '/')}`)
  .filter((file) => /^test\/(unit|cases)\/.*\.test\.ts$/.test(file))
  .filter((file) => /\bvi\./.test(readFileSync(join(root, file), 'utf8')));

export default defineConfig({
  test: {
    root,
    // The default leaves one core free, and so only one of two at work.
    maxWorkers: '100%',
    // Each lane would compile the same source again.
    experimental: { fsModuleCache: true },
    // Lanes share the terminal, so none may redraw it. Each file gets a line with its time.
    reporters: [['default', { summary: false }]],
    projects: [
      // Loading src/ anew for each file would take longer than the tests.
      {
        test: { ...unit, name: 'unit', include: ['test/{unit,cases}/**/*.test.ts'], exclude: mocking, isolate: false },
      },
      { test: { ...unit, name: 'unit-isolated', include: mocking } },
      clusterTier('api', 'test/api/**/*.test.ts', 2 * minutes, { isolate: false }),
      clusterTier('e2e', 'test/e2e/*.test.ts', 10 * minutes, { isolate: false, ...FEW_AT_ONCE }),
      clusterTier('editor', 'test/editor/*.test.ts', 5 * minutes),
      clusterTier('soak', 'test/soak/**/*.test.ts', 60 * minutes, FEW_AT_ONCE),
    ],
  },
});
