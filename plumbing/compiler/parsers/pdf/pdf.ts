import type { ParseWarning } from '../../../../objects/kinds/artifact.ts';
import { declaredTitle } from '../conversion/declared-title.ts';
import { namedRanges } from '../conversion/numerals.ts';
import { convertedPassage } from '../markdown-blocks.ts';
import { normaliseText } from '../normalise-text.ts';
import { type Parsed, type Parser, pastLimit, UnreadableFile } from '../parser.ts';
import { UNKNOWN } from './characters.ts';
import { Hyphens } from './hyphens.ts';
import { inPageOrder } from './layout.ts';
import { type OpenPdf, withPdf } from './library.ts';
import { placeBookmark, readOutline } from './outline.ts';
import { commonest, type Page, readPage, roundedSize } from './page.ts';
import { pageMarkdown } from './page-markdown.ts';
import { BULLET, mendAcrossPages, paragraphsOf } from './paragraphs.ts';
import { removeRunningLines } from './running-lines.ts';
import { withTableRows } from './tables.ts';
import { markHeadingsByType } from './type-headings.ts';

const MAX_PAGES = 20_000;
const USUAL_MOST_PAGES = 500;
const QUOTED_RUNNING_LINES = 10;

function pageWarnings(pages: Page[]): ParseWarning[] {
  const warning = (code: string, test: (page: Page) => boolean, message: (where: string) => string) => {
    const numbers = pages.filter(test).map(({ number }) => number);
    return numbers.length === 0 ? [] : { code, message: message(namedRanges('page', numbers)) };
  };
  return [
    warning(
      'page-damaged',
      (page) => page.isDamaged,
      (where) => `Text may be missing from ${where}, where the file is damaged.`,
    ),
    warning(
      'page-without-text',
      (page) => !page.isDamaged && page.lines.length === 0,
      (where) => `There is no text layer on ${where}: blank, a picture or a scan. A scan needs OCR first.`,
    ),
    warning(
      'text-cropped',
      (page) => page.isCropped === true,
      (where) => `Text that lies beyond the edges of ${where}, where no viewer shows it, was left out.`,
    ),
    warning(
      'characters-unmapped',
      (page) => page.lines.some(({ text }) => text.replace(BULLET, '').includes(UNKNOWN)),
      (where) =>
        `A font on ${where} does not say what all its glyphs mean, so text there may be wrong or show ${UNKNOWN}.`,
    ),
  ].flat();
}

async function fileWarnings({ document }: OpenPdf, isXfa: boolean, runningLines: string[]): Promise<ParseWarning[]> {
  const warnings: ParseWarning[] = [];
  if (runningLines.length > 0) {
    const quoted = runningLines.slice(0, QUOTED_RUNNING_LINES).map((line) => `"${normaliseText(line)}"`);
    const more = runningLines.length > quoted.length ? ` and ${runningLines.length - quoted.length} more` : '';
    warnings.push({
      code: 'running-lines-removed',
      message: `Running headers and footers were left out: ${quoted.join(', ')}${more}.`,
    });
  }
  if (isXfa || (await document.getAttachments().catch(() => undefined))) {
    const message = 'Attached files or XFA form data were not read. Add them to the project as files of their own.';
    warnings.push({ code: 'object-not-read', message });
  }
  if (document.numPages > USUAL_MOST_PAGES) {
    warnings.push({ code: 'many-pages', message: `The file has more than ${USUAL_MOST_PAGES} pages. All were read.` });
  }
  return warnings;
}

async function readPages(pdf: OpenPdf): Promise<Page[]> {
  const { numPages } = pdf.document;
  if (numPages > MAX_PAGES) throw pastLimit(MAX_PAGES, 'pages');
  const pages: Page[] = [];
  for (let number = 1; number <= numPages; number++) pages.push(await readPage(pdf, number));
  if (pages.some(({ lines }) => lines.length > 0)) return pages;
  if (pages.some(({ isDamaged }) => isDamaged)) throw new UnreadableFile('broken', 'its pages are damaged');
  throw new UnreadableFile('no-text', 'it has no text layer, as a scan has none');
}

async function convert(pdf: OpenPdf): Promise<Parsed> {
  const pages = await readPages(pdf);
  const allLines = () => pages.flatMap(({ lines }) => lines);
  const bodySize = commonest(allLines(), roundedSize) ?? 0;
  const runningLines = removeRunningLines(pages, bodySize);
  const warnings = pageWarnings(pages);
  for (const page of pages) page.lines = inPageOrder(page);

  const hyphens = new Hyphens(allLines());
  for (const [index, page] of pages.entries()) mendAcrossPages(page.lines, pages[index + 1]?.lines ?? [], hyphens);
  const outline = await readOutline(pdf.document);
  for (const bookmark of outline) {
    const page = pages[bookmark.page - 1];
    if (page) placeBookmark(page, bookmark);
  }
  const paragraphs = pages.map(({ lines }) => paragraphsOf(withTableRows(lines, hyphens)));
  if (outline.length === 0) markHeadingsByType(paragraphs.flat(), bodySize);

  const { info = {} } = (await pdf.document.getMetadata().catch(() => undefined)) ?? {};
  return {
    passages: pages.map(({ number, comments }, index) =>
      convertedPassage(pageMarkdown(paragraphs[index] ?? [], comments, hyphens), { kind: 'page', number }),
    ),
    verbatim: false,
    title: declaredTitle('Title' in info && typeof info.Title === 'string' ? info.Title : undefined),
    warnings: [
      ...warnings,
      ...(await fileWarnings(pdf, 'IsXFAPresent' in info && info.IsXFAPresent === true, runningLines)),
    ],
  };
}

export const parsePdf: Parser = async ({ bytes }) => {
  if (bytes.length === 0) throw new UnreadableFile('no-text', 'it is empty');
  return withPdf(bytes, convert);
};
