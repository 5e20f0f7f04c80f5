import fs from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { hasCode, messageOf } from '../../objects/errors.ts';
import { Link, shortBuildId } from '../../objects/link.ts';
import { damagedStore } from '../../objects/store/refs.ts';
import { counted, formatBytes } from '../../plumbing/command/wording.ts';
import { CONFIG_FILE } from '../../plumbing/compiler/config.ts';
import { discover } from '../../plumbing/compiler/discovery/discover.ts';
import { LOCK_FILE, lockfileDrift } from '../../plumbing/compiler/lockfile.ts';
import { FORMATS } from '../../plumbing/compiler/parsers/formats.ts';
import { readVariable, VARIABLE_NAMES } from '../../plumbing/environment.ts';
import { freshnessOf } from '../../plumbing/freshness.ts';
import type { Repository } from '../../plumbing/repository.ts';
import { checkWhole } from '../../plumbing/wholeness.ts';
import { checkClients } from '../connect/client-check.ts';
import { checkTargets } from '../deploy/check-targets.ts';
import { checkSemantic } from '../semantic/check-semantic.ts';
import type { Check, CheckContext, Finding } from './check.ts';
import { checkPort, checkWatcher } from './serving-checks.ts';

const LOW_DISK_BYTES = 200_000_000;

const ok = (message: string): Finding => ({ status: 'ok', message });
const warn = (message: string, remediation: string): Finding => ({ status: 'warn', message, remediation });

const hasConfig = (repository?: Repository): repository is Repository =>
  repository !== undefined && fs.existsSync(join(repository.root, CONFIG_FILE));

async function checkSqlite(): Promise<Finding> {
  using database = new DatabaseSync(':memory:');
  try {
    database.exec("CREATE VIRTUAL TABLE probe USING fts5(text, content='')");
    return ok(`SQLite ${process.versions.sqlite} with FTS5`);
  } catch (error) {
    const message = `SQLite ${process.versions.sqlite} has no FTS5 (${messageOf(error)}).`;
    return { status: 'fail', message, remediation: 'Use a Node from nodejs.org, whose SQLite has it.' };
  }
}

async function checkParsers(): Promise<Finding> {
  for (const format of FORMATS) await format.load();
  return ok(FORMATS.map(({ name }) => name).join(', '));
}

async function checkEnvironment({ env }: CheckContext): Promise<Finding> {
  const set = VARIABLE_NAMES.filter((name) => env[name] !== undefined);
  return ok(set.map((name) => `${name}=${readVariable(env, name)}`).join(', ') || 'no overrides');
}

async function checkProject({ repository, signal }: CheckContext): Promise<Finding> {
  if (!repository) return warn('This folder is in no project.', 'Run `lore init` to make it one.');
  if (!hasConfig(repository)) return ok('imported builds only, with no sources');
  const project = await repository.project();
  return ok(`${project.name}, with ${counted((await discover(project, { signal })).files.length, 'file')}`);
}

async function checkLockfile({ repository }: CheckContext): Promise<Finding | undefined> {
  if (!hasConfig(repository)) return undefined;
  // A faulty lore.yaml is another check's finding.
  const project = await repository.project().catch(() => undefined);
  const drift = project && (await lockfileDrift(project));
  if (drift) return warn(`A build will write ${LOCK_FILE}, since ${drift}.`, 'Run `lore build`, and commit the file.');
  return project && ok('up to date');
}

async function checkDisk({ repository }: CheckContext): Promise<Finding | undefined> {
  if (!repository) return undefined;
  const folder = fs.existsSync(repository.store.paths.folder) ? repository.store.paths.folder : repository.root;
  try {
    fs.accessSync(folder, fs.constants.W_OK);
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS')) throw error;
    return warn(`${folder} is read-only: builds can be read, and not made.`, 'Make it writable to build.');
  }
  const { bavail, bsize } = fs.statfsSync(folder);
  const free = `${formatBytes(bavail * bsize)} free`;
  return bavail * bsize < LOW_DISK_BYTES ? warn(`Only ${free}.`, 'Free some space.') : ok(`writable, ${free}`);
}

async function checkStore({ repository, signal }: CheckContext): Promise<Finding | undefined> {
  if (!repository) return undefined;
  const { store } = repository;
  const { active, pinned } = store.refs();
  const builds = counted(store.history().builds.size, 'build');
  const fault = store.packs.all.map((pack) => pack.fault()).find(Boolean);
  if (fault) throw damagedStore(fault);
  if (!active) return warn('There is no active build.', 'Run `lore build`.');
  const link = new Link('build', active);
  await checkWhole(store, link, undefined, { signal });
  const { sourceState } = await freshnessOf(repository, link, { signal });
  const state = `${builds}; ${shortBuildId(link)} is active${pinned ? ', pinned' : ''} and whole`;
  return sourceState === 'dirty' ? warn(`${state}, but the sources have changed.`, 'Run `lore build`.') : ok(state);
}

/** In the order in which `lore doctor` prints them. */
export const CHECKS: Check[] = [
  { name: 'sqlite', run: checkSqlite },
  { name: 'parsers', run: checkParsers },
  { name: 'environment', run: checkEnvironment },
  { name: 'project', run: checkProject },
  { name: 'lockfile', run: checkLockfile },
  { name: 'disk', run: checkDisk },
  { name: 'store', run: checkStore },
  { name: 'semantic', run: checkSemantic },
  { name: 'targets', workstation: true, run: checkTargets },
  { name: 'clients', workstation: true, run: checkClients },
  { name: 'port', workstation: true, run: checkPort },
  { name: 'watcher', workstation: true, run: checkWatcher },
];
