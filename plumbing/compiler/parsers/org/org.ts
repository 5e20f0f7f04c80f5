import { decodeText } from '../decode-text.ts';
import { normaliseText } from '../normalise-text.ts';
import type { Parser, Passage } from '../parser.ts';
import { orgBlocks } from './blocks.ts';
import { readOrgFields } from './fields.ts';

/** Org text is kept as written, and so is cited by line. */
export const parseOrg: Parser = async ({ bytes, options }) => {
  const decoded = await decodeText(bytes, options.encoding?.toString());
  const text = normaliseText(decoded.text);
  const top = await readOrgFields(text);
  const body = text.slice(top?.source.length ?? 0);

  const passages: Passage[] = [{ text: body, blocks: orgBlocks(body, text) }];
  if (top) passages.unshift({ text: top.source, blocks: [{ kind: 'front-matter', line: 0 }] });
  const title = [top?.fields.title].flat().join(' ') || undefined;
  return { passages, verbatim: true, title, frontMatter: top?.fields, warnings: decoded.warnings };
};
