import { resolve } from 'node:path';
import type { Argument } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { type Input, invalidArgument } from '../../plumbing/command/input.ts';
import type { Host } from '../../runtime/api/host.ts';
import { type RECEIVE_FLAGS, receiveOptions } from '../exchange/flags.ts';
import { localHost } from './local-host.ts';
import { UNCHECKED } from './policies.ts';

export const ARCHIVE_ARGUMENT: Argument = {
  name: 'archive',
  optional: true,
  help: 'A .lorepack file to serve instead of a project',
};

type ArchiveInput = Input<keyof typeof RECEIVE_FLAGS>;

/** The archive that the command line names, if any. Its flags would mean nothing for a project. */
export function archiveNamedBy(input: ArchiveInput, { cwd }: Context): string | undefined {
  const [archive] = input.arguments;
  if (archive !== undefined) return resolve(cwd, archive);
  if (!input.has('trust') && !input.has('allow-large')) return undefined;
  throw invalidArgument('--trust and --allow-large apply to an archive.', 'Name a .lorepack file, or leave them out.');
}

/** Checks an archive, and serves its build from a temporary folder. */
export async function archiveHost(path: string, input: ArchiveInput, context: Context): Promise<Host> {
  const { unpackTemporarily } = await import('../../plumbing/exchange/archive/unpack.ts');
  return localHost(await unpackTemporarily(path, context.env, receiveOptions(input, context)), UNCHECKED);
}

/** Holds each request until `host` is there. */
export const awaitedHost = (host: Promise<Host>): Host => ({
  history: async () => (await host).history(),
  open: async (build) => (await host).open(build),
});
