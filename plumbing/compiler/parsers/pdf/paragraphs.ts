import { startsInLowerCase, UNSPACED } from './characters.ts';
import { endsInHyphen, type Hyphens } from './hyphens.ts';
import { type Line, median } from './lines.ts';

export const BULLET = /^(?:[•●○◦■□▪▫‣⁃➢➤►✓✔❖◆∙⦁⬧][ \t]*|[-–*·\ufffd][ \t]+)(?=\S)/;
const LABEL = /^(?:\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|\[\d{1,3}\])[ \t]/;
const SENTENCE_END = /[.!?:。！？]["'”’)]?$/;
/** In ems. A shorter line is not taken to have wrapped. */
const NARROWEST_COLUMN = 10;

export const isTabular = ({ text }: Pick<Line, 'text'>): boolean =>
  text.replace(BULLET, '').replace(LABEL, '').includes('\t');
const stepBetween = (above: Line, below: Line): number =>
  (below.baseline - above.baseline) / Math.max(above.size, below.size);

/** The usual distance between lines, in ems. */
function leadingOf(lines: Line[]): number {
  const steps = lines.flatMap((line, index) => {
    const above = lines[index - 1];
    const step = above && above.text.length > 30 && !SENTENCE_END.test(above.text) ? stepBetween(above, line) : 0;
    return step > 0.8 && step < 2.6 ? step : [];
  });
  return median(steps) ?? 1.3;
}

function continues(above: Line, line: Line, leading: number, inItem: boolean): boolean {
  if (above.depth || line.depth || above.direction !== line.direction || BULLET.test(line.text)) return false;
  if (LABEL.test(line.text) && (inItem || SENTENCE_END.test(above.text))) return false;
  if (Math.abs(above.size - line.size) > line.size * 0.12) return false;
  const step = stepBetween(above, line);
  const runsOn = !SENTENCE_END.test(above.text) && startsInLowerCase(line.text);
  if (runsOn && endsInHyphen(above.text)) return true;
  // A step upwards leads to the next column.
  if (step < 0.5) return runsOn;
  if (step > leading * 1.2 || (above.isBold !== line.isBold && !runsOn)) return false;
  const indent = (line.isRightToLeft ? above.end - line.end : line.start - above.start) / line.size;
  return !(
    SENTENCE_END.test(above.text) &&
    indent > 0.8 &&
    !line.isMonospaced &&
    !BULLET.test(above.text) &&
    !LABEL.test(above.text)
  );
}

/** Groups a page's lines into paragraphs. A heading is a paragraph of its own. */
export function paragraphsOf(lines: Line[]): Line[][] {
  const leading = leadingOf(lines);
  const paragraphs: Line[][] = [];
  for (const [index, line] of lines.entries()) {
    const above = lines[index - 1];
    const opening = paragraphs.at(-1)?.[0]?.text ?? '';
    if (above && continues(above, line, leading, BULLET.test(opening) || LABEL.test(opening)))
      paragraphs.at(-1)?.push(line);
    else paragraphs.push([line]);
  }
  return paragraphs;
}

/** Whether the line ended only because the next word did not fit in the widest of its neighbours. */
function wrapped(above: Line, line: Line, widest: number): boolean {
  if (isTabular(above) || isTabular(line) || LABEL.test(line.text) || (above.isMonospaced && line.isMonospaced))
    return false;
  if (startsInLowerCase(line.text) && !SENTENCE_END.test(above.text)) return true;
  const firstWord = UNSPACED.test(line.text.charAt(0)) ? 1 : line.text.search(/ |$/);
  const needed = ((line.end - line.start) * firstWord) / line.text.length + line.size * 2.5;
  return widest > line.size * NARROWEST_COLUMN && above.end - above.start + needed > widest;
}

/** A paragraph's text, with wrapped lines joined and broken words made whole. Other line breaks stay. */
export function paragraphText(lines: Line[], hyphens: Hyphens): string {
  const widest = lines.reduce((most, { start, end }) => Math.max(most, end - start), 0);
  return lines
    .map((above, index) => {
      const { text } = above;
      const line = lines[index + 1];
      if (!line) return text;
      const hasWrapped = wrapped(above, line, widest);
      if (endsInHyphen(text) && (hasWrapped || startsInLowerCase(line.text)))
        return text.slice(0, -1) + hyphens.joint(text, line.text);
      if (!hasWrapped) return `${text}\n`;
      return UNSPACED.test(text.slice(-1)) && UNSPACED.test(line.text.charAt(0)) ? text : `${text} `;
    })
    .join('');
}

/** Makes whole a word that a page break split, on the page where it starts. */
export function mendAcrossPages(before: Line[], after: Line[], hyphens: Hyphens): void {
  const [last, first] = [before.at(-1), after[0]];
  if (!last || !first || first.depth || !endsInHyphen(last.text) || !startsInLowerCase(first.text)) return;
  const end = first.text.search(/\s|$/);
  last.text = last.text.slice(0, -1) + hyphens.joint(last.text, first.text) + first.text.slice(0, end);
  first.text = first.text.slice(end).trimStart();
  if (first.text === '') after.shift();
}
