import type { Role } from '../../../runtime/transcripts/turn.ts';
import { isRecord } from '../../json-text.ts';

export type Access = 'read' | 'edited';

export type Event =
  /** A tool's command and output have the role `tool`. */
  | { kind: 'text'; role: Role; text: string }
  /** A relative `path` starts from `folder`, or else from the working folder. */
  | { kind: 'file'; access: Access; path: string; folder?: string | undefined }
  /** Of several titles, the last with the highest rank holds. */
  | { kind: 'title'; rank: number; text: string };

/** What one line of a transcript says, whichever agent wrote it. Bookkeeping has no events. */
export interface Entry {
  agent?: 'claude-code' | 'codex';
  cwd?: string | undefined;
  branch?: string | undefined;
  events: Event[];
}

export type Fields = Record<string, unknown>;

// Neither format has a specification, so any field may be absent or of another type.
export const fieldsIn = (value: unknown): Fields => (isRecord(value) ? value : {});
export const textIn = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

export const said = (role: Role, text: unknown): Event[] =>
  typeof text === 'string' ? [{ kind: 'text', role, text }] : [];

export const touched = (access: Access, path: unknown, folder?: string): Event[] =>
  typeof path === 'string' && path !== '' ? [{ kind: 'file', access, path, folder }] : [];

/** Content is one text, or a list of blocks. */
export function blocksIn(content: unknown): Fields[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.filter(isRecord) : [];
}

/** The texts of content, with a placeholder for each image. */
export const textsIn = (content: unknown): string[] =>
  blocksIn(content).flatMap(
    ({ type, text }) => textIn(text) ?? (type === 'image' || type === 'input_image' ? '[image]' : []),
  );

/** Takes each `<tag>…</tag>` out of `text`. Agents wrap in these what they add to the user's words. */
export function takeTagged(text: string, tags: string[]): { rest: string; taken: string[] } {
  const taken: string[] = [];
  let rest = text;
  for (const tag of text.includes('</') ? tags : []) {
    const [open, close] = [`<${tag}>`, `</${tag}>`];
    let [kept, done] = ['', 0];
    for (let start = rest.indexOf(open); start >= 0; start = rest.indexOf(open, done)) {
      const end = rest.indexOf(close, start);
      if (end < 0) break;
      kept += rest.slice(done, start);
      taken.push(rest.slice(start + open.length, end));
      done = end + close.length;
    }
    rest = kept + rest.slice(done);
  }
  return { rest, taken };
}
