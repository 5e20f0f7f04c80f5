import type { LogEntry } from '../../../objects/store/log.ts';
import type { Refs } from '../../../objects/store/refs.ts';

export interface Tag {
  name: string;
  build: string;
}

/** By tag, every build that it has named on one side, ending with what it names now: `undefined` once deleted. */
export type TagHistory = ReadonlyMap<string, (string | undefined)[]>;

export function localTagHistory(log: LogEntry[], refs: Refs): TagHistory {
  const history = new Map<string, (string | undefined)[]>();
  for (const entry of log) {
    if (entry.event === 'tag') history.set(entry.name, [...(history.get(entry.name) ?? []), entry.build]);
  }
  for (const builds of history.values()) builds.push(undefined);
  for (const { name, build } of refs.tags) history.set(name, [...(history.get(name) ?? []), build]);
  return history;
}

/**
 * Which of the sender's tags the receiver should take. A side is behind when its value is in the other's past.
 * Where both sides are, or neither is, only a person can tell which is meant.
 */
export function compareTags(sender: TagHistory, receiver: TagHistory, force = false) {
  const [moves, conflicts]: [Tag[], Tag[]] = [[], []];
  for (const [name, sent] of sender) {
    const held = receiver.get(name) ?? [];
    const [build, current] = [sent.at(-1), held.at(-1)];
    if (build === undefined || build === current) continue;
    const senderBehind = held.includes(build);
    const receiverBehind = current === undefined ? !senderBehind : sent.includes(current);
    if (force || (receiverBehind && !senderBehind)) moves.push({ name, build });
    else if (receiverBehind === senderBehind) conflicts.push({ name, build });
  }
  return { moves, conflicts };
}
