import { joinBlocks, listItem, paragraph } from './markdown-syntax.ts';

/** Gathers Markdown blocks from formats in which a list is only a run of paragraphs, each with a level and a label. */
export class BlockWriter {
  readonly #blocks: string[] = [];
  /** The items that the next one may nest in, outermost first. */
  #open: { level: number; indent: number }[] = [];

  add(...blocks: string[]): void {
    for (const block of blocks) {
      if (block === '') continue;
      this.#blocks.push(block);
      this.#open = [];
    }
  }

  /** An empty label makes a bullet. One that Markdown has no marker for, such as `(a)`, leads the text. */
  addItem(level: number, label: string, inline: string): void {
    const isMarker = /^\d{1,9}[.)]$/.test(label);
    const marker = isMarker ? label : '-';
    const continues = this.#open.length > 0;
    this.#open = this.#open.filter((item) => item.level < level);
    const indent = this.#open.at(-1)?.indent ?? 0;
    this.#open.push({ level, indent: indent + marker.length + 1 });
    const item = listItem(marker, paragraph(isMarker ? inline : `${label} ${inline}`)).replace(
      /^/gm,
      ' '.repeat(indent),
    );
    this.#blocks.push(continues ? `${this.#blocks.pop()}\n${item}` : item);
  }

  toString(): string {
    return joinBlocks(this.#blocks);
  }
}
