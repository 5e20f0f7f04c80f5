import { messageOf } from '../../objects/errors.ts';
import type { JsonMap } from '../../objects/kinds/fields.ts';
import { type Markup, markupOf } from '../../runtime/notes/prose.ts';
import { decodeText } from '../compiler/parsers/decode-text.ts';
import { readFrontMatter } from '../compiler/parsers/front-matter.ts';
import { normaliseText } from '../compiler/parsers/normalise-text.ts';
import { readOrgFields } from '../compiler/parsers/org/fields.ts';

/** A note's normalised text, split as the compiler splits it. */
export interface NoteDocument {
  path: string;
  markup: Markup;
  fields: JsonMap | undefined;
  /** The lines that hold the fields, with their fences. */
  head: string[];
  body: string;
  /** Why the fields, or the whole file, could not be read. */
  fault?: { message: string; fix: string } | undefined;
}

const INVALID_FIELDS = {
  message: 'The front matter is not valid, so none of its fields apply.',
  fix: 'Indent with spaces, name each field once, and quote a value that starts with * or holds a colon.',
};
const OPEN_FIELDS = {
  message: 'The front matter is never closed, so none of its fields apply.',
  fix: 'End it with a line of three dashes.',
};

export async function parseDocument(path: string, text: string): Promise<NoteDocument> {
  const markup = markupOf(path);
  const top = await (markup === 'org' ? readOrgFields(text) : readFrontMatter(text));
  const source = top?.source ?? '';
  const isInvalid = top && 'warnings' in top && top.warnings.length > 0;
  const isOpen = !top && markup === 'markdown' && /^--- *\n[\w-]+:/.test(text);
  return {
    path,
    markup,
    fields: top?.fields,
    head: source === '' ? [] : source.replace(/\n$/, '').split('\n'),
    body: text.slice(source.length),
    fault: isInvalid ? INVALID_FIELDS : isOpen ? OPEN_FIELDS : undefined,
  };
}

export async function decodeDocument(path: string, bytes: Uint8Array, encoding?: string): Promise<NoteDocument> {
  let text: string;
  try {
    ({ text } = await decodeText(bytes, encoding));
  } catch (error) {
    const fault = { message: `The note cannot be read: ${messageOf(error)}.`, fix: 'Save it as UTF-8 text.' };
    return { ...(await parseDocument(path, '')), fault };
  }
  return parseDocument(path, normaliseText(text));
}

const KEY: Record<Markup, RegExp> = {
  markdown: /^["']?([^\s"'#:=-][^"':=]*?)["']? *[:=]/,
  org: /^(?:#\+|[ \t]*:)([^\s:]+?)\+?:/,
};

/** The field that a line of the head opens. */
export function fieldOpenedBy(line: string, markup: Markup): string | undefined {
  const key = KEY[markup].exec(line)?.[1];
  return markup === 'org' ? key?.toLowerCase() : key;
}

/** The line of a field, or of `value` within it. A field that is missing is put on the first line. */
export function lineOfField({ head, markup }: NoteDocument, field: string, value?: string): number {
  let current: string | undefined;
  const own = head.flatMap((text, index) => {
    current = fieldOpenedBy(text, markup) ?? current;
    return current === field ? { text, line: index + 1 } : [];
  });
  const holding = value === undefined ? [] : own.filter(({ text }) => text.includes(value));
  // Of `pkg/a/b` and `pkg/a`, the shorter line is the one that holds just the value.
  return (holding.sort((a, b) => a.text.length - b.text.length)[0] ?? own[0])?.line ?? 1;
}
