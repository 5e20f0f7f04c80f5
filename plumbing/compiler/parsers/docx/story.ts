import { BlockWriter } from '../conversion/block-writer.ts';
import { type Cell, spannedTable } from '../conversion/cell-grid.ts';
import { codeBlock, heading, inlineText, oneLine, paragraph, picture, quote } from '../conversion/markdown-syntax.ts';
import { integer } from '../conversion/numerals.ts';
import { linkedGraphic, paragraphsText } from '../office/graphics.ts';
import { chosenContent } from '../office/parts.ts';
import { attributeOf, child, descendants, type XmlElement } from '../office/xml.ts';
import { unstyledCode } from './listings.ts';
import type { Numbering } from './numbering.ts';
import { type ParagraphContent, type RunContext, RunReader } from './runs.ts';
import { settingOf } from './styles.ts';

/** Contracts give whole clauses an outline level. Past this length, a paragraph is no heading. */
const MAX_HEADING_CHARACTERS = 300;

export interface StoryContext extends RunContext {
  numbering: Numbering;
  /** Gives the notes and comments referred to since it was last called. They are written at the end of a section. */
  takeNotes?(): string[];
}

/** The blocks or rows or cells in an element, out of the content controls and revisions that wrap them. */
function unwrapped(element: XmlElement): XmlElement[] {
  return element.children.flatMap((inner) => {
    if (inner.name === 'AlternateContent') return chosenContent(inner);
    return ['sdt', 'sdtContent', 'customXml', 'ins', 'moveTo'].includes(inner.name) ? unwrapped(inner) : inner;
  });
}

const named = (element: XmlElement, name: string) => unwrapped(element).filter((inner) => inner.name === name);

/** Converts a run of Word's paragraphs and tables: the body, a note, a page header or a text box. */
export class Story {
  /** The first paragraph in the Title style. */
  title: string | undefined;
  /** The depth of each heading written, since Markdown shows only six of Word's nine. */
  readonly headingDepths: number[] = [];
  readonly #context: StoryContext;
  readonly #runs: RunReader;

  constructor(context: StoryContext) {
    this.#context = context;
    this.#runs = new RunReader(context);
  }

  markdown(container: XmlElement): string {
    const writer = new BlockWriter();
    this.#write(container, writer, false);
    writer.add(...(this.#context.takeNotes?.() ?? []));
    return writer.toString();
  }

  #write(container: XmlElement, writer: BlockWriter, inCell: boolean): void {
    const { styles, omissions } = this.#context;
    const blocks = unwrapped(container);
    const unstyled = inCell ? undefined : unstyledCode(blocks, styles);
    const isCode = (block: XmlElement | undefined) =>
      block !== undefined && (unstyled?.has(block) || styles.roleOf(child(block, 'pPr')).kind === 'code');
    let joined: XmlElement[] = [];
    let code: string[] = [];
    for (const [index, block] of blocks.entries()) {
      if (block.name === 'tbl') this.#table(block, writer, inCell);
      else if (block.name === 'altChunk') omissions.add('object-not-read');
      else if (block.name === 'oMathPara') this.#paragraph(block, writer, inCell);
      if (block.name !== 'p') continue;

      // Accepting the deletion of a paragraph's mark joins what is left of it to the next paragraph.
      const mark = child(block, 'pPr', 'rPr');
      const following = blocks.slice(index + 1, index + 9).find(({ name }) => name === 'p' || name === 'tbl');
      if ((child(mark, 'del') || child(mark, 'moveFrom')) && following?.name === 'p') {
        joined = joined.concat(block.children.filter(({ name }) => name !== 'pPr'));
        continue;
      }
      const whole = { ...block, children: joined.concat(block.children) };
      joined = [];
      if (inCell || !isCode(block)) {
        this.#paragraph(whole, writer, inCell);
        continue;
      }
      const { plain, drawings } = this.#runs.read(whole);
      code.push(plain);
      if (isCode(following) && drawings.length === 0) continue;
      writer.add(codeBlock(code.join('\n')));
      code = [];
      for (const drawing of drawings) this.#drawing(drawing, writer, inCell);
    }
  }

  #paragraph(element: XmlElement, writer: BlockWriter, inCell: boolean): void {
    const { styles, numbering, takeNotes } = this.#context;
    const properties = child(element, 'pPr');
    const role = styles.roleOf(properties);
    const depth = role.kind === 'heading' ? role.depth : role.kind === 'title' ? 1 : undefined;
    if (depth && !inCell) writer.add(...(takeNotes?.() ?? []));
    const list = numbering.next(properties);
    const label = inlineText(list?.text ?? '');
    const content: ParagraphContent = this.#runs.read(element);
    const { inline, plain } = content;

    if (plain.trim() === '' && !(inCell && label)) {
      // An empty paragraph still takes its number, but is not written.
    } else if (inCell) writer.add(`${list ? label || '•' : ''} ${inline}`);
    else if (depth && plain.length <= MAX_HEADING_CHARACTERS) {
      if (role.kind === 'title') this.title ??= oneLine(plain).trim();
      this.headingDepths.push(depth);
      const marks = inline.match(/\[\^\d+\]/g) ?? [];
      writer.add(heading(depth, `${label} ${inline.replace(/\[\^\d+\]/g, '')}`), marks.join(' '));
    } else if (list) writer.addItem(list.level, label, inline);
    else writer.add(role.kind === 'quote' ? quote(paragraph(inline)) : paragraph(inline));
    for (const drawing of content.drawings) this.#drawing(drawing, writer, inCell);
  }

