import fs from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Repository } from '../../plumbing/repository.ts';

const receiptSchema = z.object({
  format: z.literal(1),
  pid: z.int(),
  url: z.string(),
  port: z.int(),
  startedAt: z.string(),
  watcher: z.object({ state: z.string(), reason: z.optional(z.string()) }),
});

/** What `.lore/dev.json` says of the latest `lore dev`. One that was killed leaves it behind, so check the `pid`. */
export type DevReceipt = z.infer<typeof receiptSchema>;

const pathOf = ({ store }: Repository): string => join(store.paths.folder, 'dev.json');

export function readDevReceipt(repository: Repository): DevReceipt | undefined {
  try {
    return receiptSchema.parse(JSON.parse(fs.readFileSync(pathOf(repository), 'utf8')));
  } catch {
    return undefined;
  }
}

/** The receipt is a convenience, so a store that cannot be written does without. */
export function writeDevReceipt(repository: Repository, receipt: Omit<DevReceipt, 'format' | 'pid'>): void {
  const draft = `${pathOf(repository)}.${process.pid}`;
  try {
    fs.writeFileSync(draft, `${JSON.stringify({ format: 1, pid: process.pid, ...receipt }, null, 2)}\n`);
    fs.renameSync(draft, pathOf(repository));
  } catch {
    fs.rmSync(draft, { force: true });
  }
}

export function removeDevReceipt(repository: Repository): void {
  if (readDevReceipt(repository)?.pid === process.pid) fs.rmSync(pathOf(repository), { force: true });
}
