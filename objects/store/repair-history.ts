import { hasCode } from '../errors.ts';
import { replaceDurably } from './disk.ts';
import { replay } from './history.ts';
import { encodeLog, type LogEntry, type LogEvent, readLogFile } from './log.ts';
import { applyToRefs, NO_REFS, type Refs } from './refs.ts';
import type { Transaction } from './transaction.ts';

function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'LORE_E_STORE_DAMAGED')) return undefined;
    throw error;
  }
}

/** The events that bring a log with holes back in line with sound refs. */
function eventsToReach(refs: Refs, logged: Refs): LogEvent[] {
  const gone = logged.tags.filter(({ name }) => !refs.tags.some((tag) => tag.name === name));
  const events = [
    ...gone.map(({ name }): LogEvent => ({ event: 'untag', name })),
    ...refs.tags.map((tag): LogEvent => ({ event: 'tag', ...tag })),
  ];
  return refs.active ? [...events, { event: 'activate', build: refs.active, pinned: refs.pinned }] : events;
}

/** Makes damaged refs again from the log, and a damaged log whole from the refs. Tells what it did. */
export function repairHistory(transaction: Transaction): string[] {
  const { store } = transaction;
  const refs = unlessDamaged(() => store.refs());
  if (refs && unlessDamaged(() => store.log(refs))) return [];

  const time = new Date().toISOString();
  const sound = new Map(readLogFile(store.paths.log, refs?.logBytes).map((entry) => [entry.generation, entry]));
  const length = refs?.generation ?? [...sound.keys()].reduce((a, b) => Math.max(a, b), 0);
  const entries = Array.from(
    { length },
    (_, index): LogEntry => sound.get(index + 1) ?? { generation: index + 1, time, event: 'lost' },
  );
  for (const event of refs ? eventsToReach(refs, entries.reduce(applyToRefs, NO_REFS)) : []) {
    entries.push({ generation: entries.length + 1, time, ...event });
  }
  const log = encodeLog(entries);
  replaceDurably(store.paths.log, log, store.paths.scratch);
  transaction.writeRefs({
    ...entries.reduce(applyToRefs, NO_REFS),
    previous: replay(entries).stack[1]?.build,
    recent: refs?.recent ?? [],
    logBytes: log.length,
  });
  const lost = length - sound.size;
  return [...(refs ? [] : ['Made .lore/refs again from the log']), ...(lost > 0 ? [`Log entries lost: ${lost}`] : [])];
}
