import { decodeText } from './decode-text.ts';
import { readFrontMatter } from './front-matter.ts';
import { markdownBlocks } from './markdown-blocks.ts';
import { normaliseText } from './normalise-text.ts';
import type { Parser, Passage } from './parser.ts';

const parserOf =
  (dialect: 'gfm' | 'mdx'): Parser =>
  async ({ bytes, options }) => {
    const decoded = await decodeText(bytes, options.encoding?.toString());
    const text = normaliseText(decoded.text);
    const frontMatter = await readFrontMatter(text);
    const body = text.slice(frontMatter?.source.length ?? 0);

    const passages: Passage[] = [{ text: body, blocks: markdownBlocks(body, dialect) }];
    if (frontMatter) passages.unshift({ text: frontMatter.source, blocks: [{ kind: 'front-matter', line: 0 }] });
    const title = frontMatter?.fields?.title;
    return {
      passages,
      verbatim: true,
      title: typeof title === 'string' || typeof title === 'number' ? String(title) : undefined,
      frontMatter: frontMatter?.fields,
      warnings: [...decoded.warnings, ...(frontMatter?.warnings ?? [])],
    };
  };

export const parseMarkdown = parserOf('gfm');
export const parseMdx = parserOf('mdx');
