import { LoreError } from '../../../objects/errors.ts';
import { parseJson } from '../../json-text.ts';
import { refuseNewer } from '../../newer-format.ts';
import type { Signature } from '../signing.ts';
import type { RemoteFolder } from './folder.ts';
import {
  damagedRemote,
  entryPath,
  entrySchema,
  type JournalEntry,
  REMOTE_FORMAT,
  REMOTE_VERSION,
  SUMMARY,
  summarySchema,
} from './format.ts';
import type { RemoteFiles } from './transport.ts';

const MAX_SUMMARY_BYTES = 32 * 1024 * 1024;
const MAX_ENTRY_BYTES = 4 * 1024 * 1024;
/** Each push brings the summary up to date, so only a host that answers every path has this many after it. */
const MAX_ENTRIES_AFTER_SUMMARY = 1000;

/** What the journal adds up to. */
export interface RemoteState {
  head: string | undefined;
  /** By build, oldest first, its signatures. */
  builds: Map<string, Signature[]>;
  /** By tag, every build that it has named. The last is the one that it names now. */
  tags: Map<string, string[]>;
  /** Newest first. */
  indexes: string[];
}

export function stateOf(journal: JournalEntry[]): RemoteState {
  const indexes = [...new Set(journal.flatMap((entry) => entry.index ?? []).reverse())];
  const state: RemoteState = { head: journal.at(-1)?.head, builds: new Map(), tags: new Map(), indexes };
  for (const { builds, tags } of journal) {
    for (const { build, signatures } of builds) {
      state.builds.set(build, [...(state.builds.get(build) ?? []), ...signatures]);
    }
    for (const { name, build } of tags) state.tags.set(name, [...(state.tags.get(name) ?? []), build]);
  }
  return state;
}

async function readSummary(remote: RemoteFiles): Promise<JournalEntry[] | undefined> {
  const bytes = await remote.read(SUMMARY, MAX_SUMMARY_BYTES);
  if (!bytes) return undefined;
  const value = parseJson(bytes.toString());
  refuseNewer('The remote', value, 'version', REMOTE_VERSION, REMOTE_FORMAT);
  const summary = summarySchema.safeParse(value).data;
  if (!summary) throw damagedRemote(SUMMARY, 'is malformed');
  return summary.journal;
}

/** `known`, and the entries that follow it. */
async function caughtUp(remote: RemoteFiles, known: JournalEntry[]): Promise<JournalEntry[]> {
  const journal = [...known];
  while (journal.length < known.length + MAX_ENTRIES_AFTER_SUMMARY) {
    const path = entryPath(journal.length + 1);
    const bytes = await remote.read(path, MAX_ENTRY_BYTES);
    if (!bytes) return journal;
    const entry = entrySchema.safeParse(parseJson(bytes.toString())).data;
    if (!entry) throw damagedRemote(path, 'is malformed');
    journal.push(entry);
  }
  throw damagedRemote(SUMMARY, `lags more than ${MAX_ENTRIES_AFTER_SUMMARY} entries behind the journal`);
}

export async function readJournal(remote: RemoteFiles): Promise<JournalEntry[]> {
  const summary = await readSummary(remote);
  if (summary) return caughtUp(remote, summary);
  throw new LoreError(
    'LORE_E_REMOTE',
    `${remote.location} is not a Lorepack remote, or cannot be reached: it has no ${SUMMARY}.`,
    'Check the location. A folder becomes a remote with its first `lore push`.',
  );
}

const writeSummary = (folder: RemoteFolder, journal: JournalEntry[]): void =>
  folder.replace(SUMMARY, `${JSON.stringify({ format: REMOTE_FORMAT, version: REMOTE_VERSION, journal })}\n`);

/** Makes an empty or absent folder a remote, and reads its journal. */
export async function readOrStartJournal(folder: RemoteFolder): Promise<JournalEntry[]> {
  const names = folder.visibleNames();
  if (!names.includes(SUMMARY)) {
    const foreign = names.find((name) => !['journal', 'indexes', 'segments'].includes(name));
    if (foreign) {
      throw new LoreError(
        'LORE_E_REMOTE',
        `${folder.location} is not a Lorepack remote, and holds other files, such as ${foreign}.`,
        'Push to an empty or new folder.',
      );
    }
    writeSummary(folder, []);
  }
  return readJournal(folder);
}

/**
 * Appends the entry that `propose` makes of the state, if it makes one. When another push takes the next number
 * first, `propose` is asked again with that push included, so neither is lost.
 */
export async function appendToJournal(
  folder: RemoteFolder,
  known: JournalEntry[],
  propose: (state: RemoteState) => JournalEntry | undefined,
): Promise<void> {
  let journal = await caughtUp(folder, known);
  for (let entry = propose(stateOf(journal)); entry; entry = propose(stateOf(journal))) {
    const claimed = folder.claim(entryPath(journal.length + 1), `${JSON.stringify(entry)}\n`);
    journal = await caughtUp(folder, journal);
    if (!claimed) continue;
    writeSummary(folder, journal);
    return;
  }
}
