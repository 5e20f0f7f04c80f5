import { isSeq, parseDocument } from 'yaml';
import { baseName, compareText } from '../../objects/names.ts';
import { countLineFeeds } from '../../runtime/sources/locator.ts';
import { readFrontMatter } from '../compiler/parsers/front-matter.ts';
import { type Citation, type Confidence, citedForm, type Line, parseLines, plainLine, textOfLines } from './line.ts';

/** A chunk that an article has drawn on, now or once. */
export interface Reference {
  /** The whole ID. */
  id: string;
  confidence: Confidence;
  /** Where the chunk last stood. */
  path: string;
}

/** A Markdown file of the wiki, taken apart so that its generated parts can be made again and the rest kept. */
export interface Article {
  /** Its path within the wiki folder. */
  file: string;
  title: string;
  /** If not, a person wrote the page, and no model edits it. */
  modelWritten: boolean;
  tags: string[];
  aliases: string[];
  /** With its fences. */
  frontMatter: string;
  /** The `# Title` line, if it opens the text. */
  heading: Line[];
  body: Line[];
  references: Reference[];
  /** What people wrote in or after the generated sections. */
  afterRelated: Line[];
  afterReferences: Line[];
}

const RELATED = '## Related';
const REFERENCES = '## References';
const GENERATED = ' <!-- generated -->';
const RELATED_ITEM = /^[-*] \[\[[^\]]+\]\] <!-- generated -->\s*$/;
const REFERENCE_ITEM = /^[-*] ([0-9a-f]{64}) \((extracted|inferred)\) `([^`]+)`\s*$/;

export const slugOf = ({ file }: Pick<Article, 'file'>): string => baseName(file).replace(/\.md$/i, '');
export const isGeneratedHeading = (text: string): boolean => /^#+\s*(?:related|references)\s*$/i.test(text);
export const linesOf = ({ body, afterRelated, afterReferences }: Article): Line[] => [
  ...body,
  ...afterRelated,
  ...afterReferences,
];

const strings = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

/** Only what would end a code span or a line is escaped. */
const escapePath = (path: string): string => path.replace(/[`\n\r%]/g, encodeURIComponent);
const unescapePath = (written: string): string => written.replace(/%(?:60|0A|0D|25)/g, decodeURIComponent);

function referenceIn({ raw, isCode }: Line): Reference | undefined {
  const [, id, confidence, path = ''] = (isCode ? null : REFERENCE_ITEM.exec(raw)) ?? [];
  if (id === undefined) return undefined;
  return { id, confidence: confidence === 'extracted' ? 'extracted' : 'inferred', path: unescapePath(path) };
}

/** Takes normalised text. */
export async function parseArticle(file: string, text: string): Promise<Article> {
  const { source: frontMatter = '', fields = {} } = (await readFrontMatter(text)) ?? {};
  const lines = parseLines(text.slice(frontMatter.length), countLineFeeds(frontMatter) + 1);
  const heading = /^# /.test(lines[0]?.raw ?? '') && !lines[0]?.isSealed ? lines.splice(0, 1) : [];
  const article: Article = {
    file,
    title: strings(fields.title)[0] ?? heading[0]?.text.slice(2).trim() ?? slugOf({ file }),
    modelWritten: fields.modelWritten === true,
    tags: strings(fields.tags),
    aliases: strings(fields.aliases),
    frontMatter,
    heading,
    body: [],
    references: [],
    afterRelated: [],
    afterReferences: [],
  };
  if (!article.modelWritten) return { ...article, body: lines };

  const sections = new Map([
    [RELATED, article.afterRelated],
    [REFERENCES, article.afterReferences],
  ]);
  let kept = article.body;
  for (const line of lines) {
    const section = line.isCode ? undefined : sections.get(line.raw.trimEnd());
    const reference = referenceIn(line);
    if (section) kept = section;
    else if (reference) article.references.push(reference);
    else if (line.isCode || !RELATED_ITEM.test(line.raw)) kept.push(line);
  }
  return article;
}

export function newArticle(file: string, title: string, tags: string[]): Article {
  const frontMatter = `---\ntitle: ${JSON.stringify(title)}\nmodelWritten: true\ntags: ${JSON.stringify(tags)}\n---\n`;
  const empty = { aliases: [], body: [], references: [], afterRelated: [], afterReferences: [] };
  const heading = plainLine(`# ${title.replace(/[\\<[`*]/g, '\\$&')}`);
  return { file, title, modelWritten: true, tags, frontMatter, heading: [heading], ...empty };
}

export const citationsOf = (article: Article): Citation[] => linesOf(article).flatMap((line) => line.citations);

/** `extracted` when every cited line is stated outright by at least one of its sources. */
export function confidenceOf(article: Article): Confidence | undefined {
  const cited = linesOf(article).filter(({ citations }) => citations.length > 0);
  if (cited.length === 0) return undefined;
  const isStated = ({ citations }: Line) => citations.some(({ confidence }) => confidence === 'extracted');
  return cited.every(isStated) ? 'extracted' : 'inferred';
}

/** The files on which the article's lines rest. */
function sourcesOf(article: Article): string[] {
  const cited = new Set(citationsOf(article).map(({ chunk }) => chunk));
  const paths = article.references.filter(({ id }) => cited.has(citedForm(id))).map(({ path }) => path);
  return [...new Set(paths)].sort(compareText);
}

/** Sets the two generated fields. Other fields and comments stay, and TOML front matter is left as it is. */
function currentFrontMatter(article: Article): string {
  const yaml = /^---[ \t]*\n(.*\n)(?:---|\.\.\.)\s*$/s.exec(article.frontMatter)?.[1];
  if (yaml === undefined) return article.frontMatter;
  const document = parseDocument(yaml, { intAsBigInt: true });
  const wanted = Object.entries({ confidence: confidenceOf(article), sources: sourcesOf(article) });
  const differing = wanted.filter(([key, value]) => {
    const present = document.get(key);
    return JSON.stringify(isSeq(present) ? present.toJSON() : present) !== JSON.stringify(value);
  });
  if (differing.length === 0) return article.frontMatter;
  for (const [key, value] of differing) {
    if (value === undefined) document.delete(key);
    else document.set(key, value);
  }
  return `---\n${document.toString({ lineWidth: 0, flowCollectionPadding: false })}---\n`;
}

function section(heading: string, items: string[], kept: Line[]): string {
  if (items.length + kept.length === 0) return '';
  return `\n${heading}\n${items.length > 0 ? '\n' : ''}${items.map((item) => `- ${item}\n`).join('')}${textOfLines(kept)}`;
}

const referenceItem = ({ id, confidence, path }: Reference): string => `${id} (${confidence}) \`${escapePath(path)}\``;

/** `related` is the names that the body links to. */
export function renderArticle(article: Article, related: string[]): string {
  const text = textOfLines([...article.heading, ...article.body]);
  if (!article.modelWritten) return article.frontMatter + text;
  const references = article.references.toSorted((a, b) => compareText(a.path, b.path) || compareText(a.id, b.id));
  return [
    currentFrontMatter(article),
    text,
    section(
      RELATED,
      related.map((name) => `[[${name}]]${GENERATED}`),
      article.afterRelated,
    ),
    section(REFERENCES, references.map(referenceItem), article.afterReferences),
  ].join('');
}
