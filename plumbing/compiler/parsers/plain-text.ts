import type { SpanKind } from '../../../objects/kinds/chunk.ts';
import { decodeText } from './decode-text.ts';
import { normaliseText } from './normalise-text.ts';
import type { Block, Parser } from './parser.ts';

/** A block starts after each blank line: in code, only where the next line is not indented. */
function plainBlocks(text: string, kind: SpanKind): Block[] {
  const blocks: Block[] = [];
  let afterBlank = true;
  for (const [line, content] of text.split('\n').entries()) {
    const blank = /^[ \t\f]*$/.test(content);
    if (afterBlank && !blank && (kind !== 'code' || line === 0 || !/^[ \t]/.test(content))) blocks.push({ kind, line });
    afterBlank = blank;
  }
  return blocks;
}

const parserOf =
  (kind: SpanKind): Parser =>
  async ({ bytes, options }) => {
    const decoded = await decodeText(bytes, options.encoding?.toString());
    const text = normaliseText(decoded.text);
    return { passages: [{ text, blocks: plainBlocks(text, kind) }], verbatim: true, warnings: decoded.warnings };
  };

export const parseText = parserOf('paragraph');
export const parseCode = parserOf('code');
