import * as z from 'zod/mini';
import { LoreError } from '../../objects/errors.ts';
import { described, locatorSchema, parseRequest } from '../contracts/common.ts';
import { sourceRequestSchema } from '../contracts/sources.ts';

/** A turn says little without the question before it and the reply after it. */
const TURNS_AROUND = 2;

/** A model may name a source by its path, or hand back a locator as it came. */
export const citationFields = {
  path: z.optional(sourceRequestSchema.shape.path),
  locator: z.optional(
    described(z.partial(locatorSchema), 'A locator from any result, unchanged. It stands in for `path` and the range.'),
  ),
};

/** The narrowest selector that a locator holds. Headings may repeat, so they come last. */
function selectorOf(locator: z.infer<typeof citationFields.locator> = {}): object {
  const { lineStart, lineEnd = lineStart, headingPath, artifactId: _id, relativePath: _path, ...place } = locator;
  if (lineStart !== undefined) return { lines: { start: lineStart, end: lineEnd } };
  if (Object.keys(place).length > 0) return place;
  return headingPath?.length ? { heading: headingPath } : {};
}

/** The request for a source, with its locator spelt out. A range that is given beside the locator replaces it. */
export function followCitation(request: object): object {
  const { locator, path, around, ...range } = parseRequest(z.looseObject(citationFields), request);
  const source = path ?? locator?.relativePath ?? locator?.artifactId;
  if (source === undefined) {
    const remediation = 'Give `path`, or the `locator` of a search result. lore_browse lists the paths.';
    throw new LoreError('LORE_E_INVALID_ARGUMENT', 'The request names no source.', remediation);
  }
  const selector = Object.keys(range).length > 0 ? range : selectorOf(locator);
  return { path: source, ...selector, around: around ?? ('turn' in selector ? TURNS_AROUND : undefined) };
}
