import type { BlockWriter } from '../conversion/block-writer.ts';
import { inlineText, link, paragraph, scriptMark, wrapped } from '../conversion/markdown-syntax.ts';
import { integer, lettered, roman } from '../conversion/numerals.ts';
import { equation } from '../office/equation.ts';
import type { Linked } from '../office/graphics.ts';
import { chosenContent } from '../office/parts.ts';
import { withSymbols } from '../office/symbols.ts';
import { attributeOf, child, childrenNamed, descendants, type XmlElement } from '../office/xml.ts';
import { type BodyLine, listingsAmong } from './listings.ts';

const BULLETS = ['buNone', 'buAutoNum', 'buChar', 'buBlip'];

function runsOf(line: XmlElement, linked: Linked): string {
  let inline = '';
  for (const run of line.children.flatMap((inner) =>
    inner.name === 'AlternateContent' ? chosenContent(inner) : inner,
  )) {
    if (run.name === 'br') inline += '\n';
    else if (run.name === 'm') inline += descendants(run, 'oMath').map(equation).join('\n');
    else if (run.name === 'r' || run.name === 'fld') {
      const format = child(run, 'rPr');
      const typed = withSymbols(child(run, 't')?.text ?? '', attributeOf(child(format, 'sym'), 'typeface'));
      const text = typed
        .split(/_x000B_|\n/)
        .map(inlineText)
        .join('\n');
      const baseline = integer(attributeOf(format, 'baseline'));
      if (baseline) inline += scriptMark(inline, text, baseline > 0 ? 'super' : 'sub');
      const struck = (attributeOf(format, 'strike') ?? 'noStrike') !== 'noStrike';
      const address = linked.addresses.get(attributeOf(child(format, 'hlinkClick'), 'id') ?? '');
      inline += link(struck ? wrapped(text, '~~') : text, address);
    }
  }
  return inline;
}

/** Spells a number in a scheme such as `alphaLcParenR`. */
function automaticLabel(scheme: string, value: number): string {
  const lower = scheme.startsWith('alpha')
    ? lettered(value)
    : scheme.startsWith('roman')
      ? roman(value)
      : String(value);
  const number = scheme.includes('Uc') ? lower.toUpperCase() : lower;
  if (scheme.endsWith('ParenBoth')) return `(${number})`;
  return scheme.endsWith('ParenR') ? `${number})` : `${number}.`;
}

/** A text body as inline Markdown, a line to a paragraph. */
export const inlineBody = (body: XmlElement | undefined, linked: Linked): string =>
  childrenNamed(body, 'p')
    .map((line) => runsOf(line, linked))
    .join('\n');

function lineOf(element: XmlElement, styles: (XmlElement | undefined)[]): BodyLine {
  const own = child(element, 'pPr');
  const level = Math.min(Math.max(integer(attributeOf(own, 'lvl')) ?? 0, 0), 8);
  const formats = [own, ...styles.map((style) => child(style, `lvl${level + 1}pPr`))];
  return {
    element,
    level,
    bullet: formats.flatMap((format) => format?.children ?? []).find(({ name }) => BULLETS.includes(name)),
    font: formats.map((format) => attributeOf(child(format, 'defRPr', 'latin'), 'typeface')).find(Boolean),
  };
}

/** Writes a text body as paragraphs, lists and code. `inherited` holds the list styles of its layout and master. */
export function writeBody(body: XmlElement, inherited: XmlElement[], linked: Linked, writer: BlockWriter): void {
  const styles = [child(body, 'lstStyle'), ...inherited];
  const lines = childrenNamed(body, 'p').map((element) => lineOf(element, styles));
  const listings = listingsAmong(lines);
  const counters: ({ scheme: string; value: number } | undefined)[] = [];
  for (const line of lines) {
    const { element, level, bullet } = line;
    const listing = listings.get(line);
    if (listing !== undefined) {
      writer.add(listing);
      continue;
    }
    const inline = runsOf(element, linked);
    if (inline.trim() === '') continue;
    const previous = counters[level];
    counters.length = level;
    if (bullet?.name === 'buAutoNum') {
      const type = attributeOf(bullet, 'type') ?? '';
      const start = integer(attributeOf(bullet, 'startAt')) ?? 1;
      const scheme = `${type} ${start}`;
      const value = previous?.scheme === scheme ? previous.value + 1 : start;
      counters[level] = { scheme, value };
      writer.addItem(level, automaticLabel(type, value), inline);
    } else if (bullet && bullet.name !== 'buNone') writer.addItem(level, '', inline);
    else writer.add(paragraph(inline));
  }
}