  #drawing(drawing: XmlElement, writer: BlockWriter, inCell: boolean): void {
    const { linked, omissions } = this.#context;
    const all = (name: string) => descendants(drawing, name);
    const boxes = all('txbxContent');
    for (const box of boxes) this.#write(box, writer, inCell);
    if (drawing.name === 'object') omissions.add('object-not-read');
    // The drawings inside a text box have been written with it.
    if (boxes.length > 0) return;
    for (const data of all('graphicData')) {
      const graphic = linkedGraphic(data, linked);
      if (graphic === undefined && child(data, 'chart')) omissions.add('object-not-read');
      writer.add(graphic ?? '');
    }
    for (const shapeText of all('txBody')) writer.add(paragraph(paragraphsText(shapeText)));
    for (const art of all('textpath')) writer.add(paragraph(inlineText(attributeOf(art, 'string') ?? '')));
    const description = attributeOf(all('docPr')[0], 'descr') ?? attributeOf(all('shape')[0], 'alt');
    writer.add(picture(description) || (all('blip').length + all('imagedata').length > 0 ? '[image]' : ''));
  }

  #table(element: XmlElement, writer: BlockWriter, inCell: boolean): void {
    const { styles, omissions } = this.#context;
    const rows = named(element, 'tr').filter((row) => !child(row, 'trPr', 'del'));
    if (rows.length < named(element, 'tr').length) omissions.add('tracked-changes');
    const cells = rows.map((row) => named(row, 'tc'));
    const isHeading = (block: XmlElement) => styles.roleOf(child(block, 'pPr')).kind === 'heading';
    const holdsSection = (cell: XmlElement) => named(cell, 'p').some(isHeading) && !named(cell, 'p').every(isHeading);
    const isLayout = cells.every((row) => row.length < 2) || cells.flat().some(holdsSection);
    if (inCell || isLayout) {
      for (const row of cells) {
        if (inCell) writer.add(`${row.map((cell) => this.#cell(cell).text.trim()).join(', ')};`);
        else for (const cell of row) this.#write(cell, writer, false);
      }
      return;
    }
    const grid = rows.map((row, index) => {
      const skipped = integer(settingOf(row, 'trPr', 'gridBefore'));
      return [
        ...(skipped ? [{ text: '', columns: skipped }] : []),
        ...(cells[index] ?? []).map((cell) => this.#cell(cell)),
      ];
    });
    writer.add(spannedTable(grid));
  }

  #cell(cell: XmlElement): Cell {
    const writer = new BlockWriter();
    this.#write(cell, writer, true);
    const merge = child(cell, 'tcPr', 'vMerge');
    return {
      text: writer.toString(),
      columns: integer(settingOf(cell, 'tcPr', 'gridSpan')),
      continues: merge !== undefined && settingOf(merge) !== 'restart',
    };
  }
}
