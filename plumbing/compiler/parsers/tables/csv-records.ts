const QUOTE = 34;
const LINE_FEED = 10;
const SPACE = 32;
const TAB = 9;
const EQUALS = 61;
/** Some programs write `"a 5" disk"`. Such quotes are kept as text, within one line. */
const MAX_UNESCAPED_QUOTES = 64;

const isVisibleAscii = (code: number): boolean => code > SPACE && code < 127;

/**
 * Reads records of delimited text from any offset, so that a large file can be read again instead of held as cells.
 * The text has line feeds only. Space around a field is dropped, and space inside quotes is kept.
 */
export class RecordReader {
  readonly #text: string;
  readonly #delimiter: number;
  readonly #escaped: boolean;
  /** Where the record after the last one read starts. */
  next = 0;
  /** Where the last record read has a quote that never closes properly. Such a quote is read as plain text. */
  strayQuote: number | undefined;

  /** With `escaped`, a backslash inside quotes protects the next quote or backslash. */
  constructor(text: string, delimiter: string, escaped = false) {
    this.#text = text;
    this.#delimiter = delimiter.charCodeAt(0);
    this.#escaped = escaped;
  }

  /** An empty field is `null`. After stopping early at field `last`, `next` means nothing. */
  read(start: number, last = Number.POSITIVE_INFINITY): (string | null)[] {
    const text = this.#text;
    const delimiter = this.#delimiter;
    const fields: (string | null)[] = [];
    this.strayQuote = undefined;
    let at = start;
    do {
      if (text.charCodeAt(at) <= SPACE) at = this.#skipPadding(at);
      const first = text.charCodeAt(at);
      const close = first === QUOTE ? this.#closingQuote(at) : -1;
      let field: string;
      if (close >= 0) {
        field = this.#unquote(text.slice(at + 1, close));
        at = this.#skipPadding(close + 1);
      } else {
        const from = at;
        let final = first;
        for (; at < text.length; at++) {
          const code = text.charCodeAt(at);
          if (code === delimiter || code === LINE_FEED) break;
          final = code;
        }
        field = text.slice(from, at);
        if (!isVisibleAscii(first) || !isVisibleAscii(final)) field = field.trim();
        if (first === EQUALS && /^="[^"]*"$/.test(field)) field = field.slice(2, -1);
      }
      fields.push(field === '' ? null : field);
    } while (at < text.length && text.charCodeAt(at++) !== LINE_FEED && fields.length <= last);
    this.next = at;
    return fields;
  }

  #endsField(at: number): boolean {
    if (at >= this.#text.length) return true;
    const code = this.#text.charCodeAt(at);
    return code === this.#delimiter || code === LINE_FEED;
  }

  #skipPadding(from: number): number {
    let at = from;
    for (; at < this.#text.length; at++) {
      const code = this.#text.charCodeAt(at);
      if ((code !== SPACE && code !== TAB) || code === this.#delimiter) break;
    }
    return at;
  }

  /** Gives -1 when the field only starts with a quote, as `"Heroes" (1977)` does. */
  #closingQuote(open: number): number {
    const text = this.#text;
    let inner = 0;
    for (let at = text.indexOf('"', open + 1); at >= 0; at = text.indexOf('"', at + 1)) {
      if (this.#escaped && this.#backslashesBefore(at) % 2 === 1) continue;
      if (!this.#escaped && text.charCodeAt(at + 1) === QUOTE && !(inner % 2 === 1 && this.#endsField(at + 2))) at++;
      else if (this.#endsField(this.#skipPadding(at + 1)) && (inner === 0 || !text.slice(open, at).includes('\n')))
        return at;
      else if (++inner > MAX_UNESCAPED_QUOTES || this.#endsField(at - 1) || text.slice(open, at).includes('\n')) break;
    }
    let end = open + 1;
    while (!this.#endsField(end)) end++;
    if (!text.slice(open + 1, end).includes('"')) this.strayQuote ??= open;
    return -1;
  }

  #backslashesBefore(at: number): number {
    let count = 0;
    while (this.#text[at - count - 1] === '\\') count++;
    return count;
  }

  #unquote(field: string): string {
    if (this.#escaped) return field.replace(/\\(["\\])/g, '$1');
    if (!field.includes('"')) return field.trim() === '' ? '' : field;
    return /^=""[^"]*""$/.test(field) ? field.slice(3, -2) : field.replaceAll('""', '"');
  }
}
