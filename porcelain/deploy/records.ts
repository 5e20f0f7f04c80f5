import fs from 'node:fs';
import { dirname } from 'node:path';
import type * as z from 'zod/mini';
import { LoreError } from '../../objects/errors.ts';
import { ifPresent, replaceDurably } from '../../objects/store/disk.ts';
import { parseJson } from '../../plumbing/json-text.ts';
import { refuseNewer } from '../../plumbing/newer-format.ts';

export const RECORD_FORMAT = 1;

/** Reads one of the JSON files under `.lore/targets`. `remediation` is for one that is damaged. */
export function readRecord<Schema extends z.ZodMiniType>(path: string, schema: Schema, remediation: string) {
  const bytes = ifPresent(() => fs.readFileSync(path));
  if (!bytes) return undefined;
  const value = parseJson(new TextDecoder().decode(bytes));
  refuseNewer(path, value, 'format', RECORD_FORMAT);
  const checked = schema.safeParse(value);
  if (checked.success) return checked.data;
  const field = checked.error.issues[0]?.path.join('.');
  const cause = field ? `has a wrong or missing "${field}"` : 'is not a JSON object in UTF-8';
  throw new LoreError('LORE_E_CONFIG_INVALID', `${path} ${cause}.`, remediation);
}

export function writeRecord(path: string, record: object): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  replaceDurably(path, `${JSON.stringify(record, null, 2)}\n`);
}

/** The names of the records in a folder, sorted. */
export const recordNames = (folder: string): string[] =>
  (ifPresent(() => fs.readdirSync(folder)) ?? [])
    .filter((file) => file.endsWith('.json'))
    .map((file) => file.slice(0, -'.json'.length))
    .sort();
