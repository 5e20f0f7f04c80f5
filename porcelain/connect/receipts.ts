import fs from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { ifPresent, replaceDurably } from '../../objects/store/disk.ts';
import { parseJson } from '../../plumbing/json-text.ts';
import { refuseNewer } from '../../plumbing/newer-format.ts';
import { STORE_FOLDER } from '../../plumbing/repository.ts';
import { SCOPES } from './clients/client.ts';

const FORMAT = 1;

const receiptSchema = z.object({
  client: z.string(),
  scope: z.enum(SCOPES),
  workspace: z.string(),
  name: z.string(),
  /** The entry's `--project`, by which it is still known after the project has moved. */
  project: z.string(),
  /** What had to be created to hold the entry. */
  made: z.optional(z.enum(['file', 'list'])),
  /** How many folders had to be created to hold the file. */
  madeFolders: z.optional(z.int()),
});
export type Receipt = z.infer<typeof receiptSchema>;

const fileSchema = z.object({ format: z.literal(FORMAT), connections: z.array(receiptSchema) });

const pathIn = (root: string): string => join(root, STORE_FOLDER, 'clients.json');

/** A damaged file counts as none, since an entry as `lore connect` writes it is also known by its shape. */
export function readReceipts(root: string): Receipt[] {
  const value = parseJson(ifPresent(() => fs.readFileSync(pathIn(root), 'utf8')) ?? '');
  refuseNewer(pathIn(root), value, 'format', FORMAT);
  return fileSchema.safeParse(value).data?.connections ?? [];
}

export function updateReceipts(root: string, change: (receipts: Receipt[]) => Receipt[]): void {
  const connections = change(readReceipts(root));
  if (connections.length === 0) {
    fs.rmSync(pathIn(root), { force: true });
    return;
  }
  fs.mkdirSync(dirname(pathIn(root)), { recursive: true });
  replaceDurably(pathIn(root), `${JSON.stringify({ format: FORMAT, connections }, null, 2)}\n`);
}
