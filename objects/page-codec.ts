/**
 * The same bytes as `cborg` gives, for the one shape that a build may hold millions of values of: a page of rows
 * with no gaps or formulas. Both directions give `undefined` for anything else, and leave that to the library.
 */

const ascii = (text: string): number[] => [0x60 + text.length, ...[...text].map((letter) => letter.charCodeAt(0))];
const OPENING = [0xa2, ...ascii('rows')];
const CLOSING = [...ascii('type'), ...ascii('rows')];

const [POSITIVE, NEGATIVE, TEXT, LIST] = [0x00, 0x20, 0x60, 0x80];
const [FALSE, TRUE, NULL, FLOAT] = [0xf4, 0xf5, 0xf6, 0xfb];
const MAX_BYTES = 1 << 18;
/** The longest head, which is also the length of a float. */
const HEAD_BYTES = 9;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const output = new Uint8Array(MAX_BYTES);
const outputView = new DataView(output.buffer);

/** Each writer gives the position after what it wrote. */
function writeHead(at: number, major: number, value: number): number {
  if (value < 24) {
    output[at] = major | value;
    return at + 1;
  }
  const width = value < 2 ** 8 ? 0 : value < 2 ** 16 ? 1 : value < 2 ** 32 ? 2 : 3;
  output[at] = major | (24 + width);
  if (width === 0) output[at + 1] = value;
  else if (width === 1) outputView.setUint16(at + 1, value);
  else if (width === 2) outputView.setUint32(at + 1, value);
  else outputView.setBigUint64(at + 1, BigInt(value));
  return at + 1 + (1 << width);
}

function writeText(start: number, text: string): number {
  let at = writeHead(start, TEXT, text.length);
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code >= 0x80) {
      const bytes = encoder.encode(text);
      at = writeHead(start, TEXT, bytes.length);
      output.set(bytes, at);
      return at + bytes.length;
    }
    output[at++] = code;
  }
  return at;
}

/** Gives -1 for a value that is no cell, or that does not fit. */
function writeCell(at: number, cell: unknown): number {
  if (at + 3 * HEAD_BYTES + (typeof cell === 'string' ? 3 * cell.length : 0) > MAX_BYTES) return -1;
  if (typeof cell === 'string') return writeText(at, cell);
  if (typeof cell === 'number') {
    if (Number.isSafeInteger(cell))
      return cell >= 0 ? writeHead(at, POSITIVE, cell) : writeHead(at, NEGATIVE, -1 - cell);
    if (!Number.isFinite(cell)) return -1;
    output[at] = FLOAT;
    outputView.setFloat64(at + 1, cell);
    return at + HEAD_BYTES;
  }
  if (cell !== null && typeof cell !== 'boolean') return -1;
  output[at] = cell === null ? NULL : cell ? TRUE : FALSE;
  return at + 1;
}

export function encodePlainPage(value: unknown): Uint8Array | undefined {
  if (typeof value !== 'object' || value === null || !('rows' in value) || !Array.isArray(value.rows)) return undefined;
  if (!('type' in value) || value.type !== 'rows' || Object.keys(value).length !== 2) return undefined;
  output.set(OPENING);
  let at = writeHead(OPENING.length, LIST, value.rows.length);
  for (const row of value.rows) {
    if (!Array.isArray(row) || row.length === 0) return undefined;
    at = writeHead(at, LIST, row.length);
    for (const cell of row) {
      at = writeCell(at, cell);
      if (at < 0) return undefined;
    }
  }
  output.set(CLOSING, at);
  return output.slice(0, at + CLOSING.length);
}

class PageReader {
  at = OPENING.length;
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  /** The bytes as text, with every byte past ASCII changed, so that positions agree. Slicing it beats decoding. */
  readonly #text: string;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 0; at < bytes.length; at++) output[at] = (bytes[at] ?? 0) & 0x7f;
    this.#text = decoder.decode(output.subarray(0, bytes.length));
  }

  /** Gives -1 unless the next item is of type `major`, with a shortest head of at most five bytes. */
  head(major: number): number {
    const { at } = this;
    const minor = (this.#bytes[at] ?? 0) ^ major;
    if (minor > 26 || at + HEAD_BYTES > this.#bytes.length) return -1;
    this.at += minor < 24 ? 1 : 1 + (1 << (minor - 24));
    if (minor < 24) return minor;
    const view = this.#view;
    const value = minor === 24 ? view.getUint8(at + 1) : minor === 25 ? view.getUint16(at + 1) : view.getUint32(at + 1);
    return value < (minor === 24 ? 24 : minor === 25 ? 2 ** 8 : 2 ** 16) ? -1 : value;
  }

  cell(): unknown {
    const first = this.#bytes[this.at] ?? 0;
    if (first >= FALSE && first <= NULL) {
      this.at++;
      return first === NULL ? null : first === TRUE;
    }
    if (first === FLOAT && this.at + HEAD_BYTES <= this.#bytes.length) {
      const float = this.#view.getFloat64(this.at + 1);
      this.at += HEAD_BYTES;
      return Number.isFinite(float) ? float : undefined;
    }
    const major = first & 0xe0;
    const value = major === POSITIVE || major === NEGATIVE || major === TEXT ? this.head(major) : -1;
    if (value < 0) return undefined;
    return major === TEXT ? this.#textOf(value) : major === POSITIVE ? value : -1 - value;
  }

  #textOf(length: number): string | undefined {
    const [start, end] = [this.at, this.at + length];
    if (end > this.#bytes.length) return undefined;
    this.at = end;
    for (let at = start; at < end; at++) {
      if ((this.#bytes[at] ?? 0) >= 0x80) return decoder.decode(this.#bytes.subarray(start, end));
    }
    return this.#text.slice(start, end);
  }
}

export function decodePlainPage(bytes: Uint8Array): unknown {
  const holds = (part: number[], start: number) => part.every((byte, index) => bytes[start + index] === byte);
  const end = bytes.length - CLOSING.length;
  if (bytes.length > MAX_BYTES || !holds(OPENING, 0) || !holds(CLOSING, end)) return undefined;
  const reader = new PageReader(bytes);
  const rows: unknown[][] = [];
  for (const count = reader.head(LIST); rows.length !== count; ) {
    const width = reader.head(LIST);
    if (count < 0 || width < 0) return undefined;
    const row: unknown[] = [];
    while (row.length < width) {
      const cell = reader.cell();
      if (cell === undefined) return undefined;
      row.push(cell);
    }
    rows.push(row);
  }
  return reader.at === end ? { rows, type: 'rows' } : undefined;
}
