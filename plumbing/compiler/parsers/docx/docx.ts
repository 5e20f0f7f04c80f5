import { joinBlocks } from '../conversion/markdown-syntax.ts';
import { convertedPassage } from '../markdown-blocks.ts';
import { normaliseText } from '../normalise-text.ts';
import { readLinked } from '../office/graphics.ts';
import { type Omission, warningsOf } from '../office/omissions.ts';
import { OfficePackage } from '../office/package.ts';
import { relatedParts, relatedTree, saysMoreThanPage, titleProperty } from '../office/parts.ts';
import { child } from '../office/xml.ts';
import { type Parser, type Passage, UnreadableFile } from '../parser.ts';
import { Notes } from './notes.ts';
import { Numbering } from './numbering.ts';
import { Story, type StoryContext } from './story.ts';
import { Styles } from './styles.ts';

/** Each different page header and footer once, as a line. One that holds only a page number or a logo is left out. */
async function pageMargins(office: OfficePackage, main: string, context: Omit<StoryContext, 'linked'>) {
  const lines = new Set<string>();
  for (const kind of ['header', 'footer']) {
    for (const part of (await relatedParts(office, main, kind)).sort()) {
      const story = new Story({ ...context, linked: await readLinked(office, part) });
      const text = story.markdown(await office.tree(part)).replace(/\[image\]|^#+ |^[| -]+$/gm, '');
      if (saysMoreThanPage(text)) {
        lines.add(`Page ${kind}: ${text.replace(/\s+/g, ' ').trim()}`);
      }
    }
  }
  return [...lines];
}

function restoreDepths({ blocks }: Passage, depths: number[]): void {
  const headings = blocks.flatMap((block) => block.heading ?? []);
  if (headings.length !== depths.length) return;
  for (const [index, heading] of headings.entries()) heading.depth = depths[index] ?? heading.depth;
}

export const parseDocx: Parser = async ({ bytes }) => {
  const office = await OfficePackage.open(bytes);
  const main = await office.mainPart();
  const body = child(await office.tree(main), 'body');
  if (!body) throw new UnreadableFile('broken', 'it is an Office file, but not a Word document');

  const omissions = new Set<Omission>();
  const styles = new Styles(await relatedTree(office, main, 'styles'));
  const numbering = new Numbering(await relatedTree(office, main, 'numbering'), styles, omissions);
  const notes = await Notes.read(office, main, { styles, numbering, omissions });
  const context = { styles, numbering, omissions, refer: notes.refer };
  const story = new Story({ ...context, linked: await readLinked(office, main), takeNotes: notes.take });
  const content = convertedPassage(story.markdown(body));
  restoreDepths(content, story.headingDepths);
  // These come first, so that they fall under no heading.
  const margins = convertedPassage(joinBlocks(await pageMargins(office, main, context)));
  if ((margins.text + content.text).replaceAll('[image]', '').trim() === '') {
    throw new UnreadableFile('no-text', 'it holds no text');
  }

  const title = story.title ? normaliseText(story.title) : await titleProperty(office);
  return {
    passages: margins.text ? [margins, content] : [content],
    verbatim: false,
    title: title ?? content.blocks[0]?.heading?.title,
    warnings: warningsOf(omissions),
  };
};
