import { normaliseText } from '../../normalise-text.ts';
import type { OfficePackage } from '../../office/package.ts';
import { MAX_CELLS, pastLimit } from '../limits.ts';

/** Undoes the `_x000D_` escapes of SpreadsheetML, and drops the space around the text. */
export function cellText(written: string): string {
  const text = written.includes('_x')
    ? written.replace(/_x([0-9a-fA-F]{4})_/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    : written;
  // A copy, because a slice would keep the whole buffer of XML alive.
  return Buffer.from(normaliseText(text).trim()).toString();
}

/** Joins the runs of a rich text, without the phonetic guides of East Asian workbooks. */
export class RichText {
  #text = '';
  #inText = false;
  #inGuide = false;

  open(name: string): void {
    if (name === 't') this.#inText = !this.#inGuide;
    else if (name === 'rPh') this.#inGuide = true;
  }

  text(text: string): void {
    if (this.#inText) this.#text += text;
  }

  close(name: string): void {
    if (name === 't') this.#inText = false;
    else if (name === 'rPh') this.#inGuide = false;
  }

  /** The text since the last call. */
  take(): string {
    const text = this.#text;
    this.#text = '';
    return text && cellText(text);
  }
}

export async function readSharedStrings(file: OfficePackage, part: string | undefined): Promise<string[]> {
  const strings: string[] = [];
  if (part === undefined || !file.has(part)) return strings;
  const rich = new RichText();
  await file.scan(part, {
    open: (name) => rich.open(name),
    text: (text) => rich.text(text),
    close(name) {
      rich.close(name);
      if (name === 'si' && strings.push(rich.take()) > MAX_CELLS) throw pastLimit(MAX_CELLS, 'cells');
    },
  });
  return strings;
}
