import * as z from 'zod/mini';
import { compareText } from '../../objects/names.ts';
import { parseJson } from '../json-text.ts';
import { refuseNewer } from '../newer-format.ts';
import { type Article, confidenceOf, slugOf } from './article.ts';
import { aliasesOfTitle } from './names.ts';

export const CONCEPTS_FILE = 'concepts.json';

/** A file that opens with such a format is no source. */
const HEADER = { format: 'lorepack-wiki-concepts', version: 1 } as const;

const presentSchema = z.object({
  format: z.literal(HEADER.format),
  version: z.int(),
  updatedAt: z.optional(z.string()),
  concepts: z.optional(z.unknown()),
});

const conceptOf = (article: Article) => ({
  slug: slugOf(article),
  canonical: article.title.toLowerCase(),
  title: article.title,
  aliases: [...new Set([...article.aliases, ...aliasesOfTitle(article.title)])].filter(Boolean).sort(compareText),
  tags: article.tags,
  confidence: confidenceOf(article) ?? null,
});

/** `updatedAt` moves only when a concept does, so that a run which changes nothing rewrites nothing. */
export function renderConcepts(articles: Article[], presentText = ''): string {
  const value = parseJson(presentText);
  refuseNewer(CONCEPTS_FILE, value, 'version', HEADER.version, HEADER.format);
  const present = presentSchema.safeParse(value).data;
  const concepts = articles.toSorted((a, b) => compareText(a.file, b.file)).map(conceptOf);
  const isSame = JSON.stringify(present?.concepts) === JSON.stringify(concepts);
  const updatedAt = (isSame && present?.updatedAt) || new Date().toISOString();
  return `${JSON.stringify({ ...HEADER, updatedAt, concepts }, null, 2)}\n`;
}
