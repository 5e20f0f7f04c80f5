import { BlockWriter } from '../conversion/block-writer.ts';
import { inlineText, joinBlocks, paragraph, table } from '../conversion/markdown-syntax.ts';
import { integer } from '../conversion/numerals.ts';
import type { OfficePackage } from './package.ts';
import { attributeOf, child, childrenNamed, descendants, type XmlElement } from './xml.ts';

const MAX_CHART_POINTS = 100_000;

export const paragraphsText = (element: XmlElement | undefined): string =>
  inlineText(
    descendants(element, 'p')
      .map((line) => line.children.map((run) => (run.name === 'br' ? ' ' : (child(run, 't')?.text ?? ''))).join(''))
      .join(' '),
  ).trim();

/** The values that a chart caches, by position. The levels of a grouped category are joined. */
function cachedValues(element: XmlElement | undefined): string[] {
  const values: string[] = [];
  for (const [order, point] of descendants(element, 'pt').entries()) {
    const index = integer(attributeOf(point, 'idx')) ?? order;
    const value = inlineText(child(point, 'v')?.text ?? point.text);
    // Office caches 4.4 as 4.4000000000000004.
    const shown = /^-?\d+\.\d{13,}(?:E-?\d+)?$/.test(value) ? String(Number(Number(value).toPrecision(15))) : value;
    if (index >= 0 && index < MAX_CHART_POINTS) values[index] = `${shown} ${values[index] ?? ''}`.trim();
  }
  return values;
}

function categoriesOf(series: XmlElement): string[] {
  const source = child(series, 'cat') ?? child(series, 'xVal');
  const values = cachedValues(source);
  return /yy|mmm|m\/d/i.test(descendants(source, 'formatCode')[0]?.text ?? '') ? values.map(serialDate) : values;
}

function serialDate(serial: string): string {
  const date = new Date(Date.UTC(1899, 11, 30) + Number(serial) * 86_400_000);
  return Number.isNaN(date.getTime()) ? serial : date.toISOString().slice(0, 10);
}

/** A chart as its titles and tables of its data: one for each set of categories. */
function chart(root: XmlElement): string {
  const titles = descendants(root, 'title').map((title) => paragraphsText(title) || cachedValues(title).join(' '));
  const tables = new Map<string, string[][]>();
  for (const series of descendants(root, 'ser')) {
    const categories = categoriesOf(series);
    const key = categories.join('\n');
    const columns = tables.get(key) ?? [['', ...categories]];
    const name = inlineText(
      descendants(child(series, 'tx'), 'v')
        .map(({ text }) => text)
        .join(' '),
    );
    columns.push([name || 'Value', ...cachedValues(child(series, 'val') ?? child(series, 'yVal'))]);
    tables.set(key, columns);
  }
  const transposed = [...tables.values()].map((columns) => {
    const length = Math.max(...columns.map((column) => column.length));
    return table(Array.from({ length }, (_, row) => columns.map((column) => column[row] ?? '')));
  });
  const caption = titles.filter((title) => title !== '').join('; ');
  return joinBlocks([paragraph(caption ? `[chart: ${caption}]` : '[chart]'), ...transposed]);
}

/** SmartArt as a list that nests as its text pane does. */
function diagram(root: XmlElement): string {
  const texts = new Map(
    childrenNamed(child(root, 'ptLst'), 'pt').map((point) => [attributeOf(point, 'modelId'), paragraphsText(point)]),
  );
  const ties = childrenNamed(child(root, 'cxnLst'), 'cxn')
    .filter((tie) => (attributeOf(tie, 'type') ?? 'parOf') === 'parOf')
    .sort((a, b) => (integer(attributeOf(a, 'srcOrd')) ?? 0) - (integer(attributeOf(b, 'srcOrd')) ?? 0));
  const below = Map.groupBy(ties, (tie) => attributeOf(tie, 'srcId'));
  const writer = new BlockWriter();
  const pending = [...texts.keys()].map((id) => ({ id, level: 0 })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const text = texts.get(next.id);
    if (!texts.delete(next.id)) continue;
    if (text) writer.addItem(Math.min(next.level, 9), '', text);
    for (const tie of below.get(next.id)?.toReversed() ?? []) {
      pending.push({ id: attributeOf(tie, 'destId'), level: next.level + 1 });
    }
  }
  return writer.toString();
}

/** What a part's relationships lead to, by their IDs. */
export interface Linked {
  addresses: Map<string, string>;
  /** Charts and SmartArt, as Markdown. */
  graphics: Map<string, string>;
}

export async function readLinked(office: OfficePackage, part: string): Promise<Linked> {
  const linked: Linked = { addresses: new Map(), graphics: new Map() };
  for (const { id, type, target, external } of await office.relationships(part)) {
    if (external) linked.addresses.set(id, target);
    else if (!office.has(target)) continue;
    else if (type === 'chart') linked.graphics.set(id, chart(await office.tree(target)));
    else if (type === 'diagramData') linked.graphics.set(id, diagram(await office.tree(target)));
  }
  return linked;
}

/** The Markdown of a `graphicData` element that holds a chart or SmartArt. */
export function linkedGraphic(data: XmlElement | undefined, { graphics }: Linked): string | undefined {
  return graphics.get(attributeOf(child(data, 'chart'), 'id') ?? attributeOf(child(data, 'relIds'), 'dm') ?? '');
}
