import { isDeepStrictEqual } from 'node:util';
import { LoreError } from '../../objects/errors.ts';
import type { Json, JsonMap } from '../../objects/kinds/fields.ts';
import type { Markup } from '../../runtime/notes/prose.ts';
import { readPlainYaml } from '../compiler/parsers/plain-yaml.ts';
import { decodeUtf16, utf16OrderOf } from '../utf16.ts';
import { decodeDocument, fieldOpenedBy } from './document.ts';

type FieldValue = string | string[] | Record<string, string>;
/** `undefined` removes a field. */
export type FieldEdits = Record<string, FieldValue | undefined>;

/** A file's text in a form that goes back to the very same bytes. */
interface RawText {
  mark: string;
  /** Each with its own line ending. */
  lines: string[];
  /** Whether text outside ASCII can be written into it. */
  isUnicode: boolean;
  encode(text: string): Buffer;
}

function rawText(bytes: Buffer): RawText {
  const split = (text: string, isUnicode: boolean, encode: RawText['encode']): RawText => {
    const mark = text.startsWith('\ufeff') ? '\ufeff' : '';
    return { mark, lines: text.slice(mark.length).match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [], isUnicode, encode };
  };
  const wide = decodeUtf16(bytes);
  if (wide !== undefined) {
    const isBig = utf16OrderOf(bytes) === 'big';
    return split(wide, true, (text) => (isBig ? Buffer.from(text, 'utf16le').swap16() : Buffer.from(text, 'utf16le')));
  }
  const utf8 = bytes.toString();
  if (Buffer.from(utf8).equals(bytes)) return split(utf8, true, (text) => Buffer.from(text));
  return split(bytes.toString('latin1'), false, (text) => Buffer.from(text, 'latin1'));
}

/** Without quotes where that reads back as the same text. */
function scalar(text: string, isUnicode: boolean): string {
  if (/^[\w./*-]+$/.test(text) && isDeepStrictEqual(readPlainYaml(`a: [${text}]`), { a: [text] })) return text;
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return isUnicode ? JSON.stringify(text) : JSON.stringify(text).replace(/[^ -~]/g, escaped);
}

/** What follows a field's colon: the rest of that line, and any lines below. */
function valueLines(value: FieldValue, markup: Markup, isUnicode: boolean): string[] {
  const write = (text: string) => scalar(text, isUnicode);
  if (typeof value === 'string') return [` ${write(value)}`];
  if (Array.isArray(value)) return [` [${value.map(write).join(', ')}]`];
  const pairs = Object.entries(value).map(([key, text]) => `${write(key)}: ${write(text)}`);
  return markup === 'org' ? [` [{${pairs.join(', ')}}]`] : ['', ...pairs.map((pair) => `  ${pair}`)];
}

/** The indexes of the lines that hold `field`. Comments among them are not its own. */
function linesOfField(head: string[], field: string, markup: Markup): number[] {
  let current: string | undefined;
  return head.flatMap((line, index) => {
    const continues = markup === 'markdown' && /^(?:[ \t\]}#]|- |\s*$)/.test(line);
    if (!continues) current = fieldOpenedBy(line, markup);
    return current === field && !/^\s*(?:#(?!\+)|$)/.test(line) ? index : [];
  });
}

function editHead(head: string[], field: string, written: string[] | undefined, markup: Markup, eol: string): string[] {
  const own = linesOfField(head, field, markup);
  const [first] = own;
  if (first === undefined) {
    const lines = written?.map(
      (line, at) => `${at > 0 ? '' : `${markup === 'org' ? '#+' : ''}${field}:`}${line}${eol}`,
    );
    const closed = head.map((line) => (markup === 'org' && !/[\r\n]$/.test(line) ? line + eol : line));
    return closed.toSpliced(markup === 'org' ? head.length : head.length - 1, 0, ...(lines ?? []));
  }
  const old = head[first] ?? '';
  const key = old.slice(0, old.indexOf(':', old.search(/[^\s:]/)) + 1);
  const comment = markup === 'markdown' ? /^(?:"[^"]*"|'[^']*'|[^"'])*?([ \t]+#.*)/.exec(old)?.[1] : undefined;
  const ending = /\r?\n$|\r$/.exec(old)?.[0] ?? '';
  const lines = written?.map((line, at) => (at === 0 ? key + line + (comment ?? '') + ending : line + eol)) ?? [];
  return head.flatMap((line, index) => (index === first ? lines : own.includes(index) ? [] : line));
}

function expectedFields(before: JsonMap, edits: FieldEdits, markup: Markup): JsonMap {
  const stored = (value: FieldValue): Json =>
    markup === 'org' && typeof value === 'object' && !Array.isArray(value) ? [value] : value;
  return Object.fromEntries([
    ...Object.entries(before).filter(([field]) => !Object.hasOwn(edits, field)),
    ...Object.entries(edits).flatMap(([field, value]) => (value === undefined ? [] : [[field, stored(value)]])),
  ]);
}

/**
 * The note with these fields set, and every other byte as it was. The result is read back, and refused unless
 * exactly these fields differ.
 */
export async function withFields(path: string, bytes: Buffer, edits: FieldEdits): Promise<Buffer> {
  const before = await decodeDocument(path, bytes);
  const { markup } = before;
  const { mark, lines, isUnicode, encode } = rawText(bytes);
  const eol = /\r?\n$|\r$/.exec(lines[0] ?? '')?.[0] ?? '\n';

  let head = lines.slice(0, before.head.length);
  if (head.length === 0 && markup === 'markdown') head = [`---${eol}`, `---${eol}`];
  for (const [field, value] of Object.entries(edits)) {
    head = editHead(head, field, value === undefined ? undefined : valueLines(value, markup, isUnicode), markup, eol);
  }
  const edited = encode(mark + [...head, ...lines.slice(before.head.length)].join(''));

  const after = await decodeDocument(path, edited);
  const isExact = isDeepStrictEqual(after.fields ?? {}, expectedFields(before.fields ?? {}, edits, markup));
  if (!before.fault && isExact && after.body === before.body) return edited;
  throw new LoreError(
    'LORE_E_NOTE_INVALID',
    `${Object.keys(edits).join(' and ')} cannot be set in ${path} without changing more of it. Nothing was written.`,
    before.fault?.fix ?? 'Write its fields as plain YAML, one to a line, and try again.',
  );
}
