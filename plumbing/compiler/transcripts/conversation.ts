import { isUtf8 } from 'node:buffer';
import * as z from 'zod/mini';
import { count } from '../../../objects/kinds/fields.ts';
import { parseTime } from '../../../runtime/transcripts/time.ts';
import { ROLES, type Role } from '../../../runtime/transcripts/turn.ts';
import { counted } from '../../command/wording.ts';
import { isRecord, parseJson } from '../../json-text.ts';
import { normaliseText } from '../parsers/normalise-text.ts';
import type { Parsed } from '../parsers/parser.ts';
import { shortTitle } from '../structure.ts';
import { claudeCodeEntry } from './claude-code.ts';
import { codexEntry } from './codex.ts';
import { type Event, textIn } from './entry.ts';
import type { TranscriptOptions } from './format.ts';
import { MachinePaths } from './machine-paths.ts';
import { maskSecrets } from './secrets.ts';

/** An agent can work for hours unprompted. Past these its turn ends, so that an append rewrites little. */
const MAX_TURN_LENGTH = 8000;
const MAX_TURN_MS = 15 * 60_000;
const MAX_TITLE_LENGTH = 100;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it finds
const TERMINAL_CODES = /\x1b\[[0-9;?]{0,40}[A-Za-z]|[\0-\x08\x0b\x0c\x0e-\x1f\x7f]/g;

const texts = z.array(z.string());

const turnSchema = z.object({
  number: count,
  role: z.enum(ROLES),
  time: z.optional(z.string()),
  texts,
  read: texts,
  edited: texts,
  /** Of the texts and paths together. */
  length: count,
});

/** All that the lines so far mean for those to come. Its size does not grow with theirs. */
export const conversationStateSchema = z.object({
  turns: count,
  /** The assistant's turn, while more may join it. */
  open: z.optional(turnSchema),
  time: z.optional(z.string()),
  cwd: z.optional(z.string()),
  roots: texts,
  agent: z.optional(z.string()),
  branch: z.optional(z.string()),
  title: z.optional(z.object({ rank: count, text: z.string() })),
  tally: z.object({ malformed: count, unknown: count, unfinished: count, misencoded: count, masked: count }),
});

export type Turn = z.infer<typeof turnSchema>;
export type ConversationState = z.infer<typeof conversationStateSchema>;

const start = (): ConversationState => ({
  turns: 0,
  roots: [],
  tally: { malformed: 0, unknown: 0, unfinished: 0, misencoded: 0, masked: 0 },
});

function warningsOf({ malformed, unknown, unfinished, misencoded, masked }: ConversationState['tally']) {
  const warnings: Parsed['warnings'] = [];
  const causes = Object.entries({ malformed, 'of an unknown type': unknown, 'half-written at the end': unfinished })
    .filter(([, lines]) => lines > 0)
    .map(([cause, lines]) => `${lines} ${cause}`);
  if (causes.length > 0) {
    const message = `Skipped ${counted(malformed + unknown + unfinished, 'line')}: ${causes.join(', ')}.`;
    warnings.push({ code: 'lines-skipped', message });
  }
  if (misencoded > 0) {
    const message = `Bytes that are not UTF-8 were replaced in ${counted(misencoded, 'line')}.`;
    warnings.push({ code: 'encoding-invalid', message });
  }
  if (masked > 0) {
    warnings.push({ code: 'secrets-masked', message: `Masked ${counted(masked, 'secret-shaped string')}.` });
  }
  return warnings;
}

/** Turns the lines of a transcript into turns. It never looks back, so it can stop after any line and go on later. */
export class Conversation {
  readonly #options: TranscriptOptions;
  readonly #emit: (turn: Turn) => void;
  readonly #state: ConversationState;
  #paths: MachinePaths;

  constructor(options: TranscriptOptions, emit: (turn: Turn) => void, state = start()) {
    this.#options = options;
    this.#emit = emit;
    this.#state = structuredClone(state);
    this.#paths = new MachinePaths(state.roots);
  }

  get state(): ConversationState {
    return structuredClone({ ...this.#state, roots: this.#paths.roots });
  }

  /** Reads each line that ends within `bytes`, and gives the length of these lines. */
  read(bytes: Buffer): number {
    let done = 0;
    for (let end = bytes.indexOf('\n'); end >= 0; end = bytes.indexOf('\n', done)) {
      this.#readLine(bytes.subarray(done, end), 'malformed');
      done = end + 1;
    }
    return done;
  }

  /** `rest` is what follows the last line feed. */
  finish(rest: Buffer): Omit<Parsed, 'passages'> {
    this.#readLine(rest, 'unfinished');
    this.#closeTurn();
    const { title, agent, branch, tally } = this.#state;
    return {
      verbatim: false,
      title: title?.text,
      frontMatter: agent === undefined ? undefined : { agent, ...(branch !== undefined && { branch }) },
      warnings: warningsOf(tally),
    };
  }

  #readLine(bytes: Buffer, fault: 'malformed' | 'unfinished'): void {
    const { tally } = this.#state;
    // JSON holds no bare carriage return, so one can only end a line. Trimming drops a byte order mark too.
    for (const line of bytes.toString().split('\r')) {
      const text = line.trim();
      if (text === '') continue;
      const record = parseJson(text);
      if (!isRecord(record)) tally[fault]++;
      else if (!this.#readRecord(record)) tally.unknown++;
      else if (text.includes('\ufffd') && !isUtf8(bytes)) tally.misencoded++;
    }
  }

  #readRecord(record: Record<string, unknown>): boolean {
    const entry = claudeCodeEntry(record) ?? codexEntry(record);
    if (!entry) return false;
    const state = this.#state;
    state.time = parseTime(textIn(record.timestamp) ?? '')?.first ?? state.time;
    if (entry.cwd && entry.cwd !== state.cwd) [state.cwd, this.#paths] = [entry.cwd, this.#paths.after(entry.cwd)];
    if (entry.agent) state.agent ??= entry.agent;
    if (entry.branch) state.branch ??= shortTitle(this.#fit(entry.branch));
    for (const event of entry.events) this.#take(event);
    return true;
  }

  /** The one way in which a transcript's text enters a build. */
  #fit(written: string): string {
    const { text, masked } = maskSecrets(normaliseText(written.replace(TERMINAL_CODES, '')));
    this.#state.tally.masked += masked;
    return this.#paths
      .hideIn(text)
      .trimEnd()
      .replace(/^\s*\n/, '');
  }

  #take(event: Event): void {
    if (event.kind === 'title') this.#offerTitle(event.rank, this.#fit(event.text));
    else if (event.kind === 'file') {
      const path = this.#paths.fileAt(this.#state.cwd ?? '', event.folder ?? '', event.path);
      this.#add('assistant', event.access, this.#fit(path).replaceAll('\n', ' '));
    } else if (event.role !== 'tool' || this.#options.toolOutput) {
      const text = this.#fit(event.text);
      const isFirstPrompt = event.role === 'user' && !this.#state.title && !/^\/[\w:-]+$/.test(text);
      if (isFirstPrompt) this.#offerTitle(0, text);
      this.#add(event.role, 'texts', text);
    }
  }

  #offerTitle(rank: number, text: string): void {
    const line = text.trim().split('\n', 1)[0] ?? '';
    if (line === '' || rank < (this.#state.title?.rank ?? 0)) return;
    const cut = line.length > MAX_TITLE_LENGTH ? `${line.slice(0, MAX_TITLE_LENGTH).replace(/ \S*$/, '')}…` : line;
    this.#state.title = { rank, text: cut.toWellFormed() };
  }

  #add(role: Role, list: 'texts' | 'read' | 'edited', value: string): void {
    if (value === '') return;
    const state = this.#state;
    const { time } = state;
    const began = state.open?.time;
    const isLate = time !== undefined && began !== undefined && Date.parse(time) - Date.parse(began) > MAX_TURN_MS;
    // A turn has one date, by which it is filtered.
    if (role !== 'assistant' || isLate || time?.slice(0, 10) !== began?.slice(0, 10)) this.#closeTurn();
    state.open ??= { number: ++state.turns, role, time, texts: [], read: [], edited: [], length: 0 };
    if (list !== 'texts' && state.open[list].includes(value)) return;
    state.open[list].push(value);
    state.open.length += value.length;
    if (role !== 'assistant' || state.open.length > MAX_TURN_LENGTH) this.#closeTurn();
  }

  #closeTurn(): void {
    if (this.#state.open) this.#emit(this.#state.open);
    this.#state.open = undefined;
  }
}
