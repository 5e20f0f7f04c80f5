import type { KeyObject } from 'node:crypto';
import { resolve } from 'node:path';
import type { Flag } from '../../plumbing/command/command.ts';
import type { Context } from '../../plumbing/command/context.ts';
import { type Input, invalidArgument } from '../../plumbing/command/input.ts';
import { readPrivateKey, readPublicKey } from '../../plumbing/exchange/keys.ts';
import type { SendOptions } from '../../plumbing/exchange/outgoing.ts';
import type { ReceiveOptions } from '../../plumbing/exchange/receive.ts';
import { Repository } from '../../plumbing/repository.ts';

/** For every command that sends builds. */
export const SEND_FLAGS = {
  sign: { value: 'key', help: 'Sign the build ID with this Ed25519 private key file' },
  'include-transcripts': { help: 'Send a build even if it holds transcripts' },
} satisfies Record<string, Flag>;

/** For every command that takes builds from outside. */
export const RECEIVE_FLAGS = {
  trust: { value: 'public key', repeatable: true, help: 'Insist on a signature by this key: a file, or its hex' },
  'allow-large': { help: 'Lift the limits on size and expansion' },
} satisfies Record<string, Flag>;

export function sendOptions(
  input: Input<keyof typeof SEND_FLAGS>,
  { cwd, signal, progress, note }: Context,
): SendOptions & { signingKey: KeyObject | undefined } {
  const key = input.text('sign');
  const signingKey = key === undefined ? undefined : readPrivateKey(resolve(cwd, key));
  return { signal, progress, note, signingKey, includeTranscripts: input.has('include-transcripts') };
}

export function receiveOptions(
  input: Input<keyof typeof RECEIVE_FLAGS>,
  { cwd, signal, progress, note }: Context,
): ReceiveOptions & { trust: string[] } {
  const trust = input.list('trust').map((key) => readPublicKey(key, cwd));
  return { signal, progress, note, trust, allowLarge: input.has('allow-large') };
}

/** `undefined` leaves the choice to the command. */
export function activateOption(input: Input<'activate' | 'no-activate'>): boolean | undefined {
  const [yes, no] = [input.has('activate'), input.has('no-activate')];
  if (yes && no) throw invalidArgument('--activate and --no-activate contradict each other.', 'Give one of them.');
  return yes || no ? yes : undefined;
}

/** Runs `use` on the project, or else on the current folder. */
export async function inProjectOrHere<T>(context: Context, use: (repository: Repository) => Promise<T>): Promise<T> {
  const repository = new Repository(context.projectRoot() ?? context.cwd, context.env);
  try {
    return await use(repository);
  } finally {
    repository.close();
  }
}
