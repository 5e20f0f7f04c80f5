import { isRecord } from '../../../plumbing/json-text.ts';

export type Fields = Record<string, string | number | string[]>;

/** Why a file cannot be edited safely. `offset` is where in its text. */
export class Unreadable extends Error {
  readonly offset: number;

  constructor(reason: string, offset = 0) {
    super(reason);
    this.offset = offset;
  }
}

/** Edits that leave every other byte of the text as it is. Each method throws `Unreadable`. */
export interface SettingsFormat {
  parse(text: string): unknown;
  /** Sets these fields of the table at `path`, making it if need be. Its other fields stay. */
  set(text: string, path: string[], fields: Fields): string;
  remove(text: string, path: string[]): string;
  /** Removes the table at `path` if it holds nothing, not even a comment. */
  removeIfEmpty(text: string, path: string[]): string;
}

export const valueAt = (root: unknown, path: string[]): unknown =>
  path.reduce((value, key) => (isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined), root);

export const lineEndingOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

export const splice = (text: string, start: number, end: number, inserted = ''): string =>
  text.slice(0, start) + inserted + text.slice(end);

export const lineStartAt = (text: string, offset: number): number => text.slice(0, offset).lastIndexOf('\n') + 1;
