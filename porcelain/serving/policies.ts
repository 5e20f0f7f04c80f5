import { LoreError } from '../../objects/errors.ts';
import type { Link } from '../../objects/link.ts';
import { RecentCache } from '../../objects/recent-cache.ts';
import { readVariable } from '../../plumbing/environment.ts';
import { freshnessOf } from '../../plumbing/freshness.ts';
import type { Repository } from '../../plumbing/repository.ts';
import type { Notice } from '../../runtime/contracts/search.ts';
import type { Builder } from './builder.ts';
import type { FreshnessPolicy, Verdict } from './local-host.ts';
import type { Failure, Report } from './reconciler.ts';

const BUILDS_REMEMBERED = 16;

const STALE: Notice = {
  code: 'stale',
  message: 'The sources have changed since this build, so it may be out of date. `lore build` brings it up to date.',
};

const failedNotice = ({ message }: Failure): Notice => ({
  code: 'rebuild-failed',
  message: `This build may be out of date, because the sources could not be rebuilt: ${message}`,
});

/** What a report says of `build`. Sources that match one build match no other. */
export function verdictFrom(report: Report, build: Link<'build'>): Verdict {
  const { sourceState, failure } = report;
  if (report.build === build.id) return { sourceState, notice: failure && failedNotice(failure) };
  return { sourceState: sourceState === 'clean' ? 'dirty' : 'unknown' };
}

/** Never looks at the sources. */
export const UNCHECKED: FreshnessPolicy = { judge: async () => ({ sourceState: 'unknown' }) };

/** Never builds. It compares the sources with a build at most once in an interval, and says what it found. */
export function annotating(
  repository: Repository,
  intervalMs = readVariable(repository.env, 'LORE_REVALIDATE_INTERVAL_MS'),
): FreshnessPolicy {
  const checks = new RecentCache<string, { expires: number; verdict: Promise<Verdict> }>(BUILDS_REMEMBERED);
  async function check(build: Link<'build'>): Promise<Verdict> {
    const { sourceState } = await freshnessOf(repository, build);
    return { sourceState, notice: sourceState === 'dirty' ? STALE : undefined };
  }
  return {
    async judge(build) {
      // A build that is activated again was most likely just made from the sources, so an old verdict is void.
      const key = `${build.id} ${repository.store.refs().generation}`;
      const known = checks.get(key);
      if (known && performance.now() < known.expires) return known.verdict;
      const latest = { expires: Number.POSITIVE_INFINITY, verdict: check(build) };
      checks.set(key, latest);
      return latest.verdict.finally(() => {
        latest.expires = performance.now() + intervalMs;
      });
    },
  };
}

/** Holds each request until the sources are reconciled. If they cannot be, it fails, unless stale content is allowed. */
export function ensuring(builder: Builder, { allowStale }: { allowStale: boolean }): FreshnessPolicy {
  return {
    async prepare() {
      const { failure, build } = await builder.reconcile();
      if (!failure || (allowStale && build !== undefined)) return;
      const message = `The sources could not be built, and stale content is not served. ${failure.message}`;
      throw new LoreError(failure.code, message, failure.remediation);
    },
    async judge(build, isActive) {
      const { latest } = builder;
      const isOutdated = !latest || (isActive && latest.build !== build.id);
      return verdictFrom(isOutdated ? await builder.reconcile() : latest, build);
    },
  };
}
