import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as z from 'zod/mini';
import { LoreError } from '../../../objects/errors.ts';
import { ifPresent, replaceDurably } from '../../../objects/store/disk.ts';
import { invalidArgument } from '../../command/input.ts';
import { parseJson } from '../../json-text.ts';
import { refuseNewer } from '../../newer-format.ts';
import type { Repository } from '../../repository.ts';
import type { Task } from '../../task.ts';
import { isUrl } from './transport.ts';

const REMOTES_VERSION = 1;
const REMOTE_NAME = /^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$/;

const remotesSchema = z.object({
  version: z.int(),
  remotes: z.array(z.object({ name: z.string(), location: z.string() })),
});

/** `location` is an absolute path or an HTTP address. */
export type Remote = z.infer<typeof remotesSchema>['remotes'][number];

/** Locations differ between machines, so they stay beside the store and out of `lore.yaml`. */
const remotesFile = ({ store }: Repository): string => join(store.paths.folder, 'remotes.json');

export function listRemotes(repository: Repository): Remote[] {
  const path = remotesFile(repository);
  const text = ifPresent(() => fs.readFileSync(path, 'utf8'));
  if (text === undefined) return [];
  const value = parseJson(text.trim());
  refuseNewer(path, value, 'version', REMOTES_VERSION);
  const { data } = remotesSchema.safeParse(value);
  if (data) return data.remotes;
  throw new LoreError('LORE_E_CONFIG_INVALID', `${path} is malformed.`, 'Delete it, and add the remotes again.');
}

function changeRemotes(repository: Repository, task: Task, change: (remotes: Remote[]) => Remote[]): Promise<void> {
  return repository.exclusive(task, () => {
    const content = { version: REMOTES_VERSION, remotes: change(listRemotes(repository)) };
    replaceDurably(remotesFile(repository), `${JSON.stringify(content, null, 2)}\n`, repository.store.paths.scratch);
  });
}

function locationOf(typed: string, cwd: string): string {
  if (typed !== '' && !/^[a-z][a-z0-9+.-]+:\/\/|^[\w.-]+@[\w.-]+:/i.test(typed)) return resolve(cwd, typed);
  const url = URL.parse(typed);
  if (url?.protocol === 'file:' && (url.host === '' || process.platform === 'win32')) return fileURLToPath(url);
  if (!url || !isUrl(typed)) {
    throw invalidArgument('A remote is a folder, or an http or https address.', 'Mount the share, and give its path.');
  }
  if (url.username === '' && url.password === '') return url.href;
  throw invalidArgument('The address holds a user name or password.', 'Give an address without them.');
}

const noSuchRemote = (name: string): LoreError =>
  new LoreError('LORE_E_NOT_FOUND', `No remote is named ${name}.`, 'Run `lore remote` to see the remotes.');

export async function addRemote(repository: Repository, name: string, typed: string, task: Task & { cwd: string }) {
  if (!REMOTE_NAME.test(name)) {
    throw invalidArgument(`"${name}" cannot name a remote.`, 'Use up to 64 letters, digits and . _ -, such as origin.');
  }
  const remote: Remote = { name, location: locationOf(typed, task.cwd) };
  await changeRemotes(repository, task, (remotes) => {
    const taken = remotes.find((other) => other.name === name);
    if (!taken) return [...remotes, remote];
    if (taken.location === remote.location) return remotes;
    throw invalidArgument(`The remote ${name} is ${taken.location}.`, `Run \`lore remote remove ${name}\` first.`);
  });
  return remote;
}

export const removeRemote = (repository: Repository, name: string, task: Task): Promise<void> =>
  changeRemotes(repository, task, (remotes) => {
    if (!remotes.some((remote) => remote.name === name)) throw noSuchRemote(name);
    return remotes.filter((remote) => remote.name !== name);
  });

/** Takes a remote's name or a location. Without either: the only remote, or else `origin`. */
export function findRemote(repository: Repository, typed: string | undefined, cwd: string): Remote {
  const remotes = listRemotes(repository);
  const named = remotes.find(({ name }) => name === (typed ?? 'origin'));
  if (named) return named;
  if (typed === undefined) {
    const [only, other] = remotes;
    if (only && !other) return only;
    if (only) throw invalidArgument('There are several remotes, and none is origin.', 'Name one of them.');
    throw new LoreError('LORE_E_NOT_FOUND', 'There is no remote.', 'Run `lore remote add origin <folder or URL>`.');
  }
  // A mistyped name must not become a new folder, so a location has a separator.
  if (!/[\\/]|^\.\.?$/.test(typed)) throw noSuchRemote(typed);
  const location = locationOf(typed, cwd);
  return { name: location, location };
}
