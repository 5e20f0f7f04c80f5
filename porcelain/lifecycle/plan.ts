import * as z from 'zod/mini';
import { withCandidate } from '../../plumbing/candidate.ts';
import { lockfileDrift } from '../../plumbing/compiler/lockfile.ts';
import type { Repository } from '../../plumbing/repository.ts';
import type { Task } from '../../plumbing/task.ts';
import { described } from '../../runtime/contracts/common.ts';
import { buildDiffSchema } from '../../runtime/contracts/diff.ts';
import { type DiffOptions, diffBuilds } from '../../runtime/diff/diff-builds.ts';
import { buildWarnings } from './build-summary.ts';

export const planSchema = z.extend(buildDiffSchema, {
  to: described(z.string(), 'The ID that the build will have.'),
  changed: z.boolean(),
  pinned: described(z.boolean(), 'The active build is pinned, and building will end that.'),
  lockfile: described(z.nullable(z.string()), 'Why lore.lock will be written, if it will.'),
  work: z.object({ parse: z.int(), reuse: z.int() }),
  warnings: z.array(z.string()),
});

export type Plan = z.infer<typeof planSchema>;

export interface PlanOptions extends Task, DiffOptions {
  skipBroken?: boolean | undefined;
  allowLarge?: boolean | undefined;
}

/** What `buildProject` would do now. It changes nothing. */
export function planProject(repository: Repository, options: PlanOptions = {}): Promise<Plan> {
  return withCandidate(repository, options, async (candidate) => ({
    ...(await diffBuilds(candidate.objects, candidate.active, candidate.link, {
      ...(!options.patch && { rows: 0 }),
      ...options,
    })),
    changed: candidate.active?.id !== candidate.link.id,
    pinned: repository.store.refs().pinned,
    lockfile: (await lockfileDrift(candidate.project)) ?? null,
    work: { parse: candidate.parsed, reuse: candidate.reused },
    warnings: buildWarnings(candidate, options.allowLarge),
  }));
}
