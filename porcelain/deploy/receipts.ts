import { join } from 'node:path';
import * as z from 'zod/mini';
import { LoreError } from '../../objects/errors.ts';
import { isRunning } from '../../targets/local/running-process.ts';
import { RECORD_FORMAT, readRecord, recordNames, writeRecord } from './records.ts';
import { folderOfTarget } from './target-file.ts';

export const RECEIPT_ID = /^deploy-[\w-]+$/;

const check = z.enum(['passed', 'skipped']);

export const receiptSchema = z.object({
  format: z.literal(RECORD_FORMAT),
  id: z.string().check(z.regex(RECEIPT_ID)),
  target: z.string(),
  project: z.string(),
  buildId: z.string().check(z.regex(/^lore_[0-9a-f]{64}$/)),
  previousBuildId: z.nullable(z.string()),
  /** The target's, when the deploy began. */
  previousGeneration: z.int(),
  /** `unconfirmed`: activated, but the endpoint has not been seen to serve it. */
  state: z.enum(['pending', 'failed', 'unconfirmed', 'active']),
  startedAt: z.string(),
  processId: z.int(),
  endpoint: z.string(),
  capabilitiesLost: z.array(z.string()),
  repair: z.boolean(),
  deployedAt: z.optional(z.string()),
  generation: z.optional(z.int()),
  verification: z.optional(z.object({ search: check, sourceRead: check, tableQuery: check, tests: check })),
  usage: z.optional(z.object({ apiCalls: z.int(), bytesSent: z.int(), rowsWritten: z.int() })),
  error: z.optional(z.object({ code: z.string(), message: z.string() })),
});

export type Receipt = z.infer<typeof receiptSchema>;

/** IDs sort by time. */
export const newReceiptId = (now: Date): string =>
  `deploy-${now.toISOString().replace(/[-:.]/g, '')}-${crypto.randomUUID().slice(0, 4)}`;

/** The receipts of one target. */
export class Receipts {
  readonly #folder: string;

  constructor(root: string, target: string) {
    this.#folder = join(folderOfTarget(root, target), 'receipts');
  }

  pathOf(id: string): string {
    return join(this.#folder, `${id}.json`);
  }

  read(id: string): Receipt | undefined {
    return RECEIPT_ID.test(id)
      ? readRecord(this.pathOf(id), receiptSchema, 'Delete it, and run `lore deploy`.')
      : undefined;
  }

  write(receipt: Receipt): void {
    writeRecord(this.pathOf(receipt.id), receipt);
  }

  latest(): Receipt | undefined {
    return this.read(recordNames(this.#folder).at(-1) ?? '');
  }

  /** The receipt with this ID, which must be unfinished, or else the latest if that is. */
  toResume(id: string | undefined): Receipt | undefined {
    const receipt = id === undefined ? this.latest() : this.read(id);
    if (receipt && receipt.state !== 'active') return receipt;
    if (id === undefined) return undefined;
    const message = receipt ? `${id} is finished.` : `There is no receipt ${id}.`;
    throw new LoreError('LORE_E_NOT_FOUND', message, 'Run `lore deploy` without --resume.');
  }

  /** Whether a lease belongs to a deploy of this project whose process is gone. */
  isAbandoned(holder: string): boolean {
    const receipt = this.read(holder.split('.')[0] ?? '');
    return receipt !== undefined && !isRunning(receipt.processId);
  }
}
