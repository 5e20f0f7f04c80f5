import { isFixedWidth, isIndented, runsWhere } from '../office/listings.ts';
import { attributeOf, child, descendants, type XmlElement } from '../office/xml.ts';
import { type Styles, settingOf } from './styles.ts';

const SPACING: Record<string, string> = { tab: '\t', br: '\n', cr: '\n' };

const typedIn = (run: XmlElement): string =>
  run.children
    .map(({ name, text }) => (name === 't' ? text : Object.hasOwn(SPACING, name) ? SPACING[name] : ''))
    .join('');

function mayBeCode(block: XmlElement, styles: Styles): boolean {
  const properties = child(block, 'pPr');
  if (block.name !== 'p' || child(block, 'hyperlink') || styles.roleOf(properties).kind !== 'body') return false;
  const fontIn = (fonts: XmlElement | undefined) => attributeOf(fonts, 'ascii');
  const inherited = styles
    .lineage(settingOf(properties, 'pStyle'))
    .map((style) => fontIn(child(style, 'rPr', 'rFonts')))
    .find(Boolean);
  const isFixed = (run: XmlElement) =>
    typedIn(run).trim() === '' || isFixedWidth(fontIn(styles.property(child(run, 'rPr'), 'rFonts')) ?? inherited);
  return descendants(block, 'r').every(isFixed) && !styles.property(properties, 'numPr');
}

/** The paragraphs that are code without a style that says so: set in a fixed-width font, and indented by typing. */
export function unstyledCode(blocks: XmlElement[], styles: Styles): Set<XmlElement> {
  const lineOf = (block: XmlElement) => descendants(block, 'r').map(typedIn).join('');
  const runs = runsWhere(blocks, (block) => mayBeCode(block, styles));
  return new Set(runs.filter((run) => isIndented(run.map(lineOf).join('\n'))).flat());
}
