import fs from 'node:fs';
import * as z from 'zod/mini';
import { count, sha256Hex } from '../kinds/fields.ts';
import { fromCheckedLine, toCheckedLine } from './checked-line.ts';
import { ifPresent, readAt, withFile, writeAll } from './disk.ts';

/** How and when a build was made. It lives in the log, and never in the build. */
export const receiptSchema = z.object({
  startedAt: z.string(),
  completedAt: z.string(),
  durationMs: count,
  cache: z.object({ reusedArtifacts: count, rebuiltArtifacts: count }),
  platform: z.string(),
  nodeVersion: z.string(),
});

const build = sha256Hex;
const message = z.optional(z.string());

const eventSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('build'), build, message, receipt: z.optional(receiptSchema) }),
  z.object({ event: z.literal('import'), build, message }),
  z.object({ event: z.literal('activate'), build, pinned: z.boolean() }),
  z.object({ event: z.literal('rollback'), build }),
  z.object({ event: z.literal('tag'), name: z.string(), build }),
  z.object({ event: z.literal('untag'), name: z.string() }),
  z.object({ event: z.literal('prune'), builds: z.array(build) }),
  /** Stands where a repair found a damaged line. */
  z.object({ event: z.literal('lost') }),
]);

const stampSchema = z.object({ generation: count, time: z.string() });

export type Receipt = z.infer<typeof receiptSchema>;
export type LogEvent = z.infer<typeof eventSchema>;
export type LogEntry = LogEvent & z.infer<typeof stampSchema>;

function entriesIn(text: string): LogEntry[] {
  return text.split('\n').flatMap((line) => {
    const value = fromCheckedLine(line);
    const [stamp, event] = [stampSchema.safeParse(value), eventSchema.safeParse(value)];
    return stamp.success && event.success ? [{ ...stamp.data, ...event.data }] : [];
  });
}

/** The sound entries among the first `bytes` of the log. A gap in their generations shows damage. */
export const readLogFile = (path: string, bytes?: number): LogEntry[] =>
  entriesIn(ifPresent(() => fs.readFileSync(path))?.toString('utf8', 0, bytes) ?? '');

/** The sound entries that begin after `start` and end by `end`. */
export function readLogPart(path: string, start: number, end: number): LogEntry[] {
  const text = ifPresent(() => withFile(path, 'r', (fd) => readAt(fd, start, end - start)))?.toString() ?? '';
  return entriesIn(text.slice(text.indexOf('\n') + 1));
}

export const encodeLog = (entries: LogEntry[]): Buffer => Buffer.from(entries.map(toCheckedLine).join(''));

/** Appends after the `committed` bytes, over whatever a crashed writer left there. Gives the new length. */
export function appendToLog(path: string, committed: number, entries: LogEntry[]): number {
  return withFile(path, fs.constants.O_RDWR | fs.constants.O_CREAT, (fd) => {
    const size = fs.fstatSync(fd).size;
    if (size > committed) fs.ftruncateSync(fd, committed);
    const start = Math.min(size, committed);
    const lines = Buffer.concat([Buffer.from(size < committed ? '\n' : ''), encodeLog(entries)]);
    writeAll(fd, lines, start);
    fs.fsyncSync(fd);
    return start + lines.length;
  });
}
