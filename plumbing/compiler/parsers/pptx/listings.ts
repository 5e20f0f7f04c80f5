import { codeBlock } from '../conversion/markdown-syntax.ts';
import { indentOf, isFixedWidth, isIndented, runsWhere } from '../office/listings.ts';
import { attributeOf, child, childrenNamed, descendants, type XmlElement } from '../office/xml.ts';

/** A paragraph of a text body, with what it inherits. */
export interface BodyLine {
  element: XmlElement;
  level: number;
  bullet: XmlElement | undefined;
  /** For the runs that name none. */
  font: string | undefined;
}

const OPENS_BLOCK = /[:{([>]\s*$|\b(?:then|do|else|begin)\s*$|^\s*(?:select|from|where)\s*$/i;
const LEVEL_INDENT = '    ';

const textOfRun = (run: XmlElement): string =>
  run.name === 'br' ? '\n' : (child(run, 't')?.text ?? '').replaceAll('_x000B_', '\n').replaceAll('\xa0', ' ');

const typedIn = ({ element }: BodyLine): string => element.children.map(textOfRun).join('');

const isBlank = (line: BodyLine): boolean => typedIn(line).trim() === '';

/** A code block could keep no link, equation or automatic number. */
const isPlain = ({ element, bullet }: BodyLine): boolean =>
  bullet?.name !== 'buAutoNum' && ['hlinkClick', 'oMath'].every((name) => descendants(element, name).length === 0);

const hasBullet = ({ bullet }: BodyLine): boolean => bullet !== undefined && bullet.name !== 'buNone';

const isSetAsCode = ({ element, font }: BodyLine): boolean =>
  childrenNamed(element, 'r').every(
    (run) => textOfRun(run).trim() === '' || isFixedWidth(attributeOf(child(run, 'rPr', 'latin'), 'typeface') ?? font),
  );

/** A bulleted line nests by its level. Any other is indented by it. */
const textOf = (lines: BodyLine[]): string =>
  lines
    .map((line) => typedIn(line).replace(/^(?=.)/gm, LEVEL_INDENT.repeat(hasBullet(line) ? 0 : line.level)))
    .join('\n');

function indentsAfterOpening(run: BodyLine[]): boolean {
  const lines = run.flatMap((line) => typedIn(line).split('\n')).filter((line) => line.trim() !== '');
  return lines.some((line, at) => OPENS_BLOCK.test(line.slice(-80)) && indentOf(lines[at + 1] ?? '') > indentOf(line));
}

/**
 * The Markdown that stands for each line of indented code: a code block for the first of a run, and nothing for the
 * rest. Code is what has a fixed-width font, or else no bullets and a typed indent after a line that opens a block.
 */
export function listingsAmong(lines: BodyLine[]): Map<BodyLine, string> {
  const listings = new Map<BodyLine, string>();
  function take(runs: BodyLine[][]): void {
    for (const run of runs.filter((each) => isIndented(textOf(each)))) {
      for (const [at, line] of run.entries()) listings.set(line, at === 0 ? codeBlock(textOf(run)) : '');
    }
  }
  take(runsWhere(lines, (line) => isPlain(line) && isSetAsCode(line)));
  const mayBeCode = (line: BodyLine) => !listings.has(line) && isPlain(line) && (!hasBullet(line) || isBlank(line));
  take(runsWhere(lines, mayBeCode).filter(indentsAfterOpening));
  return listings;
}
