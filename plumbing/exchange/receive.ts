import type { Build } from '../../objects/kinds/build.ts';
import type { Link } from '../../objects/link.ts';
import type { Draft } from '../../objects/store/draft.ts';
import type { Transaction } from '../../objects/store/transaction.ts';
import { checkpoint, type Task } from '../task.ts';
import { wholeActiveBuild } from '../wholeness.ts';
import type { EarlyDocument } from './inspection/early-indexer.ts';
import { type ForeignSource, Intake } from './intake.ts';
import { sizeLimits } from './limits.ts';

/** Builds from outside, and the ways in which their objects come. Whatever the store has need not come. */
export interface Delivery {
  builds: Link<'build'>[];
  /** Runs of objects that come unasked, best in the order of an archive. Each must be part of one of the builds. */
  runs?: AsyncIterable<Buffer> | undefined;
  /** Asked for the objects that are still missing after that. */
  source?: ForeignSource | undefined;
  /** A last say on each build, once it is found whole. */
  accept?: ((build: Build) => void) | undefined;
}

export interface ReceiveOptions extends Task {
  /** Lifts the limits on size and expansion. */
  allowLarge?: boolean | undefined;
  /** Takes files of the runs, analysed for the search index, before it is known whether the build will be accepted. */
  onDocument?: ((early: EarlyDocument) => Promise<void>) | undefined;
}

export type Received = Intake['received'];

async function addRuns(intake: Intake, runs: AsyncIterable<Buffer>, options: ReceiveOptions): Promise<void> {
  const { inspectRuns } = await import('./inspection/inspect-runs.ts');
  const { onDocument, progress } = options;
  let count = 0;
  for await (const { objects, bytes, documents } of inspectRuns(runs, onDocument !== undefined)) {
    for (const [index, content] of bytes.entries()) {
      const object = objects[index];
      if (object) intake.add(object, content);
    }
    for (const document of documents) await onDocument?.(document);
    count += objects.length;
    progress?.('Checking', count);
    await checkpoint(options);
  }
}

/** Checks a delivery into `draft`. `sound` is a build that is known to be whole in the draft's store. */
export async function checkDelivery(
  draft: Draft,
  { builds, runs, source, accept }: Delivery,
  options: ReceiveOptions,
  sound?: Link<'build'>,
): Promise<Received> {
  const intake = new Intake(draft, { ...options, limits: sizeLimits(options.allowLarge), source });
  if (runs) await addRuns(intake, runs, options);
  let reference = sound;
  for (const link of builds) {
    const build = await intake.check(link, reference);
    accept?.(build);
    reference ??= link;
  }
  intake.refuseStrays();
  return intake.received;
}

/**
 * Drafts the delivered builds, trusting nothing about them. Once it resolves, refs may name them.
 * If it rejects, let the transaction fail, and the store is as it was. Damaged objects are replaced on the way.
 */
export async function receiveBuilds(
  transaction: Transaction,
  delivery: Delivery,
  options: ReceiveOptions,
): Promise<Received> {
  return checkDelivery(transaction.draft, delivery, options, await wholeActiveBuild(transaction, options));
}
