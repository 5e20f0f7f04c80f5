import { defineConfig } from 'vitest/config';

/** Suites that need a browser, workerd, a model or minutes. With LORE_SLOW_TESTS=1 they run, and only they. */
const SLOW = 'test/**/*.slow.test.ts';
const isSlowRun = process.env.LORE_SLOW_TESTS === '1';

export default defineConfig({
  test: {
    include: [isSlowRun ? SLOW : 'test/**/*.test.ts'],
    exclude: isSlowRun ? [] : [SLOW],
    globalSetup: 'test/support/global-setup.ts',
    pool: 'forks',
    maxWorkers: 2,
    testTimeout: isSlowRun ? 900_000 : 120_000,
    hookTimeout: isSlowRun ? 900_000 : 120_000,
  },
});
