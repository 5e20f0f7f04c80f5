import { defineConfig } from 'vitest/config';

/** Suites that need a browser, workerd, a model or minutes. With LORE_SLOW_TESTS=1 they run, and only they. */
const SLOW = 'test/**/*.slow.test.ts';
const isSlowRun = process.env.LORE_SLOW_TESTS === '1';
const timeout = isSlowRun ? 900_000 : 120_000;
/** Each case of a fuzz test has caps of its own, so a long search needs no limit. */
const isLongSearch = process.env.LORE_FUZZ_RUNS !== undefined;

export default defineConfig({
  test: {
    include: [isSlowRun ? SLOW : 'test/**/*.test.ts'],
    exclude: isSlowRun ? [] : [SLOW],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/seed.ts',
    pool: 'forks',
    maxWorkers: 2,
    testTimeout: isLongSearch ? 0 : timeout,
    hookTimeout: timeout,
  },
});
