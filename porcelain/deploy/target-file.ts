import fs from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { LoreError } from '../../objects/errors.ts';
import type { Argument } from '../../plumbing/command/command.ts';
import { invalidArgument } from '../../plumbing/command/input.ts';
import { STORE_FOLDER } from '../../plumbing/repository.ts';
import { isLoopbackName } from '../../runtime/rest/guards.ts';
import { TIERS } from '../../targets/cloudflare/limits.ts';
import { RECORD_FORMAT, readRecord, recordNames, writeRecord } from './records.ts';

export const TARGET_ARGUMENT: Argument = { name: 'target', optional: true, help: 'Its name (default: the only one)' };

/** The strictest of Cloudflare's three rules for names, which is R2's. */
export const RESOURCE_NAME = /^[a-z0-9][a-z0-9-]{1,61}[a-z0-9]$/;
export const ACCOUNT_ID = /^[0-9a-f]{32}$/;
/** Receipts begin with `deploy-`. */
export const TARGET_NAME = /^(?!deploy-)[a-z0-9][a-z0-9-]{0,29}$/;

/** Tokens are sent to it, so it must be encrypted or on this machine. */
export function isSafeUrl(text: string): boolean {
  const url = URL.parse(text);
  if (!url || url.username || url.password || url.search || url.hash) return false;
  return url.protocol === 'https:' || (url.protocol === 'http:' && isLoopbackName(url.hostname));
}

const resourceName = z.string().check(z.regex(RESOURCE_NAME));

const targetSchema = z.object({
  format: z.literal(RECORD_FORMAT),
  kind: z.literal('cloudflare'),
  local: z.boolean(),
  plan: z.enum(TIERS),
  accountId: z.string().check(z.regex(ACCOUNT_ID)),
  worker: resourceName,
  database: resourceName,
  databaseId: z.string().check(z.regex(/^[0-9a-f-]{32,36}$/)),
  bucket: resourceName,
  url: z.string().check(z.refine(isSafeUrl)),
});

/** It holds no secret. */
export type TargetRecord = z.infer<typeof targetSchema> & { name: string };

const targetsFolder = (root: string): string => join(root, STORE_FOLDER, 'targets');

/** For receipts, and the state of local mode. */
export const folderOfTarget = (root: string, name: string): string => join(targetsFolder(root), name);

export const targetNames = (root: string): string[] =>
  recordNames(targetsFolder(root)).filter((name) => TARGET_NAME.test(name));

export function readTarget(root: string, name: string): TargetRecord | undefined {
  if (!TARGET_NAME.test(name)) return undefined;
  const remediation = 'Delete it and run `lore target add cloudflare`, which adopts the resources that exist.';
  const record = readRecord(`${folderOfTarget(root, name)}.json`, targetSchema, remediation);
  return record && { name, ...record };
}

export function findTarget(root: string, typed: string | undefined): TargetRecord {
  const names = targetNames(root);
  if (typed === undefined && names.length > 1) {
    throw invalidArgument('This project has several targets.', `Name one of ${names.join(', ')}.`);
  }
  const record = readTarget(root, typed ?? names[0] ?? '');
  if (record) return record;
  throw new LoreError(
    'LORE_E_NOT_FOUND',
    `This project has no target${typed === undefined ? '' : ` named "${typed}"`}.`,
    names.length > 0
      ? `Name one of ${names.join(', ')}.`
      : 'Run `lore target add cloudflare`, with --local to try it without an account.',
  );
}

export function writeTarget(root: string, { name, ...record }: TargetRecord): void {
  writeRecord(`${folderOfTarget(root, name)}.json`, record);
}

export function forgetTarget(root: string, name: string): void {
  fs.rmSync(`${folderOfTarget(root, name)}.json`, { force: true });
  fs.rmSync(folderOfTarget(root, name), { recursive: true, force: true });
}
