import { inlineText, quote } from '../conversion/markdown-syntax.ts';
import { readLinked } from '../office/graphics.ts';
import type { OfficePackage } from '../office/package.ts';
import { relatedParts } from '../office/parts.ts';
import { attributeOf, childrenNamed, type XmlElement } from '../office/xml.ts';
import { Story, type StoryContext } from './story.ts';

type Shared = Pick<StoryContext, 'styles' | 'numbering' | 'omissions'>;

/** Footnotes, endnotes and comments. Each is written once, in the section that first refers to it. */
export class Notes {
  readonly #sources = new Map<string, { element: XmlElement; story: Story }>();
  readonly #marks = new Map<string, string>();
  readonly #shared: Shared;
  #pending: (() => string)[] = [];
  #count = 0;

  private constructor(shared: Shared) {
    this.#shared = shared;
  }

  static async read(office: OfficePackage, main: string, shared: Shared): Promise<Notes> {
    const notes = new Notes(shared);
    for (const kind of ['footnote', 'endnote', 'comment']) {
      for (const part of await relatedParts(office, main, `${kind}s`)) {
        const story = new Story({ ...shared, linked: await readLinked(office, part), refer: notes.refer });
        for (const element of childrenNamed(await office.tree(part), kind)) {
          notes.#sources.set(`${kind} ${attributeOf(element, 'id')}`, { element, story });
        }
      }
    }
    return notes;
  }

  readonly refer = (kind: string, id: string): string => {
    const key = `${kind} ${id}`;
    const known = this.#marks.get(key);
    if (known !== undefined) return known;
    const source = this.#sources.get(key);
    if (!source) {
      if (kind !== 'comment') this.#shared.omissions.add('note-missing');
      return '';
    }
    const mark = kind === 'comment' ? '' : `[^${++this.#count}]`;
    this.#marks.set(key, mark);
    this.#pending.push(() => {
      const text = source.story.markdown(source.element);
      if (mark) return `${mark}: ${text.replace(/\n(?=[^\n])/g, '\n    ')}`;
      const author = inlineText(attributeOf(source.element, 'author') ?? '');
      return text && quote(`Comment${author && ` by ${author}`}: ${text}`);
    });
    return mark;
  };

  readonly take = (): string[] => {
    const written: string[] = [];
    // A note may refer to another, which joins the list while it is walked.
    for (const write of this.#pending) written.push(write());
    this.#pending = [];
    return written;
  };
}
