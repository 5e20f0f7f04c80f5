/** Lets a handler read the plainest of a part's many like elements itself, several times faster than the parser. */
export interface Shortcut {
  /** As written, so an element with a prefix takes the long way. */
  element: string;
  /** Is given the text up to an end tag of that name. False leaves it to the parser, and must have no effect. */
  take(xml: string): boolean;
}

/** A pattern for text that means just what it says: no markup, entity, carriage return or forbidden character. */
export const PLAIN_TEXT = "[\\t\\n -%'-;=?-\\ufffd]*";

const MAX_HELD_LENGTH = 1 << 20;

/** Divides XML between a shortcut and the parser. */
export class ShortcutFeed {
  readonly #shortcut: Shortcut;
  readonly #endTag: string;
  readonly #parse: (xml: string) => void;
  #held = '';
  /** Whether the parser stands just after one of the elements, and so not in a comment or a tag. */
  #isBetween = false;

  constructor(shortcut: Shortcut, parse: (xml: string) => void) {
    this.#shortcut = shortcut;
    this.#endTag = `</${shortcut.element}>`;
    this.#parse = parse;
  }

  /** The parser has read an end tag. */
  closed(): void {
    this.#isBetween = true;
  }

  write(chunk: string): void {
    const tag = this.#endTag;
    const from = Math.max(0, this.#held.length - tag.length);
    const text = this.#held + chunk;
    let start = 0;
    for (let end = text.indexOf(tag, from); end >= 0; end = text.indexOf(tag, start)) {
      const xml = text.slice(start, end);
      start = end + tag.length;
      if (this.#isBetween && this.#shortcut.take(xml)) continue;
      this.#parse(xml);
      this.#isBetween = false;
      this.#parse(tag);
    }
    this.#held = text.slice(start);
    if (this.#held.length > MAX_HELD_LENGTH) this.flush();
  }

  flush(): void {
    this.#parse(this.#held);
    this.#held = '';
    this.#isBetween = false;
  }
}
