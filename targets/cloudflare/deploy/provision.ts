import { LoreError, messageOf } from '../../../objects/errors.ts';
import { Account, type Resources } from '../api/account.ts';
import { ifFound } from '../api/api-error.ts';
import type { ApiClient } from '../api/client.ts';
import { RemoteDatabase } from '../api/database.ts';
import { CONTROL_TABLES, refuseNewerTarget, TARGET_FORMAT } from '../storage/schema.ts';
import { digestOf } from './plan.ts';
import { readState } from './state.ts';
import { packPrefix, type Target } from './target.ts';
import { issueToken } from './token.ts';

export type ResourceNames = Omit<Resources, 'databaseId'>;

/** What an account already has under the names that a target wants. */
export interface Survey {
  names: ResourceNames;
  databaseId: string | undefined;
  hasBucket: boolean;
  hasWorker: boolean;
}

const taken = (message: string, flag: string, otherwise = '') =>
  new LoreError('LORE_E_INVALID_ARGUMENT', `${message} Nothing was changed.`, `Give another ${flag}${otherwise}.`);

async function refuseOthersDatabase(database: RemoteDatabase, name: string, project: string): Promise<void> {
  const [tables = []] = await database.read([{ sql: "SELECT 1 FROM sqlite_master WHERE name = 'lore_target'" }]);
  if (tables.length === 0) return;
  const [[row] = []] = await database.read([{ sql: 'SELECT * FROM lore_target' }]);
  refuseNewerTarget(row?.format);
  if (row && row.project !== project) {
    throw taken(
      `The database ${name} serves the project "${row.project}", not "${project}".`,
      '--database',
      ', or, if this is that project, give it that name in lore.yaml',
    );
  }
}

/**
 * Only reads. It refuses to adopt a Worker or a database that serves anything else.
 * `ownDatabaseId` is the database that the target had before, which is its own whatever the project is called now.
 */
export async function surveyAccount(
  client: ApiClient,
  names: ResourceNames,
  project: string,
  ownDatabaseId?: string,
): Promise<Survey> {
  const account = new Account(client, names.accountId);
  const databaseId = await account.findDatabase(names.database);
  if (databaseId !== undefined && databaseId !== ownDatabaseId) {
    await refuseOthersDatabase(new RemoteDatabase(client, names.accountId, databaseId), names.database, project);
  }
  const bound = await account.workerStorage(names.worker);
  if (bound && !bound.databaseId) throw taken(`The Worker ${names.worker} exists, and is not Lorepack's.`, '--worker');
  if (bound && bound.databaseId !== (databaseId ?? ownDatabaseId)) {
    throw taken(`The Worker ${names.worker} serves another database than ${names.database}.`, '--worker');
  }
  if (bound && databaseId !== undefined && bound.bucket !== names.bucket) {
    throw taken(`The Worker ${names.worker} keeps its builds in the bucket ${bound.bucket}.`, '--bucket');
  }
  return { names, databaseId, hasBucket: await account.hasBucket(names.bucket), hasWorker: bound !== undefined };
}

/** Rejects unless D1 runs what a slot needs. Nothing is stored. */
async function checkCapabilities(database: RemoteDatabase): Promise<void> {
  const probe = "CREATE VIRTUAL TABLE IF NOT EXISTS lore_probe USING fts5(text, content='', contentless_delete=1)";
  await database.run([{ sql: probe }, { sql: 'DROP TABLE lore_probe' }, { sql: "SELECT '[1]' ->> 0" }]);
}

/** The column is added when it is first needed, and SQLite has no `IF NOT EXISTS` for that. */
async function setPastBuilds(database: RemoteDatabase, isServed: boolean): Promise<void> {
  await database.run([{ sql: 'ALTER TABLE lore_target ADD COLUMN past_builds INTEGER' }]).catch((error: unknown) => {
    if (!messageOf(error).includes('duplicate column name')) throw error;
  });
  await database.run([{ sql: `UPDATE lore_target SET past_builds = ${Number(isServed)}` }]);
}

export interface Settings {
  project: string;
  script: string;
  onSubdomain: boolean;
  /** Without it, the target keeps its setting. */
  pastBuilds?: boolean | undefined;
}

/** Makes what is missing, and is safe to run again. A token is issued last, and only if the target has none. */
export async function provision(
  client: ApiClient,
  survey: Survey,
  settings: Settings,
): Promise<{ resources: Resources; token: string | undefined; pastBuilds: boolean }> {
  const { project, script, onSubdomain } = settings;
  const { names } = survey;
  const account = new Account(client, names.accountId);
  const resources = { ...names, databaseId: survey.databaseId ?? (await account.createDatabase(names.database)) };
  if (!survey.hasBucket) await account.createBucket(names.bucket);
  const database = new RemoteDatabase(client, names.accountId, resources.databaseId);
  await checkCapabilities(database);
  await database.run([
    ...CONTROL_TABLES.map((sql) => ({ sql })),
    {
      sql: `INSERT OR IGNORE INTO lore_target (id, format, project) VALUES (1, ${TARGET_FORMAT}, ?)`,
      params: [project],
    },
  ]);
  const { state } = await readState(database);
  // A Worker that serves a build is replaced only by a deploy, which brings the index that the new one reads.
  if (!survey.hasWorker || state.stack.length === 0) {
    await account.uploadWorker(resources, script);
    await database.run([{ sql: 'UPDATE lore_target SET worker = ?', params: [digestOf(script)] }]);
  }
  if (onSubdomain) await account.publishOnSubdomain(names.worker);
  const { pastBuilds = state.pastBuilds } = settings;
  if (pastBuilds !== state.pastBuilds) await setPastBuilds(database, pastBuilds);
  return { resources, pastBuilds, token: state.hasToken ? undefined : await issueToken(database) };
}

/** Deletes the Worker and all that Lorepack stored. A database or bucket that holds anything else stays. */
export async function destroy(target: Target): Promise<{ keptDatabase: boolean; keptBucket: boolean }> {
  const { account, bucket, database, resources } = target;
  await account.deleteWorker(resources.worker);
  const keys = [...((await ifFound(bucket.list('')))?.keys() ?? [])];
  const ownKeys = keys.filter((key) => key.startsWith(packPrefix(target)));
  for (const key of ownKeys) await bucket.delete(key);
  const keptBucket = ownKeys.length < keys.length;
  if (!keptBucket) await account.deleteBucket(resources.bucket);

  const sql = `SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view')
    AND name NOT GLOB '_cf_*' AND name NOT GLOB 'sqlite_*' ORDER BY rowid`;
  const [tables = []] = (await ifFound(database.read([{ sql }]))) ?? [];
  const isOwn = (name: string) => /^lore_(?:target|builds|packs|slots|s\d+_\w+)$/.test(name);
  const ownTables = tables.filter(({ name }) => isOwn(String(name)));
  const keptDatabase = ownTables.length < tables.length;
  if (keptDatabase) await database.run(ownTables.map(({ name, type }) => ({ sql: `DROP ${type} IF EXISTS ${name}` })));
  else await account.deleteDatabase(resources.databaseId);
  return { keptDatabase, keptBucket };
}
