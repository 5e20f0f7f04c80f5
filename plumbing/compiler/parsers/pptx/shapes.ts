import { BlockWriter } from '../conversion/block-writer.ts';
import { spannedTable } from '../conversion/cell-grid.ts';
import { picture } from '../conversion/markdown-syntax.ts';
import { type Linked, linkedGraphic } from '../office/graphics.ts';
import type { Omission } from '../office/omissions.ts';
import { chosenContent } from '../office/parts.ts';
import { attributeOf, child, childrenNamed, descendants, type XmlElement } from '../office/xml.ts';
import { inlineBody, writeBody } from './text-body.ts';

/** What a slide takes its bullets from. */
export interface Template {
  layout?: XmlElement | undefined;
  master?: XmlElement | undefined;
}

const TITLES = ['title', 'ctrTitle'];

const placeholderOf = (shape: XmlElement): XmlElement | undefined => child(shape, 'nvSpPr', 'nvPr', 'ph');
export const placeholderType = (shape: XmlElement): string | undefined =>
  placeholderOf(shape) && (attributeOf(placeholderOf(shape), 'type') ?? 'body');
export const isTitle = (shape: XmlElement): boolean => TITLES.includes(placeholderType(shape) ?? '');

function ungrouped(elements: XmlElement[]): XmlElement[] {
  return elements.flatMap((element) => {
    if (element.name === 'AlternateContent') return ungrouped(chosenContent(element));
    return element.name === 'grpSp' ? ungrouped(element.children) : element;
  });
}

/** A slide's shapes out of their groups, in the order in which PowerPoint reads them aloud. */
export const shapesOf = (slide: XmlElement | undefined): XmlElement[] =>
  ungrouped(child(slide, 'cSld', 'spTree')?.children ?? []);

function inheritedStyles(shape: XmlElement, { layout, master }: Template): XmlElement[] {
  const type = placeholderType(shape);
  if (type === undefined) return [];
  const index = attributeOf(placeholderOf(shape), 'idx');
  const match = shapesOf(layout).find(
    (other) => placeholderOf(other) && attributeOf(placeholderOf(other), 'idx') === index,
  );
  const isBody = type === 'body' || type === 'obj';
  return [child(match, 'txBody', 'lstStyle') ?? [], (isBody && child(master, 'txStyles', 'bodyStyle')) || []].flat();
}

function table(element: XmlElement, linked: Linked): string {
  const isSet = (cell: XmlElement, name: string) => ['1', 'true'].includes(attributeOf(cell, name) ?? '');
  return spannedTable(
    childrenNamed(element, 'tr').map((row) =>
      childrenNamed(row, 'tc').map((cell) => ({
        text: inlineBody(child(cell, 'txBody'), linked).trim(),
        continues: isSet(cell, 'vMerge'),
      })),
    ),
  );
}

export function shapesMarkdown(
  shapes: XmlElement[],
  template: Template,
  linked: Linked,
  omissions: Set<Omission>,
): string {
  const writer = new BlockWriter();
  for (const shape of shapes) {
    const body = child(shape, 'txBody');
    if (body) writeBody(body, inheritedStyles(shape, template), linked, writer);
    else if (shape.name === 'pic')
      writer.add(picture(attributeOf(descendants(shape, 'cNvPr')[0], 'descr')) || '[image]');
    else if (shape.name === 'graphicFrame') {
      const data = child(shape, 'graphic', 'graphicData');
      const grid = child(data, 'tbl');
      const graphic = grid ? table(grid, linked) : linkedGraphic(data, linked);
      if (graphic === undefined) omissions.add('object-not-read');
      writer.add(graphic ?? '');
    }
  }
  return writer.toString();
}
