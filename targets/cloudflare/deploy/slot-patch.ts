import { DatabaseSync } from 'node:sqlite';
import * as z from 'zod/mini';
import { type ArtifactEntry, STATUSES, sameEntry, withStanding } from '../../../objects/kinds/tree.ts';
import { Link } from '../../../objects/link.ts';
import { baseName } from '../../../objects/names.ts';
import type { Objects } from '../../../objects/reader.ts';
import { diffTrees, type FileChange } from '../../../objects/tree-diff.ts';
import { walkFiles } from '../../../objects/tree-walk.ts';
import { Materialiser } from '../../../runtime/projection/materialiser.ts';
import { jsonIn, numberIn, textIn } from '../../../runtime/projection/rows.ts';
import { schemaStatements } from '../../../runtime/projection/schema.ts';
import type { Sql, SqlRow, Statement } from '../../../runtime/projection/sql.ts';
import { slotPrefix } from '../storage/schema.ts';
import { recoverSlot } from './recovery.ts';
import { SlotWrites } from './slot-writes.ts';
import type { SlotChoice } from './slots.ts';
import { pause, type Supply, type Watch } from './target.ts';

/** So many files share one call for what the slot holds of them. */
const FILES_AT_ONCE = 50;

/** Sends the reads that are asked for in one turn as one call. */
function gathering(sql: Sql): Sql {
  let round: { statements: Statement[]; results: Promise<SqlRow[][]> } | undefined;
  function openRound() {
    const statements: Statement[] = [];
    const results = Promise.resolve().then(() => {
      round = undefined;
      return sql.read(statements);
    });
    return { statements, results };
  }
  return {
    async read(statements) {
      round ??= openRound();
      const end = round.statements.push(...statements);
      return (await round.results).slice(end - statements.length, end);
    },
  };
}

/** Answers for a slot that is not made yet. */
function emptyProjection(prefix: string): Sql & Disposable {
  const database = new DatabaseSync(':memory:');
  database.exec(schemaStatements(prefix).join(';'));
  return {
    read: async (statements) => statements.map(({ sql, params = [] }) => database.prepare(sql).all(...params)),
    [Symbol.dispose]: () => database.close(),
  };
}

function entryIn(row: SqlRow): ArtifactEntry {
  const entry = { name: baseName(textIn(row, 'path')), artifact: new Link('artifact', textIn(row, 'artifact')) };
  return withStanding(entry, {
    status: z.enum(STATUSES).parse(row.status),
    authority: numberIn(row, 'authority'),
    supersedes: jsonIn<string[]>(row, 'supersedes'),
  });
}

/** The diff against a slot that was cut short, or whose build is not at hand: its own list of files stands in. */
async function changesFromListing(sql: Sql, prefix: string, objects: Objects, tree: Link<'tree'>) {
  const [rows = []] = await sql.read([
    { sql: `SELECT path, artifact, status, authority, supersedes FROM ${prefix}documents` },
  ]);
  const held = new Map(rows.map((row) => [textIn(row, 'path'), entryIn(row)]));
  const changes: FileChange[] = [];
  for await (const { path, entry } of walkFiles(objects, tree)) {
    const before = held.get(path);
    held.delete(path);
    if (!sameEntry(before, entry)) changes.push({ path, before, after: entry });
  }
  return [...changes, ...[...held].map(([path, before]) => ({ path, before }))];
}

/** The files in which a slot differs from `build`. */
export async function changesTo(sql: Sql, slot: SlotChoice, supply: Supply, build: Link<'build'>) {
  const { objects } = supply;
  const { tree } = await objects.read(build);
  if (!slot.existing) return Array.fromAsync(diffTrees(objects, undefined, tree));
  const base = slot.existing.build;
  if (base === null || !supply.holds(base)) return changesFromListing(sql, slotPrefix(slot.id), objects, tree);
  return Array.fromAsync(diffTrees(objects, (await objects.read(new Link('build', base))).tree, tree));
}

/** The statements that apply `changes` to a slot. Working them out only reads. */
export async function patchSlot(
  { database, slot, objects }: { database: Sql; slot: SlotChoice; objects: Objects },
  build: Link<'build'>,
  changes: FileChange[],
  watch: Watch,
): Promise<SlotWrites> {
  const prefix = slotPrefix(slot.id);
  const writer = new SlotWrites(slot.id);
  using empty = emptyProjection(prefix);
  const ports = { objects, prefix, sql: slot.existing ? gathering(database) : empty };
  const materialiser = await Materialiser.open({ ...ports, writer });
  if (slot.existing?.build === null) await recoverSlot(ports, (await objects.read(build)).tree, writer, materialiser);
  for (let done = 0; done < changes.length; done += FILES_AT_ONCE) {
    await pause(watch, 'Indexing', done, changes.length);
    await Promise.all(changes.slice(done, done + FILES_AT_ONCE).map((change) => materialiser.apply(change)));
    writer.flushIfLarge();
  }
  await materialiser.writeTables(async () => {
    writer.flushIfLarge();
    await pause(watch, 'Reading tables', writer.added.tableRows);
  });
  writer.finish();
  return writer;
}
