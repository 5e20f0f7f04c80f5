import { normaliseText } from '../../normalise-text.ts';
import type { OfficePackage } from '../../office/package.ts';
import { PLAIN_TEXT } from '../../office/shortcut.ts';
import { pastLimit } from '../../parser.ts';
import { MAX_CELLS } from '../limits.ts';

/** V8 makes a slice this long a view, which would keep the whole buffer of XML alive. */
const SHORTEST_VIEW = 13;
const PLAIN_STRING = new RegExp(`^\\s*<si><t(?: xml:space="preserve")?>(${PLAIN_TEXT})</t>$`);

/** Undoes the `_x000D_` escapes of SpreadsheetML, and drops the space around the text. */
export function cellText(written: string): string {
  const text = written.includes('_x')
    ? written.replace(/_x([0-9a-fA-F]{4})_/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    : written;
  const trimmed = normaliseText(text).trim();
  return trimmed.length < SHORTEST_VIEW ? trimmed : Buffer.from(trimmed).toString();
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
  const add = (text: string) => {
    if (strings.push(text) > MAX_CELLS) throw pastLimit(MAX_CELLS, 'cells');
  };
  await file.scan(part, {
    open: (name) => rich.open(name),
    text: (text) => rich.text(text),
    close(name) {
      rich.close(name);
      if (name === 'si') add(rich.take());
    },
    shortcut: {
      element: 'si',
      take(xml) {
        const text = PLAIN_STRING.exec(xml)?.[1];
        if (text !== undefined) add(cellText(text));
        return text !== undefined;
      },
    },
  });
  return strings;
}
