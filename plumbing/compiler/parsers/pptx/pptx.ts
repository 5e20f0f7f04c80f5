import { heading, inlineText, joinBlocks, quote } from '../conversion/markdown-syntax.ts';
import { convertedPassage } from '../markdown-blocks.ts';
import { readLinked } from '../office/graphics.ts';
import { type Omission, warningsOf } from '../office/omissions.ts';
import { OfficePackage } from '../office/package.ts';
import { relatedParts, titleProperty } from '../office/parts.ts';
import { attributeOf, child, childrenNamed, descendants, prefixedAttribute } from '../office/xml.ts';
import { type Parser, type Passage, UnreadableFile } from '../parser.ts';
import { isTitle, placeholderType, shapesMarkdown, shapesOf, type Template } from './shapes.ts';
import { inlineBody } from './text-body.ts';

/** Reads the slides of one presentation in order. */
class Slides {
  readonly omissions = new Set<Omission>();
  hasText = false;
  readonly #office: OfficePackage;
  readonly #templates = new Map<string, Template>();
  readonly #footers = new Set<string>();

  constructor(office: OfficePackage) {
    this.#office = office;
  }

  /** Every slide opens a section, so that an untitled one is not cited under the title before it. */
  async passage(part: string, number: number): Promise<Passage> {
    const slide = await this.#office.tree(part);
    const linked = await readLinked(this.#office, part);
    const shapes = shapesOf(slide);
    const titleShape = shapes.find(isTitle);
    const title = heading(1, inlineBody(child(titleShape, 'txBody'), linked));
    const content = shapes.filter((shape) => {
      const type = placeholderType(shape);
      if (type !== 'ftr' && type !== 'dt') return shape !== titleShape && type !== 'sldNum';
      const footer = inlineBody(child(shape, 'txBody'), linked);
      return !this.#footers.has(footer) && this.#footers.add(footer);
    });
    const body = joinBlocks([
      shapesMarkdown(content, await this.#templateOf(part), linked, this.omissions),
      ...(await this.#speakerNotes(part)),
      ...(await this.#comments(part)),
    ]);
    this.hasText ||= (title + body).replaceAll('[image]', '').trim() !== '';
    const isHidden = ['0', 'false'].includes(attributeOf(slide, 'show') ?? '');
    const markdown = joinBlocks([title || heading(1, `Slide ${number}`), isHidden ? '[hidden slide]' : '', body]);
    return convertedPassage(markdown, { kind: 'slide', number });
  }

  async #templateOf(part: string): Promise<Template> {
    const office = this.#office;
    const [layout] = await relatedParts(office, part, 'slideLayout');
    if (layout === undefined) return {};
    let template = this.#templates.get(layout);
    if (!template) {
      const [master] = await relatedParts(office, layout, 'slideMaster');
      template = { layout: await office.tree(layout), master: master ? await office.tree(master) : undefined };
      this.#templates.set(layout, template);
    }
    return template;
  }

  async #speakerNotes(slide: string): Promise<string[]> {
    const [part] = await relatedParts(this.#office, slide, 'notesSlide');
    if (part === undefined) return [];
    const shapes = shapesOf(await this.#office.tree(part)).filter(
      (shape) => (placeholderType(shape) ?? 'body') === 'body',
    );
    const notes = shapesMarkdown(shapes, {}, await readLinked(this.#office, part), this.omissions);
    return notes ? ['Speaker notes:', notes] : [];
  }

  async #comments(slide: string): Promise<string[]> {
    const texts: string[] = [];
    for (const part of await relatedParts(this.#office, slide, 'comments')) {
      const linked = await readLinked(this.#office, part);
      for (const comment of childrenNamed(await this.#office.tree(part), 'cm')) {
        const thread = [child(comment, 'txBody'), ...descendants(child(comment, 'replyLst'), 'txBody')];
        texts.push(inlineText(child(comment, 'text')?.text ?? ''), ...thread.map((body) => inlineBody(body, linked)));
      }
    }
    return texts
      .filter((text) => text.trim() !== '')
      .map((text) => quote(`Comment: ${text.replaceAll('\n', ' ').trim()}`));
  }
}

export const parsePptx: Parser = async ({ bytes }) => {
  const office = await OfficePackage.open(bytes);
  const main = await office.mainPart();
  const presentation = await office.tree(main);
  if (presentation.name !== 'presentation')
    throw new UnreadableFile('broken', 'it is an Office file, but not a presentation');

  const parts = new Map((await office.relationships(main)).map(({ id, target }) => [id, target]));
  const slides = new Slides(office);
  const passages: Passage[] = [];
  for (const [index, { attributes }] of childrenNamed(child(presentation, 'sldIdLst'), 'sldId').entries()) {
    const part = parts.get(prefixedAttribute(attributes, 'id') ?? '');
    if (part === undefined) throw new UnreadableFile('broken', `its slide ${index + 1} is missing`);
    passages.push(await slides.passage(part, index + 1));
  }
  if (!slides.hasText) throw new UnreadableFile('no-text', 'its slides hold no text');

  // A deck's title property is often that of the template it began as, so the first slide's title comes first.
  const opening = passages[0]?.blocks[0]?.heading?.title;
  const title = opening === 'Slide 1' ? await titleProperty(office) : opening;
  return { passages, verbatim: false, title, warnings: warningsOf(slides.omissions) };
};
